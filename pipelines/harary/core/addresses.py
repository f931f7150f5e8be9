"""`Address`: a file or folder on an fsspec store. universal-pathlib parses and joins it.

`UPath` itself is not handed out. Its text holds credentials, its `exists` takes a store's failure for an
absent file, and its `glob`, `rename` and `unlink` take `[`, `?` and `*` in a folder's name for a pattern.
So the methods here call the store one file at a time, and raise only `OSError`.
"""

import errno
import re
import shutil
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path, PurePosixPath
from typing import IO, Any, Self

from .clients import as_os_error, store_for, web_client
from .errors import UsageError
from .secrets import redacted

_VERSION_KEYS = ("size", "etag", "generation", "mtime", "last-modified", "created")


@dataclass(frozen=True, repr=False)
class Address:
    """A place on a store. Its text leaves out any credentials, so it is safe to show and to store."""

    path: Any  # a UPath
    root: str = ""  # the scheme and the bucket or host, as they were given
    root_in_path: str = field(default="", compare=False)  # a UPath's text leaves out a host or an account

    is_on_web = False

    @staticmethod
    def parse(url: str) -> "Address":
        if url.lower().startswith(("http://", "https://")):
            return WebAddress(PurePosixPath(redacted(url).partition("://")[2]), url=url)
        from upath import UPath

        root, below = re.findall(r"(?s)(.*?://[^/]*)/?(.*)", url)[0]
        try:
            if "::" in url:  # a chain, such as an archive on a store
                return Address(UPath(url))
            top, path = UPath(f"{root}/"), UPath(url)
        except ValueError:  # whose text may quote a password
            raise UsageError(f"{url} is not the address of a known store") from None
        is_cut = not redacted(url).startswith(redacted(root))  # by a slash in a password
        if is_cut or (":" in root.partition("://")[2] and top.protocol in ("s3", "s3a", "gs", "gcs")):
            cause = "an object store takes no key in an address, and a password needs %2F for /"
            raise UsageError(f"{url}: {cause}")
        if path.storage_options.keys() & {"url_query", "url_fragment"}:  # these are part of a name
            path = top / below
        if re.search("[?#]", below) and not path.path.endswith(below.rstrip("/")):
            raise UsageError(f"{url}: this store's library misreads the ? or # in it")
        return Address(
            path, redacted(root), str(top).removesuffix("/") if top.drive else f"{top.protocol}://"
        )

    def __str__(self) -> str:
        return redacted(str(self.path).replace(self.root_in_path, self.root, 1))

    def __repr__(self) -> str:
        return str(self)

    def __truediv__(self, name: object) -> Self:
        return replace(self, path=self.path / str(name))

    @property
    def parent(self) -> Self:
        return replace(self, path=self.path.parent)

    @property
    def name(self) -> str:
        return str(self.path.name)

    @property
    def suffix(self) -> str:
        return str(self.path.suffix)

    @property
    def parts(self) -> tuple[str, ...]:
        return self.root, *self.path.parts[1:]

    def absolute(self) -> Self:
        return self

    resolve = absolute

    @property
    def has_folders(self) -> bool:
        """Whether the store is a file system, which renames. An object store replaces one object whole."""
        from upath.implementations.cloud import CloudPath

        return not isinstance(self.path, CloudPath)

    def info(self) -> dict[str, Any]:
        """fsspec's details, such as `type` and `size`, or none if nothing is here."""
        with suppress(FileNotFoundError), self._store() as (store, path):
            return dict(store.info(path))
        return {}

    def version(self) -> list[str]:
        """What the store tells of a file that changes with its contents."""
        with self._store() as (store, path):
            found = {key.lower(): value for key, value in store.info(path).items()}
        return [str(found.get(key)) for key in _VERSION_KEYS]

    def exists(self) -> bool:
        return bool(self.info())

    def is_file(self) -> bool:
        return self.info().get("type") == "file"

    def is_dir(self) -> bool:
        return self.info().get("type") == "directory"

    def files(self) -> list[Self]:
        """The files below this folder, at any depth."""
        return [self / name for name, is_folder in self._listing(None).items() if not is_folder]

    def glob(self, pattern: str) -> list[Self]:
        from fsspec.utils import glob_translate

        names = self._listing(None if "**" in pattern else pattern.count("/") + 1)
        return [self / name for name in filter(re.compile(glob_translate(pattern)).match, names)]

    @contextmanager
    def open(self, mode: str = "rb") -> Iterator[IO[bytes]]:
        with self._store() as (store, path), store.open(path, mode) as file:
            yield file

    def read_bytes(self) -> bytes:
        with self._store() as (store, path):
            return bytes(store.cat_file(path))

    def write_bytes(self, data: bytes, only_if_new: bool = False) -> None:
        if only_if_new and self.has_folders:
            with self.open("xb") as file:
                file.write(data)
            return
        with tempfile.NamedTemporaryFile() as copy:  # adlfs's pipe_file fails on some names with brackets
            Path(copy.name).write_bytes(data)
            self.upload(Path(copy.name), only_if_new)

    def download(self, file: Path) -> None:
        with self._store() as (store, path):
            store.get_file(path, str(file))

    def upload(self, file: Path, only_if_new: bool = False) -> None:
        """Copy `file` here, so that this is either whole or as it was."""
        draft = self.parent / f".{self.name}.{uuid.uuid4().hex}.draft" if self.has_folders else self
        with draft._store() as (store, path):
            store.put_file(str(file), path, **{"mode": "create"} if only_if_new else {})
        if draft is not self:
            draft.replace(self)

    def replace(self, target: "Address") -> None:
        """Move this file. An object store copies and then deletes, so it always has one of its names."""
        with self._store() as (store, path):
            if self.has_folders:
                return store.mv(path, target.path.path)
            if "abfs" in store.protocol:  # adlfs only starts a copy, which fails if its source then goes
                with tempfile.NamedTemporaryFile() as copy:
                    self.download(Path(copy.name))
                    target.upload(Path(copy.name))
            else:
                store.cp_file(path, target.path.path)
        return self.unlink()

    def unlink(self, missing_ok: bool = True) -> None:
        with suppress(FileNotFoundError), self._store() as (store, path):
            store.rm_file(path)

    def mkdir(self, parents: bool = True, exist_ok: bool = True) -> None:
        """An object store has no folders, and a mistyped bucket is not to be made."""
        if self.has_folders:
            with self._store() as (store, path):
                store.makedirs(path, exist_ok=True)

    def remove_folder(self) -> None:
        """Remove this folder and all that it holds."""
        for name, is_folder in sorted(self._listing(None).items(), reverse=True):
            (self / name).remove_folder() if is_folder else (self / name).unlink()
        if self.has_folders:
            with suppress(FileNotFoundError), self._store() as (store, path):
                store.rmdir(path)

    def _listing(self, depth: int | None) -> dict[str, bool]:
        """Each path below this folder, and whether it is a folder. fsspec's walk would pass over failures."""
        is_flat, found = depth is None and not self.has_folders, []
        with suppress(FileNotFoundError), self._store() as (store, path):
            found = store.find(path, withdirs=True, detail=True).values() if is_flat else store.ls(path, True)
        start = self.path.path.rstrip("/") + "/"
        names = {
            name.removeprefix(start): each["type"] == "directory" or each["name"].endswith("/")
            for each in found
            if (name := each["name"].rstrip("/")).startswith(start)
        }
        for folder in [] if is_flat or depth == 1 else list(filter(names.get, names)):
            inner = (self / folder)._listing(depth and depth - 1)
            names |= {f"{folder}/{name}": is_folder for name, is_folder in inner.items()}
        return names

    @contextmanager
    def _store(self) -> Iterator[tuple[Any, str]]:
        with as_os_error():
            yield store_for(self.path.protocol, self.path.storage_options), self.path.path


