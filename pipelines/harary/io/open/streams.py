"""`InputFile`: the bytes of a file or of an archive's member, read once however many readers look at them.

Its start is kept, so each detector can begin there again. The checksum is taken from the bytes as they pass.
"""

import hashlib
import io
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from ...core.addresses import Address
from ...core.errors import HararyError, InputError
from ...core.paths import Location, size_of, version_of
from ..limits import MAX_DECOMPRESSION_RATIO, most_bytes_from

HEAD_BYTES = 64 << 10
FIRST_CHUNK_BYTES = 64 << 10
KEPT_BYTES = 4 << 20
BYTES_AT_ONCE = 8 << 20
AHEAD_BYTES = 768 << 20
TURN_SECONDS = 1e-4  # between chunks read ahead, in which a waiting reader gets the lock
UNHASHED_CHUNKS = 512  # that may wait in memory, so that a faster parser is not held up
CHANGED = "changed while it was read. Run the job again once it is whole"


def unreadable(name: object, error: Exception) -> InputError:
    return InputError(name, f"cannot be read: {getattr(error, 'strerror', None) or error}")


class InputFile:
    """The bytes of the seekable stream that `open_stream` returns at the first use."""

    def __init__(
        self, name: str, open_stream: Callable[[], Any], stored: "StoredFile", *compression: str
    ) -> None:
        self.name = name  # for messages: the path, and the member if there is one
        self.stored = stored  # the file on disk that holds it
        self.compression = compression  # outermost first
        self.reached = 0  # the end of the furthest bytes that a reader was given
        self._open_stream, self._lock = open_stream, threading.Lock()
        self._stream: Any = None
        self._end = sys.maxsize  # until a read has met it
        self._kept: list[tuple[int, bytes]] = []  # the start, as offsets and chunks
        self._kept_bytes, self._most_kept = 0, KEPT_BYTES

    @cached_property
    def head(self) -> bytes:
        """The first bytes."""
        return self.read_at(0, HEAD_BYTES)

    def contents(self) -> "InputFile":
        """What a reader is to see of it. That differs only for a file of a table."""
        return self

    def read_at(self, offset: int, size: int) -> bytes:
        """`size` bytes, or at the end fewer."""
        with self._lock:
            end = offset + size
            parts: list[bytes | memoryview] = [
                memoryview(chunk)[max(offset - start, 0) : end - start]
                for start, chunk in self._kept
                if offset - len(chunk) < start < end
            ]
            if (start := max(offset, self._kept_bytes)) < end:
                parts.append(self._fetch(start, end - start))
            data = b"".join(parts)
            self.reached = max(self.reached, offset + len(data))
            return data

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
    def explaining(self, is_damage: bool = True) -> Iterator[None]:
        """Name the file in a failure. Each decompressor and each store has its own types of error."""
        try:
            yield
        except (HararyError, MemoryError):
            raise
        except Exception as error:
            if not is_damage:
                raise unreadable(self.name, error) from None
            raise InputError(self.name, f"is damaged, cut short or encrypted: {error}") from None

    def _fetch(self, offset: int, size: int) -> bytes:
        """Read from the stream, and keep what continues the start. The caller holds the lock."""
        if offset >= self._end:
            return b""
        with self.explaining(is_damage=self is not self.stored):
            if self._stream is None:
                self._stream = self._open_stream()
            self._stream.seek(offset)
            data: bytes = self._stream.read(size)
        if len(data) < size:
            self._end = offset + len(data)
        if data and offset == self._kept_bytes < self._most_kept:
            self._kept.append((offset, data[: self._most_kept - offset]))
            self._kept_bytes += len(self._kept[-1][1])
        return data


@dataclass(frozen=True)
class FileName:
    """A stored file as it is now, by which another process can open it."""

    name: str
    absolute: Location
    size: int
    version: str
    changed: str  # what else shows that it is not as an earlier job saw it, such as the time of a move
    opener: Callable[..., "StoredFile"] = field(compare=False, repr=False)

    def open(self, hasher: Executor) -> "StoredFile":
        file = self.opener(hasher=hasher)
        file._absolute = self.absolute
        file.check_version(self.version)
        return file


