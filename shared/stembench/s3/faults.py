"""What boto3's errors mean, and which of them pass with time."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from stembench.errors import BadInput, Outage, StorageError
from stembench.outages import Answer, outlast

_KEYS = "Check AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and the bucket's policy."
_DENIED = f"access is denied, or no S3 credentials were found. {_KEYS}"
_CURES = {
    "NoSuchBucket": "the bucket does not exist. Create it, or check its name.",
    "InvalidBucketName": "this is not a valid bucket name.",
    "InvalidAccessKeyId": f"the access key is unknown. {_KEYS}",
    "SignatureDoesNotMatch": f"the secret key is wrong. {_KEYS}",
    "AccessDenied": _DENIED,
    "403": _DENIED,
}
# 409 is AWS's answer while another conditional write is under way. A 404 that does not say what
# is absent is a proxy's, whose server is down.
_PASSING_STATUSES = (404, 408, 409, 429, 500, 502, 503, 504)
# A server that restarts may forget an upload in parts, which then starts again.
_PASSING_CODES = ("RequestTimeout", "IncompleteBody", "NoSuchUpload", "InvalidPart")
_ANSWERED_IN_THE_BODY = ("ListObjectsV2", "CreateMultipartUpload", "CompleteMultipartUpload")


class PreconditionFailed(StorageError):
    """The object is not as a conditional request asked."""


def request(url: str, action: Callable[[], Answer]) -> Answer:
    """Do something with boto3, again if need be. Its errors become ours, or a file system's.

    The action must read any body too: boto3 retries none that breaks off.
    """
    from boto3.exceptions import Boto3Error
    from botocore.exceptions import BotoCoreError, ClientError
    from urllib3.exceptions import HTTPError

    def attempt() -> Answer:
        try:
            return action()
        except (Boto3Error, BotoCoreError, ClientError, HTTPError) as error:
            raise _meaning(error, url) from None

    return outlast(attempt)


def refuse_cut_answer(operation_model: Any, response_dict: dict[str, Any], **_: Any) -> None:
    """An answer that ends among its headers would pass for an empty object or an empty listing."""
    from botocore.exceptions import ConnectionClosedError

    headers, name = response_dict["headers"], operation_model.name
    if name in ("GetObject", "HeadObject"):
        is_whole = "Transfer-Encoding" in headers or (
            "Content-Length" in headers and "ETag" in headers
        )
    elif name == "UploadPart":
        is_whole = "ETag" in headers
    else:
        is_whole = name not in _ANSWERED_IN_THE_BODY or bool(response_dict["body"])
    if response_dict["status_code"] < 300 and not is_whole:
        raise ConnectionClosedError(endpoint_url="")


def _meaning(error: Any, url: str) -> Exception:
    from boto3.exceptions import RetriesExceededError, S3UploadFailedError
    from botocore import exceptions as faults
    from urllib3.exceptions import HTTPError

    match error:
        case S3UploadFailedError(__context__=cause) | RetriesExceededError(last_exception=cause):
            return _meaning(cause, url)
        case faults.ClientError():
            return _meaning_of_answer(error, url)
        case faults.NoCredentialsError() | faults.PartialCredentialsError():
            return BadInput(f"{url}: no S3 credentials were found. {_KEYS}")
        case faults.ParamValidationError():
            return BadInput(f"{url}: this is not a valid address. Use s3://bucket/prefix.")
        case faults.SSLError() if "CERTIFICATE_VERIFY_FAILED" in str(error):
            return BadInput(
                f"{url}: the server's certificate is not trusted. "
                "Name its authority's file in AWS_CA_BUNDLE."
            )
        case faults.ConnectionError() | faults.HTTPClientError():
            server = urlsplit(error.kwargs.get("endpoint_url") or "").netloc or "its server"
            return Outage(
                f"cannot reach {url} at {server}. "
                "Check that the server is up, and AWS_ENDPOINT_URL_S3."
            )
        case faults.IncompleteReadError() | HTTPError() | ConnectionError() | TimeoutError():
            return Outage(f"{url}: the server broke off ({error}).")
    return StorageError(f"{url}: {error}")


def _meaning_of_answer(error: Any, url: str) -> Exception:
    code = error.response.get("Error", {}).get("Code")
    status = error.response.get("ResponseMetadata", {}).get("HTTPStatusCode")
    if code == "NoSuchKey":
        return FileNotFoundError(2, "No such object", url)
    if code in _CURES:
        return BadInput(f"{url}: {_CURES[code]}")
    if status in _PASSING_STATUSES or code in _PASSING_CODES:
        return Outage(f"{url}: {error}")
    return (PreconditionFailed if status == 412 else StorageError)(f"{url}: {error}")
