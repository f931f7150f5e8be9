"""Compression and archives. They are recognised by the first bytes, never by the name."""

import bz2
import gzip
import lzma
import re
import sys
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import PurePosixPath
from typing import Any

from ...core.errors import InputError
from ..limits import MAX_NESTED_COMPRESSION, MAX_TAR_HEADER_BYTES
from .files import holds_data
from .streams import InputFile
from .tables import check_member


def _open_zstd(stream: Any) -> Any:
    return import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd").open(stream)


COMPRESSIONS: dict[str, tuple[bytes, Callable[[Any], Any]]] = {
    "gzip": (rb"\x1f\x8b", gzip.open),
    "bz2": (rb"BZh[1-9](1AY&SY|\x17rE8P\x90)", bz2.open),
    "xz": (rb"\xfd7zXZ\0", lzma.open),
    "zstd": (rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18", _open_zstd),
}
Members = Iterator[tuple[str, Callable[[], Any]]]  # the name of each, and how to open it


def unpacked(file: InputFile) -> Iterator[InputFile]:
    """The content beneath all compression: one file, or the members of an archive that hold data.

    They come in the archive's order, so reading each before asking for the next takes one pass.
    """
    packing = next((name for name, (start, _) in COMPRESSIONS.items() if re.match(start, file.head)), None)
    if packing:
        decompress = COMPRESSIONS[packing][1]
        members: Members = iter([("", lambda: decompress(file.forwards()))])
    elif file.head.startswith((b"PK\3\4", b"PK\5\6")):
        zipped = list(_zip_members(file))
        if zipped and all(name.endswith(".npy") for name, _ in zipped):  # NumPy's .npz, which is one input
            yield file
            return
        packing, members = "zip", iter(zipped)
    elif file.head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in file.head[:257]:
        packing, members = "tar", _tar_members(file)
    else:
        yield file.contents()
        return
    if len(file.compression) == MAX_NESTED_COMPRESSION:
        raise InputError(file.name, f"is packed more than the limit of {MAX_NESTED_COMPRESSION} times")
    name = None
    for member, open_member in members:
        check_member(file.name, PurePosixPath(member))
        if holds_data(PurePosixPath(member)):
            name = f"{file.name}/{member}" if member else file.name
            yield from unpacked(InputFile(name, open_member, file.stored, *file.compression, packing))
    if name is None:
        raise InputError(file.name, "the archive holds no data files")


def _zip_members(file: InputFile) -> Members:
    with file.explaining():
        archive = zipfile.ZipFile(file.anywhere())
    members = [member for member in archive.infolist() if not member.filename.endswith("/")]
    if any(member.filename in ("[Content_Types].xml", "content.xml") for member in members):
        raise InputError(
            file.name, "is a spreadsheet (XLSX or ODS) or another office document: save the sheet as CSV"
        )
    file.check_expansion(sum(member.file_size for member in members), file.stored.size)
    for member in members:
        yield member.filename, partial(archive.open, member)


def _tar_members(file: InputFile) -> Members:
    class Member(tarfile.TarInfo):
        def _proc_member(self, archive: tarfile.TarFile) -> Any:  # tarfile's hook for subclasses
            if self.type in b"LKxgX" and self.size > MAX_TAR_HEADER_BYTES:
                raise InputError(
                    file.name,
                    f"has a header that is longer than the limit of {MAX_TAR_HEADER_BYTES >> 10} KiB",
                )
            return super()._proc_member(archive)  # type: ignore[misc]

    with file.explaining(), tarfile.open(fileobj=file.forwards(), mode="r:", tarinfo=Member) as archive:
        for member in archive:
            file.check_expansion(member.offset_data + member.size, file.stored.size)
            if member.isfile():
                yield member.name, partial(archive.extractfile, member)
