"""`Part`: one step's tables for some partitions. A job saves parts as it goes, and joins them at its end."""

import hashlib
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from ..core.addresses import Address
from ..core.arrays import arrow, numbers_of, text_array, whole
from ..core.columns import Columns, from_arrow, to_arrow
from ..core.many import starts_of
from ..core.messages import warn
from ..core.paths import Location
from .checksums import checksum_of_file
from .files import writing

PARTS = ".harary-parts"


@dataclass(frozen=True, eq=False)
class Part:
    fingerprints: list[str]  # of each partition's rows and the step's settings; empty if it has no result
    tables: dict[str, Columns]
    starts: dict[str, np.ndarray]  # of each partition's rows in each table, and then their end
    verified: str = ""  # the method by which all were checked

    def in_arrow(self) -> "Part":
        return replace(self, tables={name: from_arrow(to_arrow(each)) for name, each in self.tables.items()})

    def rows(self, table: str, first: int, stop: int) -> Columns:
        """Those of a range of its partitions."""
        span = slice(int(self.starts[table][first]), int(self.starts[table][stop]))
        return {name: column[span] for name, column in self.tables[table].items()}


def stacked(places: Sequence[tuple[Part, int]]) -> Part:
    """The partitions at `places` in turn, without a copy. A column that some lack is null in their rows."""
    runs: list[tuple[Part, int, int]] = []
    for part, index in places:
        if runs and runs[-1][0] is part and runs[-1][2] == index:
            runs[-1] = part, runs[-1][1], index + 1
        else:
            runs.append((part, index, index + 1))
    tables, starts = {}, {}
    for name in dict.fromkeys(name for part, _, _ in runs for name in part.tables):
        pieces = [to_arrow(part.rows(name, first, stop)) for part, first, stop in runs if name in part.tables]
        tables[name] = from_arrow(pa.concat_tables(pieces, promote_options="permissive"))
        counts = [
            np.diff(part.starts[name][first : stop + 1])
            if name in part.tables
            else np.zeros(stop - first, int)
            for part, first, stop in runs
        ]
        starts[name] = starts_of(np.concatenate(counts))
    methods = [part.verified for part, _, _ in runs]
    fingerprints = [part.fingerprints[index] for part, index in places]
    return Part(fingerprints, tables, starts, methods[0] if methods and all(methods) else "")


class PartStore:
    """The parts of an unfinished job, in its folder. A file is named for its checksum."""

    def __init__(self, folder: Location) -> None:
        self._path = folder / PARTS

    def load(self) -> list[Part]:
        parts = []
        files: list[Location] = list(self._path.glob("*.arrow"))
        for file in sorted(files, key=str):
            with writing(file), tempfile.NamedTemporaryFile() as copy:
                local = Path(copy.name) if isinstance(file, Address) else file
                if isinstance(file, Address):
                    file.download(local)
                if _name_for(local) == file.name:
                    parts += _read(local)
                else:
                    warn(f"{file} is damaged, so its partitions are computed again.")
        return parts

    def save(self, parts: Sequence[Part]) -> list[Part]:
        """The same parts, mapped from a file, so that they take no memory of their own."""
        with writing(self._path):
            self._path.mkdir(exist_ok=True)
            scratch = self._path if isinstance(self._path, Path) else None
            with tempfile.TemporaryDirectory(dir=scratch) as folder:
                _write(parts, draft := Path(folder, "draft"))
                file, saved = self._path / _name_for(draft), _read(draft)
                file.upload(draft) if isinstance(file, Address) else draft.replace(file)
        return saved

    def remove(self) -> None:
        if isinstance(self._path, Path):
            return shutil.rmtree(self._path, ignore_errors=True)
        with suppress(OSError):  # the next job does it
            for file in self._path.files():
                file.unlink()
        return None


def _name_for(file: Path) -> str:
    return f"{hashlib.sha256(checksum_of_file(file).encode()).hexdigest()[:32]}.arrow"


def _write(parts: Sequence[Part], file: Path) -> None:
    """For each part, Arrow streams: its index, and then each of the tables that this names."""
    with pa.OSFile(bytes(file), "wb") as sink:
        for part in parts:
            counts = {name: arrow(np.diff(part.starts[name])) for name in part.tables}
            index = pa.Table.from_arrays([text_array(part.fingerprints), *counts.values()], ["", *counts])
            index = index.replace_schema_metadata({"verified": part.verified})
            for table in (index, *map(to_arrow, part.tables.values())):
                with pa.ipc.new_stream(sink, table.schema) as writer:
                    writer.write_table(table)


def _read(file: Path) -> list[Part]:
    parts = []
    with pa.memory_map(bytes(file)) as source:
        while source.tell() < source.size():
            index = pa.ipc.open_stream(source).read_all()
            starts = {name: starts_of(numbers_of(whole(index[name]))) for name in index.column_names[1:]}
            tables = {name: from_arrow(pa.ipc.open_stream(source).read_all()) for name in starts}
            parts.append(
                Part(index[0].to_pylist(), tables, starts, index.schema.metadata[b"verified"].decode())
            )
    return parts
