"""`Address`: a file or folder on an fsspec store, with those methods of `Path` that Harary uses.

Unlike fsspec's own methods, these raise only `OSError`, and never take a store's silence for an absent file.
"""

import errno
import io
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath
from typing import IO, Any, Self

from .secrets import redacted


@dataclass(frozen=True, repr=False)
class Address:
    """Its text leaves out any credentials, so it is safe to show and to store."""

    url: str

    def __str__(self) -> str:
        return redacted(self.url)

    __repr__ = __str__

    def __truediv__(self, name: object) -> "Address":
        return Address(f"{self.url.rstrip('/')}/{name}")

    @property
    def pure(self) -> PurePosixPath:
        """The bucket or host, and the path on it."""
        return PurePosixPath(str(self).rpartition("://")[2])

    @property
    def name(self) -> str:
        return self.pure.name

    @property
    def suffix(self) -> str:
        return self.pure.suffix

    @property
    def parts(self) -> tuple[str, ...]:
        return self.pure.parts

    @property
    def parent(self) -> "Address":
        return Address(self.url.rstrip("/").rpartition("/")[0])

    @property
    def is_on_web(self) -> bool:
        return self.url.lower().startswith(("http://", "https://"))

    def absolute(self) -> Self:
        return self

    resolve = absolute

    def info(self) -> dict[str, Any]:
        """fsspec's details, such as `type` and `size`, or none if nothing is here."""
        if self.is_on_web:  # many servers answer only a plain GET
            return {"type": "file", "size": 0}
        with suppress(FileNotFoundError), self._store() as (store, path):
            return dict(store.info(path))
        return {}

    def version(self) -> list[str]:
        """What a store tells of a file that changes with its contents."""
        with self._store() as (store, path):
            found = {key.lower(): value for key, value in store.info(path).items()}
        return [str(found.get(key)) for key in ("size", "etag", "mtime", "last-modified", "created")]

    def exists(self) -> bool:
        return bool(self.info())

    def is_file(self) -> bool:
        return self.info().get("type") == "file"

    def is_dir(self) -> bool:
        return self.info().get("type") == "directory"

    def files(self) -> list["Address"]:
        """Those below it, at any depth."""
        with suppress(FileNotFoundError), self._store() as (store, path):
            found = store.find(path)
            return [self / each[len(path) :].lstrip("/") for each in found if each.startswith(f"{path}/")]
        return []

    def glob(self, pattern: str) -> list["Address"]:
        with suppress(FileNotFoundError), self._store() as (store, path):
            below = (each[len(path) :].strip("/") for each in store.glob(f"{path}/{pattern}"))
            return [self / each for each in below if each]
        return []

    def open(self, mode: str = "rb") -> IO[bytes]:
        """For reading. What is on the web is fetched whole, since a server need not serve parts."""
        if self.is_on_web:
            with tempfile.NamedTemporaryFile() as copy:
                self.download(Path(copy.name))
                return _Stream(Path(copy.name).open("rb"))  # type: ignore[return-value]
        with self._store() as (store, path):
            return _Stream(store.open(path, "rb"))  # type: ignore[return-value]

    def read_bytes(self) -> bytes:
        with self._store() as (store, path):
            return bytes(store.cat_file(path))

    def write_bytes(self, data: bytes, only_if_new: bool = False) -> None:
        with self._store() as (store, path):
            store.pipe_file(path, data, mode="create" if only_if_new else "overwrite")

    def download(self, file: Path) -> None:
        with self._store() as (store, path):
            store.get_file(path, str(file))

    def upload(self, file: Path) -> None:
        with self._store() as (store, path):
            store.put_file(str(file), path)

    def replace(self, target: "Address") -> None:
        """On an object store this copies and then deletes, so the file is always under one of its names."""
        with self._store() as (store, path), target._store() as (_, other):
            store.mv(path, other)

    def unlink(self, missing_ok: bool = True) -> None:
        with suppress(FileNotFoundError), self._store() as (store, path):
            store.rm_file(path)

    def mkdir(self, parents: bool = True, exist_ok: bool = True) -> None:
        """An object store has no folders, and a mistyped bucket is not to be made."""
        with self._store() as (store, path):
            if not store.async_impl:
                store.makedirs(path, exist_ok=True)

    @contextmanager
    def _store(self) -> Iterator[tuple[Any, str]]:
        import fsspec

        with _as_os_error():
            options = {"use_listings_cache": False} | ({"encoded": "?" in self.url} if self.is_on_web else {})
            store, path = fsspec.core.url_to_fs(self.url, **options)
            yield store, path if self.is_on_web else path.rstrip("/")


@dataclass(frozen=True, repr=False)
class StandardInput(Address):
    """It is kept in a temporary file, so that it can be looked at more than once."""

    url: str = "standard input"

    def info(self) -> dict[str, Any]:
        return {"type": "file", "size": Path(_spooled(sys.stdin).name).stat().st_size}

    def open(self, mode: str = "rb") -> IO[bytes]:
        return _Stream(Path(_spooled(sys.stdin).name).open("rb"))  # type: ignore[return-value]


@cache
def _spooled(stream: Any) -> IO[bytes]:
    if stream is None or stream.isatty():
        raise OSError(errno.EINVAL, "nothing is piped into it")
    copy = tempfile.NamedTemporaryFile()  # noqa: SIM115
    shutil.copyfileobj(stream.buffer, copy)
    copy.flush()
    return copy


class _Stream(io.RawIOBase):
    def __init__(self, file: Any) -> None:
        self._file, self.size = file, file.seek(0, io.SEEK_END)
        file.seek(0)

    def readable(self) -> bool:
        return True

    seekable = readable

    def seek(self, offset: int, whence: int = 0) -> int:
        return int(self._file.seek(offset, whence))

    def read(self, size: int = -1, /) -> bytes:
        with _as_os_error():
            return bytes(self._file.read(size))

    def close(self) -> None:
        self._file.close()
        super().close()


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        cause = "no such bucket" if "bucket does not" in str(error) else "no such file"
        raise FileNotFoundError(errno.ENOENT, cause) from None
    except MemoryError:
        raise
    except Exception as error:  # each store's library has its own types, and a missing one an ImportError
        raise OSError(errno.EIO, redacted(str(error)) or type(error).__name__) from None
