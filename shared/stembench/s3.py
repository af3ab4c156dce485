"""The S3 client, for stores and for inputs, and the meaning of its errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from stembench.errors import BadInput, StorageError

SCHEME = "s3://"

_KEYS = "Check AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and the bucket's policy."
_CURES = {
    "NoSuchBucket": "the bucket does not exist. Create it, or check its name.",
    "InvalidBucketName": "this is not a valid bucket name.",
    "InvalidAccessKeyId": f"the access key is unknown. {_KEYS}",
    "SignatureDoesNotMatch": f"the secret key is wrong. {_KEYS}",
    "AccessDenied": f"access is denied. {_KEYS}",
    "403": f"access is denied. {_KEYS}",
}


def split(url: str) -> tuple[str, str]:
    bucket, _, key = url.removeprefix(SCHEME).partition("/")
    return bucket, key


@cache
def client() -> Any:
    import boto3
    from botocore.config import Config

    return boto3.client(
        "s3",
        config=Config(
            connect_timeout=5,
            retries={"mode": "standard"},
            max_pool_connections=32,
            # Several S3 look-alikes reject the checksums that boto3 adds by default.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        ),
    )


def objects(bucket: str, prefix: str) -> Iterator[dict[str, Any]]:
    for page in client().get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=prefix):
        yield from page.get("Contents", ())


@contextmanager
def explained(url: str) -> Iterator[None]:
    """Turn boto3's errors into ours, or into the ones that a file system would raise."""
    from boto3.exceptions import Boto3Error
    from botocore import exceptions as faults

    try:
        yield
    except faults.ClientError as error:
        code = error.response.get("Error", {}).get("Code")
        if code in ("NoSuchKey", "404"):
            raise FileNotFoundError(2, "No such object", url) from None
        if code in _CURES:
            raise BadInput(f"{url}: {_CURES[code]}") from None
        raise StorageError(f"{url}: {error}") from None
    except (faults.NoCredentialsError, faults.PartialCredentialsError):
        raise BadInput(f"{url}: no S3 credentials were found. {_KEYS}") from None
    except faults.ParamValidationError:
        raise BadInput(f"{url}: this is not a valid address. Use s3://bucket/prefix.") from None
    except (faults.ConnectionError, faults.HTTPClientError):
        raise StorageError(
            f"cannot reach {url} at {client().meta.endpoint_url}. "
            "Check that the server is up, and AWS_ENDPOINT_URL."
        ) from None
    except (faults.BotoCoreError, Boto3Error) as error:
        raise StorageError(f"{url}: {error}") from None