@dataclass(frozen=True, repr=False)
class WebAddress(Address):
    """A file on the web. It is fetched whole, since many servers answer only a plain GET."""

    url: str = ""

    is_on_web = True

    def __str__(self) -> str:
        return redacted(self.url)

    def __truediv__(self, name: object) -> Self:
        return replace(self, path=self.path / str(name), url=f"{self.url.rstrip('/')}/{name}")

    def info(self) -> dict[str, Any]:
        return {"type": "file", "size": 0}

    def _listing(self, depth: int | None) -> dict[str, bool]:
        return {}

    @contextmanager
    def open(self, mode: str = "rb") -> Iterator[IO[bytes]]:
        with tempfile.NamedTemporaryFile() as copy, Path(copy.name).open("rb") as file:
            self.download(Path(copy.name))
            yield file

    @contextmanager
    def _store(self) -> Iterator[tuple[Any, str]]:
        import fsspec

        with as_os_error():  # a signed query must be sent as it is
            yield fsspec.filesystem("http", get_client=web_client, encoded="?" in self.url), self.url


@dataclass(frozen=True, repr=False)
class StandardInput(Address):
    """The standard input. It is kept in a temporary file, so that it can be looked at more than once."""

    path: Any = PurePosixPath("standard input")  # noqa: RUF009

    def info(self) -> dict[str, Any]:
        return {"type": "file", "size": Path(_spooled(sys.stdin).name).stat().st_size}

    @contextmanager
    def open(self, mode: str = "rb") -> Iterator[IO[bytes]]:
        with Path(_spooled(sys.stdin).name).open("rb") as file:
            yield file


@cache
def _spooled(stream: Any) -> IO[bytes]:
    if stream is None or stream.isatty():
        raise OSError(errno.EINVAL, "nothing is piped into it")
    copy = tempfile.NamedTemporaryFile()  # noqa: SIM115
    shutil.copyfileobj(stream.buffer, copy)
    copy.flush()
    return copy
