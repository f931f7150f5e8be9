"""`Memo`: what a job has learnt from files, kept in its folder so that the next need not read them again.

It is no part of the result. An entry is named by a hash of all that it depends on, so none can be stale.
"""

import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress

import pyarrow as pa

from ..core.paths import Location
from .files import local_copy, replacing

MEMO = ".harary-files"


class Memo:
    """Without a `folder` it keeps nothing. With `starts_again` it ignores what the folder has."""

    def __init__(self, folder: Location | None, starts_again: bool) -> None:
        self._file, self._stored, self._used = (
            folder and folder / MEMO,
            dict[str, bytes](),
            dict[str, bytes](),
        )
        if self._file and not starts_again:
            with (
                suppress(
                    OSError, EOFError, zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError
                ),
                local_copy(self._file) as copy,
                zipfile.ZipFile(copy) as archive,
            ):
                self._stored = {name: archive.read(name) for name in archive.namelist()}

    def __bool__(self) -> bool:
        return self._file is not None

    def __contains__(self, key: str) -> bool:
        return key in self._stored

    def __getitem__(self, key: str) -> list[pa.Table]:
        tables = []
        with pa.BufferReader(self._stored[key]) as source:
            while source.tell() < source.size():
                tables.append(pa.ipc.open_stream(source).read_all())
        return tables

    def __setitem__(self, key: str, tables: Sequence[pa.Table]) -> None:
        if self:
            sink = pa.BufferOutputStream()
            for table in tables:
                with pa.ipc.new_stream(sink, table.schema) as writer:
                    writer.write_table(table)
            self._used[key] = sink.getvalue().to_pybytes()

    def save(self) -> None:
        """Replace the folder's entries by those that this job has used, unless it has no new ones."""
        if self._file and self._used.keys() - self._stored.keys():
            with (
                replacing(self._file) as draft,
                zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
            ):
                for key, each in self._used.items():
                    archive.writestr(key, each)
