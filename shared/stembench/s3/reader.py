"""An object as a file that can seek: Excel, Parquet and zip are read from their ends."""

import io
from typing import Any

from stembench import s3
from stembench.errors import BadInput
from stembench.s3.faults import PreconditionFailed, request


class ObjectReader(io.RawIOBase):
    def __init__(self, url: str) -> None:
        self._url, self._place = url, 0
        self._body: Any = None
        answer = request(url, self._get)
        self._body, self._size, self._etag = answer["Body"], answer["ContentLength"], answer["ETag"]

    def _get(self, **options: str) -> Any:
        bucket, key = s3.split(self._url)
        return s3.client(bucket).get_object(Bucket=bucket, Key=key, **options)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._place >= self._size:
            return 0
        try:
            content = request(self._url, lambda: self._next(len(buffer)))
        except PreconditionFailed:
            raise BadInput(f"{self._url}: it changed while it was read. Try again.") from None
        buffer[: len(content)] = content
        self._place += len(content)
        return len(content)

    def _next(self, size: int) -> bytes:
        # A body that fails is dropped, so that the next try asks for the rest.
        body, self._body = self._body, None
        if body is None:
            body = self._get(Range=f"bytes={self._place}-", IfMatch=self._etag)["Body"]
        content: bytes = body.read(size)
        self._body = body
        return content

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
