"""Opens a complete output folder."""

import json
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from html import escape
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from ..core.columns import Columns, from_arrow, row_count, to_arrow
from ..core.errors import InputError
from ..core.options.output import FIGURE_FORMATS
from ..core.paths import Given, Location, location
from .checksums import MOVING, checksum_of_open, seal_of

FORMAT_VERSION = 1
SUMMARY = "summary.json"
OVERVIEW = "overview.parquet"
SHARED = ("nodes", "edges")  # the tables to which every analysis of one graph adds columns
EXTRAS = ("report", "csv", "graphml", *FIGURE_FORMATS)

# The keys that Harary relies on. A dot leads into a mapping, and a star stands for each of its keys.
_KEYS = """versions.harary device config.analyses input.checksum identity timings tables.*.rows tables.*.bytes
    analyses.*.settings analyses.*.fingerprint analyses.*.headline analyses.*.tables"""
_KEYS_OF_A_GRAPH = """tables.nodes tables.edges config.input.attributes input.path input.detected input.counts
    input.warnings graph.nodes graph.edges graph.negative_edges graph.components analyses.*.columns.nodes
    analyses.*.columns.edges"""


class SavedResult:
    """The results in an output folder. Each table is an attribute, such as `nodes`, read at its first use.

    A table is checked before it is read. One that is damaged, or was replaced since, raises `InputError`.
    """

    def __init__(self, path: Location, summary: dict[str, Any]) -> None:
        self.path, self.summary = path, summary
        self._tables: dict[str, pa.Table] = {}
        self._checked: set[tuple[str, int, int]] = set()  # name, inode and time of change
        self._copies: dict[str, IO[bytes]] = {}  # of tables on a store

    @property
    def table_names(self) -> list[str]:
        """Its Parquet files, less their suffix."""
        return list(self.summary["tables"])

    @property
    def headline(self) -> str:
        """The answer of each analysis, a line apiece."""
        return "\n".join(record["headline"] for record in self.summary["analyses"].values())

    @property
    def failure(self) -> str | None:
        """If some partitions failed, how many, and why the first few did."""
        held = self.summary.get("partitions", {})
        heading = f"{held.get('failed', 0):,} of {held.get('count', 0):,} partitions failed:"
        return "\n  ".join([heading, *held["errors"]]) if held.get("failed") else None

    def table(self, name: str, columns: list[str] | None = None) -> pa.Table:
        """The table `name`, or some of its columns."""
        with self._opened(name) as parquet:
            return parquet.read(columns)

    def columns(self, name: str) -> Columns:
        return from_arrow(getattr(self, name))

    def schema(self, name: str) -> pa.Schema:
        """The columns of the table `name`, with their descriptions."""
        with self._opened(name) as parquet:
            return parquet.schema_arrow

    def batches(
        self, name: str, columns: list[str] | None = None, rows: int = 1 << 20
    ) -> Iterator[pa.RecordBatch]:
        """The table `name`, or some of its columns, at most `rows` at a time."""
        with self._opened(name) as parquet:
            for group in range(parquet.num_row_groups):  # reading all at once would buffer the whole file
                yield from parquet.iter_batches(rows, [group], columns)

    def check(self, name: str) -> None:
        """Raise `InputError` unless the table `name` is the one that the summary describes."""
        with self._opened(name):
            pass

    @contextmanager
    def _opened(self, name: str) -> Iterator[pq.ParquetFile]:
        file = self.path / f"{name}.parquet"
        try:
            with pa.OSFile(os.fsencode(self._local(file))) as stream:
                self._check_open(name, stream.fileno())
                with pq.ParquetFile(stream) as parquet:
                    yield parquet
        except (OSError, pa.ArrowException) as error:
            raise InputError(file, f"this table is missing or damaged ({error})") from None

    def _local(self, file: Location) -> Path:
        if isinstance(file, Path):
            return file
        if file.name not in self._copies:
            copy = tempfile.NamedTemporaryFile()  # noqa: SIM115
            moving = [file.parent / each["from"] / file.name for each in [self.summary.get(MOVING)] if each]
            for place in [*moving, file]:  # a file that is not found then fails its check
                with suppress(FileNotFoundError):
                    place.download(Path(copy.name))
                    break
            self._copies[file.name] = copy
        return Path(self._copies[file.name].name)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_copies": {}}

    def _check_open(self, name: str, descriptor: int) -> None:
        found, entry = os.fstat(descriptor), self.summary["tables"].get(name, {})
        if (state := (name, found.st_ino, found.st_ctime_ns)) in self._checked:
            return
        is_intact = found.st_size == entry.get("bytes")
        if is_intact and "checksum" in entry:
            is_intact = checksum_of_open(descriptor) == entry["checksum"]
        if not (is_intact and "checksum" in entry):  # release 0.1 stored none
            if load(self.path).summary["timings"] != self.summary["timings"]:
                raise InputError(self.path, "was written again after it was loaded. Load it again")
            if not is_intact:
                cause = "this table is damaged, or was changed. Run its job again with --overwrite"
                raise InputError(self.path / f"{name}.parquet", cause)
        self._checked.add(state)

    def __getattr__(self, name: str) -> pa.Table:
        if name not in self.__dict__.get("summary", {}).get("tables", ()):
            raise AttributeError(f"this result has no table or attribute {name!r}")
        if name not in self._tables:
            self._tables[name] = self.table(name)
        return self._tables[name]

    def describe(self, analyses: Iterable[str]) -> str:
        """The answers of some analyses, and where the files are."""
        lines = [self.summary["analyses"][name]["headline"] for name in analyses]
        extras = [name for names in self.summary.get("extras", {}).values() for name in names]
        files = [*(f"{name}.parquet" for name in self.table_names), *extras, SUMMARY]
        return "\n".join([*lines, f"Results in {self.path}: {', '.join(files)}"])

    def __repr__(self) -> str:
        return self.describe(self.summary["analyses"])

    def _repr_html_(self) -> str:
        return "".join(f"<p>{escape(line)}</p>" for line in repr(self).splitlines())


