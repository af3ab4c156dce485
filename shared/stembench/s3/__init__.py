"""S3, for stores and for inputs: addresses, clients and listings."""

import os
from functools import cache
from pathlib import Path
from typing import Any

from stembench.s3.faults import refuse_cut_answer, request

SCHEME = "s3://"


def split(url: str) -> tuple[str, str]:
    bucket, _, key = url.removeprefix(SCHEME).partition("/")
    return bucket, key


def client(bucket: str) -> Any:
    """The client for a bucket. That of STEMBENCH_INPUTS has its own server, and keys or none."""
    if not bucket or bucket != split(os.environ.get("STEMBENCH_INPUTS", ""))[0]:
        return connect()
    key = os.environ.get("STEMBENCH_INPUTS_ACCESS_KEY_ID")
    return connect(
        signed=bool(key),
        endpoint_url=os.environ.get("STEMBENCH_INPUTS_ENDPOINT_URL"),
        region_name=os.environ.get("STEMBENCH_INPUTS_REGION"),
        aws_access_key_id=key,
        aws_secret_access_key=os.environ.get("STEMBENCH_INPUTS_SECRET_ACCESS_KEY"),
    )


@cache
def connect(signed: bool = True, **options: str | None) -> Any:
    return request("S3", lambda: _new_client(signed, options))


def _new_client(signed: bool, options: dict[str, str | None]) -> Any:
    """With no credentials, requests go unsigned, which is enough for a public bucket."""
    import boto3
    from botocore import UNSIGNED
    from botocore.config import Config

    session = boto3.Session()
    signed = signed and bool(options.get("aws_access_key_id") or session.get_credentials())
    server = session.client(
        "s3",
        **options,
        config=Config(
            signature_version=None if signed else UNSIGNED,
            connect_timeout=5,
            # These few retries save the parts of a transfer from a blip. `request` has the rest.
            retries={"mode": "standard"},
            # The inputs' server is not the one in AWS_ENDPOINT_URL_S3, which is the store's.
            ignore_configured_endpoint_urls="endpoint_url" in options,
            max_pool_connections=32,
            # Several S3 look-alikes reject the checksums that boto3 adds by default.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        ),
    )
    server.meta.events.register("before-parse.s3", refuse_cut_answer)
    return server


def objects(server: Any, url: str, prefix: str) -> list[dict[str, Any]]:
    """Every object below a prefix of the address's bucket."""

    def listed() -> list[dict[str, Any]]:
        pages = server.get_paginator("list_objects_v2").paginate(
            Bucket=split(url)[0], Prefix=prefix
        )
        return [item for page in pages for item in page.get("Contents", ())]

    return request(url, listed)


def described(server: Any, url: str) -> dict[str, Any]:
    """An object as a listing has it. Not by HEAD, whose refusals do not say their cause."""
    bucket, key = split(url)
    answer = request(url, lambda: server.get_object(Bucket=bucket, Key=key))
    answer["Body"].close()
    return {**answer, "Size": answer["ContentLength"]}


def download(server: Any, url: str, path: Path) -> None:
    from botocore.exceptions import ClientError

    def transfer() -> None:
        try:
            server.download_file(*split(url), str(path))
        except ClientError as error:
            if error.operation_name == "HeadObject":  # which some releases of boto3 start with
                described(server, url)
            raise

    request(url, transfer)
