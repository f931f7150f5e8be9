"""`StepResult`: what one step gave for some graphs. With partitions, a job saves these as it goes."""

import hashlib
import shutil
import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.device import Device

from ..core.addresses import Address
from ..core.analysis import Findings
from ..core.arrays import arrow, numbers_of, text_array, whole
from ..core.columns import (
    Columns,
    concatenated,
    deferred,
    from_arrow,
    is_deferred,
    row_count,
    schema_of,
    sliced,
    to_arrow,
)
from ..core.many import starts_of
from ..core.messages import warn
from ..core.paths import Location
from .checksums import checksum_of_file
from .files import local_copy, writing

SAVED_STEPS = ".harary-parts"
FIGURES = "overview"  # a step's table with one row for each graph
ROWS_AT_ONCE = 2**21  # of a table that is being saved


@dataclass(frozen=True, eq=False)
class StepResult:
    """The tables of one step for some graphs, one after another, and all else that running it gave."""

    fingerprints: list[str]  # of each graph's rows and the step's settings; empty if it has no result here
    tables: dict[str, Columns]
    starts: dict[str, np.ndarray]  # of each graph's rows in each table, and then their end
    verified: dict[str, Any] = field(default_factory=dict)  # the check that all graphs passed
    findings: Findings | None = None  # of a single graph: its headline, summary and exit code
    timings: dict[str, float] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    error: str = ""  # why these graphs have no tables

    def to(self, device: Device) -> "StepResult":
        """This result with its columns in Arrow, which is how it travels and is saved."""
        moved = {
            name: from_arrow(to_arrow(each)) for name, each in self.tables.items() if not is_deferred(each)
        }
        return replace(self, tables=self.tables | moved)

    def rows(self, table: str, first: int, stop: int) -> Columns:
        """The rows of a table that belong to a range of its graphs."""
        span = slice(int(self.starts[table][first]), int(self.starts[table][stop]))
        return {name: column[span] for name, column in self.tables[table].items()}


def stacked(places: Sequence[tuple[StepResult, int]]) -> StepResult:
    """The graphs at `places` in turn, without a copy. A column that some lack is null in their rows."""
    runs: list[tuple[StepResult, int, int]] = []
    for result, index in places:
        if runs and runs[-1][0] is result and runs[-1][2] == index:
            runs[-1] = result, runs[-1][1], index + 1
        else:
            runs.append((result, index, index + 1))
    if len(runs) == 1 and len(places) == len(runs[0][0].fingerprints):
        return runs[0][0]
    tables, starts = {}, {}
    for name in dict.fromkeys(name for result, _, _ in runs for name in result.tables):
        tables[name] = concatenated(
            [result.rows(name, first, stop) for result, first, stop in runs if name in result.tables]
        )
        counts = [
            np.diff(result.starts[name][first : stop + 1])
            if name in result.tables
            else np.zeros(stop - first, int)
            for result, first, stop in runs
        ]
        starts[name] = starts_of(np.concatenate(counts))
    checks = [result.verified for result, _, _ in runs]
    fingerprints = [result.fingerprints[index] for result, index in places]
    return StepResult(fingerprints, tables, starts, checks[0] if checks and all(checks) else {})


def combined(results: Sequence[StepResult]) -> StepResult:
    """The results of single graphs as one, in few arrays."""
    if len(results) == 1:
        return results[0]
    together, timings = stacked([(result, 0) for result in results]), Counter[str]()
    for result in results:
        timings.update(result.timings)
    tables = {name: from_arrow(to_arrow(each).combine_chunks()) for name, each in together.tables.items()}
    warnings = [message for result in results for message in result.warnings]
    return replace(together, tables=tables, timings=dict(timings), warnings=warnings)


class SavedSteps:
    """The results of an unfinished job, in its folder. A file is named for its checksum."""

    def __init__(self, folder: Location) -> None:
        self._path = (folder / SAVED_STEPS).absolute()

    def load(self) -> list[StepResult]:
        results = list[StepResult]()
        files: list[Location] = list(self._path.glob("*.arrow"))
        for file in sorted(files, key=str):
            with writing(file), local_copy(file) as local:
                if _name_for(local) == file.name:
                    results += (_left_in(file, *each) for each in enumerate(_read(local)))
                else:
                    warn(f"{file} is damaged, so its partitions are computed again.")
        return results

    def save(self, result: StepResult) -> StepResult:
        """Save `result`. The one that is returned leaves its long tables in the file."""
        with writing(self._path):
            self._path.mkdir(exist_ok=True)
            scratch = self._path if isinstance(self._path, Path) else None
            with tempfile.TemporaryDirectory(dir=scratch) as folder:
                _write(result, draft := Path(folder, "draft"))
                file = self._path / _name_for(draft)
                file.upload(draft) if isinstance(file, Address) else draft.replace(file)
        return _left_in(file, 0, result)

    def remove(self) -> None:
        if isinstance(self._path, Path):
            return shutil.rmtree(self._path, ignore_errors=True)
        with suppress(OSError):  # the next job does it
            self._path.remove_folder()
        return None


@dataclass(frozen=True)
class _SavedTable:
    """The `Reader` of one table of the result at `position` in a saved file."""

    file: Location
    position: int
    name: str

    def __call__(self) -> pa.Table:
        with local_copy(self.file) as local:
            return to_arrow(_read(local)[self.position].tables[self.name])


def _left_in(file: Location, position: int, result: StepResult) -> StepResult:
    left = {
        name: from_arrow(to_arrow(each))
        if name == FIGURES
        else deferred(schema_of(each), [(_SavedTable(file, position, name), row_count(each))])
        for name, each in result.tables.items()
    }
    return replace(result, tables=left)


def _name_for(file: Path) -> str:
    return f"{hashlib.sha256(checksum_of_file(file).encode()).hexdigest()[:32]}.arrow"


def _write(result: StepResult, file: Path) -> None:
    """A result is Arrow streams: an index, then each table that it names. A file may hold several."""
    counts = {name: arrow(np.diff(result.starts[name])) for name in result.tables}
    index = pa.Table.from_arrays([text_array(result.fingerprints), *counts.values()], ["", *counts])
    index = index.replace_schema_metadata({"verified": result.verified.get("method", "")})
    with pa.OSFile(bytes(file), "wb") as sink:
        for tables in (
            [index],
            *(map(to_arrow, sliced(each, ROWS_AT_ONCE)) for each in result.tables.values()),
        ):
            first = next(tables := iter(tables))
            with pa.ipc.new_stream(sink, first.schema) as writer:
                for table in chain([first], tables):
                    writer.write_table(table)


def _read(file: Path) -> list[StepResult]:
    results = []
    with pa.memory_map(bytes(file)) as source:
        while source.tell() < source.size():
            index = pa.ipc.open_stream(source).read_all()
            starts = {name: starts_of(numbers_of(whole(index[name]))) for name in index.column_names[1:]}
            tables = {name: from_arrow(pa.ipc.open_stream(source).read_all()) for name in starts}
            method = index.schema.metadata[b"verified"].decode()
            results.append(
                StepResult(index[0].to_pylist(), tables, starts, {"method": method} if method else {})
            )
    return results