class StoredFile(InputFile):
    """A file on disk or on a store, opened at its first use. `hasher` is an executor with one thread."""

    def __init__(self, path: Location, hasher: Executor) -> None:
        super().__init__(str(path), self._open, self)
        self.path, self._absolute, self._hasher = path, path.absolute(), hasher
        self._digest, self._hashed, self._is_closed = hashlib.sha256(), 0, False
        self._opened, self._opened_as = ExitStack(), list[Any]()
        self._unhashed: deque[Future[None]] = deque()

    @cached_property
    def size(self) -> int:
        if isinstance(self.path, Address) and self.path.is_on_web:
            self.read_at(0, 1)  # a server need not tell the size
        with self.explaining(is_damage=False):
            return int(self._opened_as[0]) if self._opened_as else size_of(self._absolute)

    @cached_property
    def digest(self) -> Future[bytes]:
        """Ask for it once the file is read: it takes in whatever no reader wanted, and closes the file."""
        return self._hasher.submit(self._hash_rest)

    def reference(self) -> FileName:
        with self.explaining(is_damage=False):
            moved = self._absolute.stat().st_ctime_ns if isinstance(self._absolute, Path) else None
            version, changed = str(version_of(self._absolute)), f"{moved} {self._digest.hexdigest()}"
        return FileName(self.name, self._absolute, self.size, version, changed, self._opener())

    def check_version(self, version: str) -> None:
        with self.explaining(is_damage=False):
            if str(version_of(self._absolute)) != version:
                raise InputError(self.name, CHANGED)

    @contextmanager
    def unhashed(self, version: str) -> Iterator[Any]:
        """A stream of its own, from which to read a range of this `version`."""
        with ExitStack() as stack:
            with self.explaining(is_damage=False):
                stream = stack.enter_context(self._absolute.open("rb"))
            yield stream
        self.check_version(version)

    def _opener(self) -> Callable[..., "StoredFile"]:
        return partial(StoredFile, self.path)

    def read_ahead(self) -> None:
        """Read and hash a long file's start in the background, and keep it for the reader."""
        if self.size > KEPT_BYTES + BYTES_AT_ONCE:
            self._most_kept = min(self.size, AHEAD_BYTES)
            threading.Thread(target=self._fill_start, daemon=True).start()

    def close(self) -> None:
        with self._lock, suppress(OSError):
            self._is_closed, self._kept, self._kept_bytes, self._most_kept = True, [], 0, 0
            self._opened.close()

    def _open(self) -> Any:
        stream = self._opened.enter_context(self._absolute.open("rb"))
        self._opened_as = self._version(stream)
        return stream

    def _version(self, stream: Any) -> list[Any]:
        """The size, and whatever else changes with the contents."""
        if isinstance(self.path, Address) and not isinstance(stream, io.BufferedReader):
            return self.path.version()
        found = os.fstat(stream.fileno())
        return [found.st_size, found.st_mtime_ns]

    def _fill_start(self) -> None:
        with suppress(InputError):  # the reader meets it again
            while True:
                with self._lock:
                    if self._kept_bytes >= self._most_kept or not self._fetch(
                        self._kept_bytes, BYTES_AT_ONCE
                    ):
                        return
                time.sleep(TURN_SECONDS)

    def _fetch(self, offset: int, size: int) -> bytes:
        data = super()._fetch(offset, size)
        if offset <= self._hashed < offset + len(data):
            fresh, self._hashed = memoryview(data)[self._hashed - offset :], offset + len(data)
            self._unhashed.append(self._hasher.submit(self._digest.update, fresh))
            if len(self._unhashed) > UNHASHED_CHUNKS:
                self._unhashed.popleft().result()
        return data

    def _hash_rest(self) -> bytes:
        while True:
            with self._lock:
                if self._is_closed:
                    break
                if not (data := super()._fetch(self._hashed, BYTES_AT_ONCE)):
                    with self.explaining(is_damage=False):
                        if self._version(self._stream) != self._opened_as or self._hashed != self.size:
                            raise InputError(self.name, CHANGED)
                    break
                self._hashed += len(data)
            self._digest.update(data)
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
