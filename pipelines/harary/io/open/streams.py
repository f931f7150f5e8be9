"""`InputFile`: the bytes of a file or of an archive's member, read once however many readers look at them.

Its start is kept, so each detector can begin there again. The checksum is taken from the bytes as they pass.
"""

import hashlib
import io
import lzma
import os
import tarfile
import threading
import time
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from typing import Any

import pyarrow as pa

from ...core.addresses import Address
from ...core.errors import InputError
from ...core.paths import Location, size_of
from ..limits import MAX_DECOMPRESSION_RATIO, most_bytes_from
from .files import unreadable

HEAD_BYTES = 64 << 10
FIRST_CHUNK_BYTES = 64 << 10
KEPT_BYTES = 4 << 20
BYTES_AT_ONCE = 8 << 20
AHEAD_BYTES = 768 << 20
TURN_SECONDS = 1e-4  # between chunks read ahead, in which a waiting reader gets the lock
UNHASHED_CHUNKS = 128  # that may wait in memory, so that a faster parser is not held up

# What the decompressors raise for damaged, encrypted or unsupported data.
STREAM_ERRORS = (
    OSError,
    EOFError,
    RuntimeError,
    UnicodeDecodeError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    tarfile.TarError,
    pa.ArrowException,
)


class InputFile:
    def __init__(
        self, name: str, open_stream: Callable[[], Any], stored: "StoredFile", *compression: str
    ) -> None:
        self.name = name  # for messages: the path, and the member if there is one
        self.stored = stored  # the file on disk that holds it
        self.compression = compression  # outermost first
        self.position = 0  # of the stream
        self.reached = 0  # the end of the furthest bytes that a reader was given
        self._open_stream, self._lock, self._start = open_stream, threading.Lock(), bytearray()
        self._stream: Any = None

    @cached_property
    def head(self) -> bytes:
        """The first bytes."""
        return self.read_at(0, HEAD_BYTES)

    def read_at(self, offset: int, size: int) -> bytes:
        """`size` bytes, or at the end fewer."""
        with self._lock, self.explaining():
            kept = bytes(self._start[offset : offset + size])
            if len(kept) == size:
                self.reached = max(self.reached, offset + size)
                return kept
            self._seek(offset + len(kept))
            fresh = self._read(size - len(kept))
            if self.position == len(self._start):
                self._start += fresh[: KEPT_BYTES - self.position]
            self._passing(fresh)
            self.reached = max(self.reached, self.position)
            return kept + fresh

    def chunks(self, size: int) -> Iterator[bytes]:
        """All bytes: a few, and then `size` at a time."""
        produced = 0
        while chunk := self.read_at(produced, size if produced else FIRST_CHUNK_BYTES):
            produced += len(chunk)
            self.check_expansion(produced, self.stored.reached)
            yield chunk

    def forwards(self) -> Any:
        """A file object of its own, for a library that reads from the start to the end."""
        return io.BufferedReader(_Cursor(self), HEAD_BYTES)

    def anywhere(self) -> Any:
        """A file object of its own, for a library that starts at the end."""
        return io.BytesIO(b"".join(self.chunks(BYTES_AT_ONCE))) if self.compression else _Cursor(self)

    def check_expansion(self, produced: int, stored: int) -> None:
        if produced > most_bytes_from(stored):
            cause = f"expands more than the limit of {MAX_DECOMPRESSION_RATIO} times"
            raise InputError(self.name, f"{cause}; if you trust it, decompress it first")

    def check_could_hold(self, count: int, things: str, line: int) -> None:
        """Refuse a header that declares more `things`, of two bytes each, than the file has room for."""
        stored = self.stored.size
        if 2 * count > (most_bytes_from(stored) if self.compression else stored):
            raise InputError(self.name, f"declares {count:,} {things}, more than the file could hold", line)

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except STREAM_ERRORS as error:
            if not self.compression and getattr(error, "errno", None):
                raise unreadable(self.name, error) from None
            raise InputError(self.name, f"is damaged, cut short or encrypted: {error}") from None

    def _seek(self, offset: int) -> None:
        if self._stream is None or offset < self.position:
            self._stream, self.position = self._open_stream(), 0
        while self.position < offset and (
            skipped := self._stream.read(min(offset - self.position, BYTES_AT_ONCE))
        ):
            self.position += len(skipped)

    def _read(self, size: int) -> bytes:
        return bytes(self._stream.read(size))

    def _passing(self, data: bytes) -> None:
        self.position += len(data)


