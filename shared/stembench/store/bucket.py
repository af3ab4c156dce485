"""A store's files under a prefix of an S3 bucket."""

import mimetypes
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from stembench import s3
from stembench.errors import BadInput
from stembench.s3.faults import PreconditionFailed, request
from stembench.store.backend import Entry

GOOGLE_HOST_ENDING = ".googleapis.com"


class Bucket:
    def __init__(self, url: str, client: Any = None) -> None:
        self.location = url.rstrip("/")
        self.bucket, self.prefix = s3.split(self.location + "/")
        self.client = client or s3.connect()
        if (urlsplit(self.client.meta.endpoint_url).hostname or "").endswith(GOOGLE_HOST_ENDING):
            raise BadInput(
                f"{self.location}: Google Cloud Storage cannot hold a store, as it has no "
                "If-None-Match on writes. Use a folder, or another S3 server."
            )

    def read(self, name: str) -> bytes:
        get, address = self.client.get_object, self._address(name)
        return request(self.location, lambda: bytes(get(**address)["Body"].read()))

    def write(self, name: str, content: bytes) -> None:
        kind = mimetypes.guess_type(name)[0] or "application/octet-stream"  # so browsers show pages
        self._call(self.client.put_object, name, Body=content, ContentType=kind)

    def create(self, name: str, content: bytes) -> bool:
        try:
            self._call(self.client.put_object, name, Body=content, IfNoneMatch="*")
        except PreconditionFailed:
            return False
        return True

    def upload(self, name: str, path: Path) -> None:
        self._call(self.client.upload_file, name, Filename=str(path))

    def fetch(self, name: str, scratch: Path) -> Path:
        path = scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        s3.download(self.client, f"{self.location}/{name}", path)
        return path

    def list(self, folder: str) -> dict[str, Entry]:
        top = f"{self.prefix}{folder}/"
        entries = {}
        for item in s3.objects(self.client, self.location, top):
            written = item["LastModified"].timestamp()
            entries[item["Key"].removeprefix(top)] = Entry(item["Size"], written, written)
        return entries

    def delete(self, name: str) -> None:
        with suppress(FileNotFoundError):  # AWS says nothing of an absent object, but others do
            self._call(self.client.delete_object, name)

    def _call(self, operation: Any, name: str, **arguments: Any) -> None:
        request(self.location, lambda: operation(**self._address(name), **arguments))

    def _address(self, name: str) -> dict[str, str]:
        return {"Bucket": self.bucket, "Key": self.prefix + name}
