"""A store's files under a prefix of an S3 bucket."""

import mimetypes
import time
from pathlib import Path
from typing import Any

from stembench import s3
from stembench.errors import StorageError
from stembench.store.backend import Entry


class Bucket:
    def __init__(self, url: str, client: Any = None) -> None:
        self.location = url.rstrip("/")
        self.bucket, self.prefix = s3.split(self.location + "/")
        with s3.explained(self.location):
            self.client = client or s3.connect()

    def read(self, name: str) -> bytes:
        with s3.explained(self.location):
            return bytes(self.client.get_object(**self._address(name))["Body"].read())

    def write(self, name: str, content: bytes) -> None:
        kind = mimetypes.guess_type(name)[0] or "application/octet-stream"  # so browsers show pages
        with s3.explained(self.location):
            self.client.put_object(**self._address(name), Body=content, ContentType=kind)

    def create(self, name: str, content: bytes) -> bool:
        for _ in range(5):
            with s3.explained(self.location):
                try:
                    self.client.put_object(**self._address(name), Body=content, IfNoneMatch="*")
                    return True
                except self.client.exceptions.ClientError as error:
                    status = error.response["ResponseMetadata"]["HTTPStatusCode"]
                    if status == 412:
                        return False
                    if status != 409:  # AWS's answer while another such write is under way
                        raise
            time.sleep(1)
        raise StorageError(f"{self.location}: other writers keep {name} busy.")

    def upload(self, name: str, path: Path) -> None:
        with s3.explained(self.location):
            self.client.upload_file(Filename=str(path), **self._address(name))

    def fetch(self, name: str, scratch: Path) -> Path:
        path = scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with s3.explained(self.location):
            self.client.download_file(**self._address(name), Filename=str(path))
        return path

    def list(self, folder: str) -> dict[str, Entry]:
        top = f"{self.prefix}{folder}/"
        entries = {}
        with s3.explained(self.location):
            for item in s3.objects(self.client, self.bucket, top):
                written = item["LastModified"].timestamp()
                entries[item["Key"].removeprefix(top)] = Entry(item["Size"], written, written)
        return entries

    def delete(self, name: str) -> None:
        with s3.explained(self.location):
            self.client.delete_object(**self._address(name))

    def _address(self, name: str) -> dict[str, str]:
        return {"Bucket": self.bucket, "Key": self.prefix + name}
