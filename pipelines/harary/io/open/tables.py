"""Tables whose folder also holds the files of deleted rows: Delta's are read, and others are refused by name.

`deltalake` reads the log. The files that it names are then read like any Parquet, since its own scan keeps
no order of rows and knows none of the limits.
"""

import io
import json
import re
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache, partial
from itertools import compress
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import unquote

import pyarrow as pa

from ...core.clients import as_os_error
from ...core.errors import InputError
from ...core.paths import Location, files_below, version_of
from .streams import InputFile, StoredFile

LOG = "_delta_log"
LOOKUPS_AT_ONCE = 8  # on a store, each folder takes a few requests
_ICEBERG_METADATA = re.compile(r"(v\d+|\d+-.*)(\.gz)?\.metadata\.json(\.gz)?")
_TABLE_FILES = re.compile(r"(?s).*\.(parquet|orc|avro|metadata\.json(\.gz)?)")


class Entry(NamedTuple):
    """What a Delta table's log says of one of its files."""

    names: dict[str, str]  # of the columns, by their names in the file. Empty if these are the same
    partition: dict[str, pa.Scalar]
    kept: pa.Array | None  # false for each deleted row


Entries = dict[Location, Entry]  # by resolved path


class Tables:
    """The Delta tables that hold any of `paths`, as they are now."""

    def __init__(self, paths: Iterable[Location]) -> None:
        parents = {folder.resolve() for folder in {path.parent for path in paths}}
        folders = sorted(parents.union(*map(_folders_above, parents)), key=str)
        with ThreadPoolExecutor(LOOKUPS_AT_ONCE) as pool:
            self.roots = set(compress(folders, pool.map(_is_table, folders)))
        self.entries = Entries()
        for root in self.roots:
            commits: list[Location] = list((root / LOG).glob("*.json"))
            latest = max(commits, key=str, default=root / LOG)
            self.entries |= _read_log(root, (latest.name, *version_of(latest)))
        self._present = set(self.entries).union(*map(_folders_above, self.entries))

    def leaves_out(self, path: Location) -> bool:
        """Whether the file or folder `path` is in a table, and has none of its present rows."""
        if not self.roots or (found := path.resolve()) in self._present:
            return False
        return not self.roots.isdisjoint(_folders_above(found))


def may_be_in_table(file: Location) -> bool:
    return bool(_TABLE_FILES.fullmatch(file.name))


def _is_table(folder: Location) -> bool:
    """Whether `folder` is a Delta table. It refuses a table of another kind."""
    with suppress(PermissionError):  # a key may be good for only a part of a bucket
        if (folder / LOG).is_dir():
            return True
        if any(_ICEBERG_METADATA.fullmatch(file.name) for file in (folder / "metadata").glob("*.json*")):
            raise _unread(folder, "an Iceberg", "PyIceberg's `table.scan().to_arrow()`")
        if (folder / ".hoodie").is_dir():
            raise _unread(folder, "a Hudi", "Spark")
    return False


def check_member(archive: str, member: PurePosixPath) -> None:
    """Refuse an archive that holds a table."""
    if {LOG, ".hoodie"} & set(member.parts) or _ICEBERG_METADATA.fullmatch(member.name):
        raise InputError(
            archive, "holds a Delta, Iceberg or Hudi table, deleted rows included: unpack it first"
        )


def _unread(folder: Location, kind: str, tool: str) -> InputError:
    cause = f"is {kind} table, whose files also hold deleted rows. Read it with {tool}"
    return InputError(folder, f"{cause}, and give that table to Harary or save it as Parquet elsewhere")


def _folders_above(file: Location) -> Iterable[Location]:
    for _ in file.parts[1:]:
        yield (file := file.parent)


@lru_cache(8)  # each input of a batch may be a part of the same table
def _read_log(root: Location, latest_commit: object) -> Entries:
    try:
        with as_os_error():
            from deltalake import DeltaTable

            if isinstance(root, Path):
                table = DeltaTable(root.as_uri())
            else:
                table = DeltaTable(str(root), storage_options={"allow_http": "true"})
            actions, vectors = pa.table(table.get_add_actions()), pa.table(table.deletion_vectors())
    except OSError as error:
        raise InputError(root, f"is a Delta table that cannot be read: {error.strerror}") from None
    stored_as = "delta.columnMapping.physicalName"
    names = {
        each.metadata[stored_as]: each.name for each in table.schema().fields if stored_as in each.metadata
    }
    kept = {
        unquote(uri.as_py()).rpartition("/")[2]: mask.values
        for uri, mask in zip(*vectors.columns, strict=True)
    }
    entries, present = Entries(), set(files_below(root))
    for row, path in enumerate(actions["path"].to_pylist() if len(actions) else ()):
        if (file := root / unquote(path)) not in present:
            raise InputError(root, f"is a Delta table whose folder lacks the file {unquote(path)}")
        partition = dict(actions["partition"][row]) if "partition" in actions.column_names else {}
        entries[file] = Entry(names, partition, kept.get(file.name))
    return entries


class DeltaFile(StoredFile):
    """A file of a Delta table. Its checksum also covers what the log says of it."""

    def __init__(self, path: Location, hasher: Executor, entry: Entry) -> None:
        super().__init__(path, hasher)
        self._entry = entry
        self._digest.update(json.dumps([entry.names, entry.partition], default=str).encode())
        self._digest.update(b"" if entry.kept is None else entry.kept.to_numpy(zero_copy_only=False))

    def _opener(self) -> Callable[..., StoredFile]:
        return partial(DeltaFile, self.path, entry=self._entry)

    def contents(self) -> InputFile:
        """Its present rows under the table's names, with each partition column that no folder gives."""
        names, partition, kept = self._entry
        folders = {unquote(part.partition("=")[0]) for part in self.path.parts if "=" in part}
        added = {name: value for name, value in partition.items() if name not in folders}
        if not names and not added and kept is None:
            return self
        with self.explaining():
            rewritten = self._rewrite(added)
        return InputFile(self.name, lambda: io.BytesIO(rewritten), self, "delta")

    def _rewrite(self, added: dict[str, pa.Scalar]) -> Any:
        from pyarrow import parquet

        metadata, (names, _, kept) = parquet.read_metadata(self.anywhere()), self._entry
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        cells = metadata.num_rows * metadata.num_columns
        self.check_expansion(max(cells, sum(group.total_byte_size for group in groups)), self.size)
        rows = parquet.ParquetFile(
            self.anywhere(),
            metadata=metadata,
            read_dictionary=range(metadata.num_columns),  # so that a repeated text takes its room once
            coerce_int96_timestamp_unit="us",
            page_checksum_verification=True,
        ).read()
        if names:
            rows = pa.table(
                {name: rows[stored] for stored, name in names.items() if stored in rows.column_names}
            )
        if kept is not None:  # it may end at the last deleted row
            rows = rows.filter(pa.chunked_array([kept, pa.repeat(True, len(rows) - len(kept))]))
        for name in [name for name in added if name not in rows.column_names]:
            rows = rows.append_column(name, pa.repeat(added[name], len(rows)))
        parquet.write_table(rows, sink := io.BytesIO(), compression="none")
        return sink.getvalue()
