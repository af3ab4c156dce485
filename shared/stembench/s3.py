"""The S3 client, for stores and for inputs, and the meaning of its errors."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any
from urllib.parse import urlsplit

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


def client(bucket: str) -> Any:
    """The client for a bucket. The bucket of STEMBENCH_INPUTS may have keys of its own."""
    own = bucket == split(os.environ.get("STEMBENCH_INPUTS", ""))[0]
    if own and "STEMBENCH_INPUTS_ACCESS_KEY_ID" in os.environ:
        return connect(
            endpoint_url=os.environ.get("STEMBENCH_INPUTS_ENDPOINT_URL"),
            region_name=os.environ.get("STEMBENCH_INPUTS_REGION"),
            aws_access_key_id=os.environ["STEMBENCH_INPUTS_ACCESS_KEY_ID"],
            aws_secret_access_key=os.environ.get("STEMBENCH_INPUTS_SECRET_ACCESS_KEY"),
        )
    return connect()


@cache
def connect(**options: str | None) -> Any:
    import boto3
    from botocore.config import Config

    return boto3.client(
        "s3",
        **options,
        config=Config(
            connect_timeout=5,
            retries={"mode": "standard"},
            # The inputs' server is not the one in AWS_ENDPOINT_URL, which is the store's.
            ignore_configured_endpoint_urls="endpoint_url" in options,
            max_pool_connections=32,
            # Several S3 look-alikes reject the checksums that boto3 adds by default.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        ),
    )


def objects(server: Any, bucket: str, prefix: str) -> Iterator[dict[str, Any]]:
    for page in server.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=prefix):
        yield from page.get("Contents", ())


class Object(io.RawIOBase):
    """An object as a file that can seek: Excel, Parquet and zip are read from their ends."""

    def __init__(self, url: str) -> None:
        self._url, self._place = url, 0
        self._body: Any = None
        self._size = self._get()["ContentLength"]

    def _get(self, **options: str) -> Any:
        bucket, key = split(self._url)
        with explained(self._url):
            answer = client(bucket).get_object(Bucket=bucket, Key=key, **options)
        self._body = answer["Body"]
        return answer

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._place >= self._size:
            return 0
        if self._body is None:
            self._get(Range=f"bytes={self._place}-")
        with explained(self._url):
            content = self._body.read(len(buffer))
        buffer[: len(content)] = content
        self._place += len(content)
        return len(content)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        place = max(0, offset + (0, self._place, self._size)[whence])
        if place != self._place:
            self._hang_up()
            self._place = place
        return place

    def close(self) -> None:
        self._hang_up()
        super().close()

    def _hang_up(self) -> None:
        if self._body is not None:
            self._body.close()
            self._body = None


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
    except (faults.ConnectionError, faults.HTTPClientError) as error:
        server = urlsplit(error.kwargs.get("endpoint_url", "")).netloc or "its server"
        raise StorageError(
            f"cannot reach {url} at {server}. Check that the server is up, and AWS_ENDPOINT_URL."
        ) from None
    except (faults.BotoCoreError, Boto3Error) as error:
        raise StorageError(f"{url}: {error}") from None
