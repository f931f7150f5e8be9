"""`InputFile`: the bytes of a file or of an archive's member, decompressed as they are read.

Compression is recognised by the first bytes, never by the name.
"""

import bz2
import gzip
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

import pyarrow as pa

from ..core.errors import InputError
from .files import holds_data, natural_order, unreadable
from .limits import MAX_DECOMPRESSION_RATIO, MAX_NESTED_COMPRESSION, expands_too_much

HEAD_BYTES = 64 << 10
FIRST_CHUNK_BYTES = 64 << 10

Layer = Callable[[IO[bytes], ExitStack], Any]
"""From a stream to the stream inside it."""

COMPRESSIONS: dict[str, tuple[bytes, Layer]] = {
    "gzip": (rb"\x1f\x8b", lambda stream, _: gzip.GzipFile(fileobj=stream, mode="rb")),
    "bz2": (rb"BZh[1-9](1AY&SY|\x17rE8P\x90)", lambda stream, _: bz2.BZ2File(stream)),
    "xz": (rb"\xfd7zXZ\0", lambda stream, _: lzma.LZMAFile(stream)),  # noqa: SIM115
    "zstd": (rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18", lambda s, _: pa.CompressedInputStream(s, "zstd")),
}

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


@dataclass(frozen=True)
class InputFile:
    path: Path
    name: str  # for messages: the path, and the member if there is one
    compression: tuple[str, ...] = ()  # outermost first
    layers: tuple[Layer, ...] = ()

    @cached_property
    def head(self) -> bytes:
        """The first bytes."""
        with self._open() as (stream, _):
            return bytes(stream.read(HEAD_BYTES))

    def chunks(self, size: int) -> Iterator[bytes]:
        """All bytes: a few, and then `size` at a time."""
        produced = 0
        with self._open() as (stream, on_disk):
            while chunk := stream.read(size if produced else FIRST_CHUNK_BYTES):
                produced += len(chunk)
                self.check_expansion(produced, on_disk.tell())
                yield chunk

    def estimate_bytes(self) -> int:
        """About how long the content is, judging by its first mebibyte."""
        if not self.layers:
            return self.path.stat().st_size
        with self._open() as (stream, on_disk):
            produced = len(stream.read(1 << 20))
            return produced if produced < 1 << 20 else produced * self.path.stat().st_size // on_disk.tell()

    def check_expansion(self, produced: int, stored: int) -> None:
        if expands_too_much(produced, stored):
            cause = f"expands more than the limit of {MAX_DECOMPRESSION_RATIO} times"
            raise InputError(self.name, f"{cause}; if you trust it, decompress it first")

    def check_could_hold(self, count: int, things: str, line: int) -> None:
        """Refuse a header that declares more `things`, of two bytes each, than the file has room for."""
        stored = self.path.stat().st_size
        if expands_too_much(2 * count, stored) if self.layers else 2 * count > stored:
            raise InputError(self.name, f"declares {count:,} {things}, more than the file could hold", line)

    @contextmanager
    def _open(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        """The content, and the file on disk beneath it."""
        try:
            with ExitStack() as stack:
                stream = on_disk = stack.enter_context(self.path.open("rb"))
                for layer in self.layers:
                    stream = stack.enter_context(layer(stream, stack))
                yield stream, on_disk
        except STREAM_ERRORS as error:
            if not self.layers and isinstance(error, OSError):
                raise unreadable(self.name, error) from None
            raise InputError(self.name, f"is damaged, cut short or encrypted: {error}") from None

    def _inside(self, compression: str, layer: Layer, member: str = "") -> "InputFile":
        if len(self.layers) == MAX_NESTED_COMPRESSION:
            raise InputError(self.name, f"is packed more than the limit of {MAX_NESTED_COMPRESSION} times")
        name = f"{self.name}/{member}" if member else self.name
        return replace(
            self, name=name, compression=(*self.compression, compression), layers=(*self.layers, layer)
        )

    def unpacked(self) -> list["InputFile"]:
        """The content beneath all compression: one file, or the members of an archive that hold data."""
        for compression, (signature, layer) in COMPRESSIONS.items():
            if re.match(signature, self.head):
                return self._inside(compression, layer).unpacked()
        open_member: Callable[..., Any]
        if self.head.startswith((b"PK\3\4", b"PK\5\6")):
            archive, listing, open_member = "zip", self._zip_members(), _open_zip_member
        elif self.head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in self.head[:257]:
            archive, listing, open_member = "tar", list(self._tar_members()), _open_tar_member
        else:
            return [self]
        names = sorted({name for name in listing if holds_data(PurePosixPath(name))}, key=natural_order)
        if not names:
            raise InputError(self.name, "the archive holds no data files")
        members = (self._inside(archive, partial(open_member, name), name) for name in names)
        return [file for member in members for file in member.unpacked()]

    def _zip_members(self) -> list[str]:
        with self._open() as (stream, _), zipfile.ZipFile(stream) as archive:
            members = [member for member in archive.infolist() if not member.filename.endswith("/")]
        if any(member.filename in ("[Content_Types].xml", "content.xml") for member in members):
            raise InputError(self.name, "is a spreadsheet or another office document: save the sheet as CSV")
        self.check_expansion(sum(member.file_size for member in members), self.path.stat().st_size)
        return [member.filename for member in members]

    def _tar_members(self) -> Iterator[str]:
        with self._open() as (stream, _), tarfile.open(fileobj=stream, mode="r|") as archive:
            for member in archive:
                self.check_expansion(member.offset_data + member.size, self.path.stat().st_size)
                if member.isfile():
                    yield member.name


def open_files(paths: list[Path]) -> list[InputFile]:
    return [file for path in paths for file in InputFile(path, str(path)).unpacked()]


def _open_zip_member(name: str, stream: IO[bytes], stack: ExitStack) -> IO[bytes]:
    return stack.enter_context(zipfile.ZipFile(stream)).open(name)


def _open_tar_member(name: str, stream: IO[bytes], stack: ExitStack) -> IO[bytes] | None:
    archive = stack.enter_context(tarfile.open(fileobj=stream, mode="r|"))  # noqa: SIM115
    return archive.extractfile(next(member for member in archive if member.isfile() and member.name == name))
