"""Writes Parquet on all cores.

pyarrow encodes a file on one thread, which for a large graph takes longer than reading and balancing it. So
each row group is encoded as a file of its own, in parallel, and the groups are joined under one footer.
"""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from .footer import move_row_group

ROW_GROUP = 2**20
MAX_THREADS = 16

_MAGIC = 4  # bytes of "PAR1", with which a file starts and ends
_MARK = {b"written_by": b"harary"}


def write_parquet(table: pa.Table, path: Path) -> None:
    table = table.replace_schema_metadata(_MARK)
    footer = None
    with path.open("wb") as file:
        file.write(b"PAR1")
        for ordinal, encoded in enumerate(_encoded_groups(table)):
            footer_start = (
                len(encoded) - _MAGIC - 4 - int.from_bytes(encoded[-_MAGIC - 4 : -_MAGIC], "little")
            )
            moved = move_row_group(bytes(encoded[footer_start : -_MAGIC - 4]), file.tell() - _MAGIC, ordinal)
            part = pq.read_metadata(pa.BufferReader(moved + len(moved).to_bytes(4, "little") + b"PAR1"))
            if footer is None:
                footer = part
            else:
                footer.append_row_groups(part)
            file.write(encoded[_MAGIC:footer_start])
        assert footer is not None
        ending = pa.BufferOutputStream()
        footer.write_metadata_file(ending)
        file.write(ending.getvalue()[_MAGIC:])


def written_by_harary(path: Path) -> bool:
    """Whether `path` is a Parquet file from `write_parquet`."""
    try:
        with path.open("rb") as file:
            return _MARK.items() <= (pq.read_metadata(file).metadata or {}).items()
    except (OSError, pa.ArrowException):
        return False


def _encoded_groups(table: pa.Table) -> Iterator[memoryview]:
    """Each row group as a whole file, in order, with only a few waiting in memory."""
    threads = min(pa.cpu_count(), MAX_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        waiting: deque[Future[memoryview]] = deque()
        for start in range(0, max(table.num_rows, 1), ROW_GROUP):
            waiting.append(pool.submit(_encode, table.slice(start, ROW_GROUP)))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def _encode(group: pa.Table) -> memoryview:
    # Ids seldom repeat enough within a group to repay a dictionary; shares and signs do.
    repeating = [
        name for name in group.column_names if name not in ("node", "source", "target", "mate", "tree")
    ]
    sink = pa.BufferOutputStream()
    pq.write_table(group, sink, row_group_size=ROW_GROUP, use_dictionary=repeating, write_page_index=False)
    return memoryview(sink.getvalue())