class UnsavedResult(SavedResult):
    """A job's results in memory. Columns stay on their device until a table is asked for."""

    def __init__(self, summary: dict[str, Any], tables: dict[str, Columns]) -> None:
        entries = {name: {"rows": row_count(columns)} for name, columns in tables.items()}
        super().__init__(Path("the result"), summary | {"tables": entries})
        self._columns = tables

    def columns(self, name: str) -> Columns:
        return self._columns[name]

    def table(self, name: str, columns: list[str] | None = None) -> pa.Table:
        held = self._columns[name]
        return to_arrow(held if columns is None else {each: held[each] for each in columns})

    def schema(self, name: str) -> pa.Schema:
        return to_arrow({key: column[:0] for key, column in self._columns[name].items()}).schema

    def batches(
        self, name: str, columns: list[str] | None = None, rows: int = 1 << 20
    ) -> Iterator[pa.RecordBatch]:
        return iter(self.table(name, columns).to_batches(rows))


def load(folder: Given) -> SavedResult:
    """Open the results that Harary wrote to `folder`, which may be an address such as `s3://bucket/out`."""
    path = location(folder)
    try:
        if not path.is_dir():
            raise InputError(path, "no such folder")
        if not (path / SUMMARY).exists():
            raise InputError(path, f"there is no {SUMMARY}, so no job has finished here")
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from None
    return SavedResult(path, read_summary(path / SUMMARY))


def read_summary(file: Location) -> dict[str, Any]:
    """The contents of a `summary.json` of a format that this release knows."""
    try:
        summary = json.loads(file.read_bytes())
    except OSError as error:
        raise InputError(file, error.strerror or str(error)) from None
    except (ValueError, RecursionError) as error:
        raise InputError(file, "this is not valid JSON", getattr(error, "lineno", None)) from None
    version = summary.get("format_version") if isinstance(summary, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(
            file, f"format version {version} needs a newer Harary; this one reads {FORMAT_VERSION}"
        )
    if not isinstance(version, int) or not all(
        isinstance(summary.get(key), dict) for key in ("tables", "analyses")
    ):
        raise InputError(file, "this is not a summary that Harary wrote")
    if not all(name.isidentifier() for name in summary["tables"]):
        raise InputError(file, "a table's name is not one that Harary writes")
    keys = _KEYS.split() + _KEYS_OF_A_GRAPH.split() * ("graph" in summary or "nodes" in summary["tables"])
    keys += summary["analyses"]
    for key in (key for key in keys if not _has(summary, key.split("."))):
        raise InputError(file, f"this summary is damaged: it lacks {key}")
    extras = summary.get("extras", {})
    if not isinstance(extras, dict) or not all(
        kind in EXTRAS and isinstance(extras[kind], list) for kind in extras
    ):
        raise InputError(file, "this summary is damaged: its extras are not those that Harary writes")
    owned = [table for record in summary["analyses"].values() for table in record["tables"]]
    if (
        summary.get("checksum", seal_of(summary)) != seal_of(summary)
        or not summary["analyses"]
        or set(owned) - summary["tables"].keys()
    ):
        raise InputError(file, "this summary is damaged, or was changed")
    return dict(summary)


def files_of(summary: dict[str, Any] | None) -> set[str]:
    """The files, beside the summary itself, that belong to a result."""
    if summary is None:
        return set()
    extras = [
        name for names in summary.get("extras", {}).values() for name in names if Path(name).name == name
    ]
    return {f"{name}.parquet" for name in summary["tables"]} | set(extras)


def _has(value: Any, keys: list[str]) -> bool:
    if not keys or not isinstance(value, dict):
        return not keys
    if keys[0] == "*":
        return all(_has(each, keys[1:]) for each in value.values())
    return keys[0] in value and _has(value[keys[0]], keys[1:])
