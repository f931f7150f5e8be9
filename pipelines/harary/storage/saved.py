"""Opens a complete output folder."""

import json
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from html import escape
from pathlib import Path
from threading import Lock
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from ..core.addresses import Address
from ..core.columns import Columns, deferred, from_arrow, loaded, row_count, schema_of, to_arrow
from ..core.errors import InputError
from ..core.options.output import FIGURE_FORMATS
from ..core.paths import Given, Location, location
from .checksums import MOVING, checksum_of_open, seal_of
from .tables import Entry, files_in

FORMAT_VERSION = 1
FORMAT_OF_PARTS = 2  # the same but for tables in parts, which a reader of the first would call damaged
SUMMARY = "summary.json"
OVERVIEW = "overview.parquet"
SHARED = ("nodes", "edges")  # the tables to which every analysis of one graph adds columns
READERS = 8  # threads, for the parts of a table
EXTRAS = ("report", "csv", "graphml", *FIGURE_FORMATS)

_DOWNLOADING = Lock()  # threads that read columns of one table share its copy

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
        self._copies: dict[str, IO[bytes]] = {}  # of whole tables on a store
        self._fetched: set[str] = set()  # files on a store that have passed their check

    @property
    def table_names(self) -> list[str]:
        """Its Parquet files or folders, less their suffix."""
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
        return pa.concat_tables(self._each(self._files(name), lambda parquet: parquet.read(columns)))

    def columns(self, name: str) -> Columns:
        return from_arrow(getattr(self, name))

    def _deferred(self, name: str, columns: list[str] | None) -> Columns:
        """Some columns of the table `name`, of which any process can read a slice. Call `check` first."""
        whole, files = self.schema(name), self._files(name)
        schema = pa.schema(list(map(whole.field, columns or whole.names)))
        groups: list[tuple[str, int | None, int]] = [
            (file, None, each["rows"]) for file, each in files.items()
        ]
        if "parts" not in self.summary["tables"][name]:
            ((file, _),), (metadata,) = files.items(), self._each(files, lambda parquet: parquet.metadata)
            groups = [(file, at, metadata.row_group(at).num_rows) for at in range(metadata.num_row_groups)]
        folder, names = self.path.absolute(), tuple(schema.names)
        return deferred(schema, [(_Rows(folder / file, group, names), rows) for file, group, rows in groups])

    def schema(self, name: str) -> pa.Schema:
        """The columns of the table `name`, with their descriptions."""
        with self._opened(*next(iter(self._files(name).items()))) as parquet:
            return parquet.schema_arrow

    def batches(
        self, name: str, columns: list[str] | None = None, rows: int = 1 << 20
    ) -> Iterator[pa.RecordBatch]:
        """The table `name`, or some of its columns, at most `rows` at a time."""
        for file, entry in self._files(name).items():
            with self._opened(file, entry) as parquet:
                for group in range(parquet.num_row_groups):  # reading all at once would buffer the whole file
                    yield from parquet.iter_batches(rows, [group], columns)

    def check(self, name: str) -> None:
        """Raise `InputError` unless the table `name` is the one that the summary describes."""
        files, table = self._files(name), self.path / f"{name}.parquet"
        self._each({file: files[file] for file in files.keys() - self._fetched}, lambda parquet: None)
        for part in table.glob("[!._]*") if table.name not in files else ():
            if f"{table.name}/{part.name}" not in files:
                raise InputError(part, "is no part of this table, and other programs would read it as one")

    def _files(self, name: str) -> dict[str, Entry]:
        return files_in(name, self.summary["tables"].get(name, {}))

    def _each(self, files: dict[str, Entry], read: Callable[[pq.ParquetFile], Any]) -> list[Any]:
        def read_one(file: str) -> Any:
            with self._opened(file, files[file]) as parquet:
                return read(parquet)

        with ThreadPoolExecutor(READERS) as pool:
            return list((pool.map if len(files) > 1 else map)(read_one, files))

    @contextmanager
    def _opened(self, file: str, entry: Entry) -> Iterator[pq.ParquetFile]:
        try:
            with ExitStack() as stack:
                stream = stack.enter_context(pa.OSFile(os.fsencode(self._local(file, stack))))
                self._check_open(file, entry, stream.fileno())
                yield stack.enter_context(pq.ParquetFile(stream))
        except (OSError, pa.ArrowException) as error:
            raise InputError(self.path / file, f"this table is missing or damaged ({error})") from None

    def _local(self, file: str, stack: ExitStack) -> Path:
        """The copy of a whole table is kept, and that of a part lasts as long as `stack`."""
        if isinstance(self.path, Path):
            return self.path / file
        if "/" in file:
            return Path(stack.enter_context(self._downloaded(self.path, file)).name)
        with _DOWNLOADING:
            if file not in self._copies:
                self._copies[file] = self._downloaded(self.path, file)
        return Path(self._copies[file].name)

    def _downloaded(self, store: Address, file: str) -> IO[bytes]:
        copy = tempfile.NamedTemporaryFile()  # noqa: SIM115
        moving = [store / each["from"] for each in [self.summary.get(MOVING)] if each]
        for folder in [*moving, store]:  # a file that is not found then fails its check
            with suppress(FileNotFoundError):
                (folder / file).download(Path(copy.name))
                break
        return copy

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_copies": {}}

    def _check_open(self, file: str, entry: Entry, descriptor: int) -> None:
        found = os.fstat(descriptor)
        if (state := (file, found.st_ino, found.st_ctime_ns)) in self._checked:
            return
        is_intact = found.st_size == entry.get("bytes")
        if is_intact and "checksum" in entry:
            is_intact = checksum_of_open(descriptor) == entry["checksum"]
        if not (is_intact and "checksum" in entry):  # release 0.1 stored none
            if load(self.path).summary["timings"] != self.summary["timings"]:
                raise InputError(self.path, "was written again after it was loaded. Load it again")
            if not is_intact:
                cause = "this table is damaged, or was changed. Run its job again with --overwrite"
                raise InputError(self.path / file, cause)
        self._checked.add(state)
        if not isinstance(self.path, Path):
            self._fetched.add(file)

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


@dataclass(frozen=True)
class _Rows:
    """The `Reader` of some columns of a stored file, or of one of its row groups."""

    file: Location
    group: int | None
    columns: tuple[str, ...]

    def __call__(self) -> pa.Table:
        with self.file.open("rb") as stream, pq.ParquetFile(stream) as parquet:
            groups = range(parquet.num_row_groups) if self.group is None else [self.group]
            return parquet.read_row_groups(groups, list(self.columns))


class UnsavedResult(SavedResult):
    """A job's results in memory. Columns stay on their device until a table is asked for."""

    def __init__(self, summary: dict[str, Any], tables: dict[str, Columns]) -> None:
        entries = {name: {"rows": row_count(columns)} for name, columns in tables.items()}
        super().__init__(Path("the result"), summary | {"tables": entries})
        self._columns = tables

    def columns(self, name: str) -> Columns:
        return next(loaded([self._columns[name]]))

    @property
    def unread(self) -> dict[str, Columns]:
        """All tables, some of whose columns may be deferred."""
        return self._columns

    def table(self, name: str, columns: list[str] | None = None) -> pa.Table:
        held = self._columns[name]
        return to_arrow(held if columns is None else {each: held[each] for each in columns})

    def schema(self, name: str) -> pa.Schema:
        return schema_of(self._columns[name])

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
    if isinstance(version, int) and version > FORMAT_OF_PARTS:
        raise InputError(
            file, f"format version {version} needs a newer Harary; this one reads {FORMAT_OF_PARTS}"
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