class StoredFile(InputFile):
    """A file on disk or on a store, opened at its first use. `hasher` is an executor with one thread."""

    def __init__(self, path: Location, hasher: Executor) -> None:
        super().__init__(str(path), partial(path.absolute().open, "rb"), self)
        self.path, self._hasher = path, hasher
        self._digest, self._hashed, self._abandoned = hashlib.sha256(), 0, False
        self._opened_as: tuple[int, int] | None = None
        self._unhashed: deque[Future[None]] = deque()
        self._ahead: deque[tuple[int, bytes]] = deque()  # offsets and chunks that no reader has had yet

    @cached_property
    def size(self) -> int:
        if isinstance(self.path, Address) and self.path.is_on_web:
            self.read_at(0, 1)  # a server need not tell the size
        with self.explaining():
            return size_of(self.path) if self._opened_as is None else self._opened_as[0]

    @cached_property
    def digest(self) -> Future[bytes]:
        """Ask for it once the file is read: it takes in whatever no reader wanted, and closes the file."""
        return self._hasher.submit(self._hash_rest)

    def read_ahead(self) -> None:
        """Read and hash a long file's start in the background, and keep it for the reader."""
        if self.size > KEPT_BYTES + BYTES_AT_ONCE:
            reached = self.reached
            self.read_at(0, KEPT_BYTES)
            self.reached = reached
            threading.Thread(target=self._fill_ahead, daemon=True).start()

    def _fill_ahead(self) -> None:
        with suppress(OSError):  # the reader meets it again
            while True:
                with self._lock:
                    if self._abandoned or self._hashed >= min(self.size, AHEAD_BYTES):
                        return
                    self._seek(start := self._hashed)
                    self._passing(data := self._stream.read(BYTES_AT_ONCE))
                    if not data:
                        return
                    self._ahead.append((start, data))
                time.sleep(TURN_SECONDS)

    def _read(self, size: int) -> bytes:
        at, end, parts = self.position, self.position + size, []
        while self._ahead and at < end and 0 <= at - self._ahead[0][0] < len(self._ahead[0][1]):
            start, data = self._ahead[0]
            parts.append(memoryview(data)[at - start : end - start])
            at += len(parts[-1])
            if at == start + len(data):
                self._ahead.popleft()
        self._stream.seek(at)
        return b"".join([*parts, self._stream.read(end - at)])

    def close(self) -> None:
        with self._lock:
            self._abandoned, self._start, self._ahead = True, bytearray(), deque()
            if self._stream is not None:
                self._stream.close()

    def _seek(self, offset: int) -> None:
        if self._stream is None:
            self._stream = self._open_stream()
            self._opened_as = self._state()
        self.position = self._stream.seek(offset)

    def _state(self) -> tuple[int, int]:
        if isinstance(self.path, Address):  # its stream keeps to the version that it opened
            return self._stream.size, 0
        found = os.fstat(self._stream.fileno())
        return found.st_size, found.st_mtime_ns

    def _passing(self, data: bytes) -> None:
        start, self.position = self.position, self.position + len(data)
        if start <= self._hashed < self.position:
            self._unhashed.append(
                self._hasher.submit(self._digest.update, memoryview(data)[self._hashed - start :])
            )
            self._hashed = self.position
            if len(self._unhashed) > UNHASHED_CHUNKS:
                self._unhashed.popleft().result()

    def _hash_rest(self) -> bytes:
        while not self._abandoned:
            with self._lock, self.explaining():
                self._seek(self._hashed)
                data = self._stream.read(BYTES_AT_ONCE)
            self._digest.update(data)
            self._hashed += len(data)
            if not data:
                if self._state() != self._opened_as or self.size != self._hashed:
                    raise InputError(
                        self.name, "changed while it was read. Run the job again once it is whole"
                    )
                self.close()
        return self._digest.digest()


class _Cursor(io.RawIOBase):
    def __init__(self, file: InputFile) -> None:
        self._file, self._offset = file, 0

    def readable(self) -> bool:
        return True

    seekable = readable

    def seek(self, offset: int, whence: int = 0) -> int:
        self._offset = max(offset + (0, self._offset, self._file.stored.size)[whence], 0)
        return self._offset

    def read(self, size: int = -1, /) -> bytes:
        data = self._file.read_at(self._offset, self._file.stored.size if size < 0 else size)
        self._offset += len(data)
        return data

    def readinto(self, buffer: Any, /) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
