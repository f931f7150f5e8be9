"""ORC, and Feather (Arrow's own files). Only the columns in use are read to their end."""

from itertools import islice

import pyarrow as pa

from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList
from ..objects.frames import read_table
from ..objects.matrices import read_table_matrix
from ..table.typed import text_bytes, typed_column
from .text.blocks import TextFile

ROWS_AT_ONCE = 4096
SHORTEST_CELL = 2  # bytes, as text


def read(text: TextFile, options: ReadOptions) -> EdgeList:
    from pyarrow import dataset

    file, is_orc = text.file, text.file.head.startswith(b"ORC") or options.format == "orc"
    kind, size = dataset.OrcFileFormat() if is_orc else dataset.IpcFileFormat(), 0

    def column_at(index: int, rows: int | None = None) -> pa.ChunkedArray:
        nonlocal size
        field, chunks = fragment.physical_schema.field(index), []
        batches = fragment.to_batches(
            columns={"": dataset.field(field.name)},
            batch_size=rows or ROWS_AT_ONCE,
            batch_readahead=0,
            use_threads=False,
        )
        for batch in islice(batches, 1 if rows else None):
            batch.validate(full=True)
            file.check_expansion(
                size := size + SHORTEST_CELL * len(batch) + text_bytes(batch[0]), file.stored.size
            )
            chunks.append(batch[0])
        return typed_column(pa.table([pa.chunked_array(chunks, field.type)], pa.schema([field])), 0)

    try:
        fragment = kind.make_fragment(pa.py_buffer(file.anywhere().read()))
        names = fragment.physical_schema.names
        if options.format == "matrix":
            return read_table_matrix(
                text.name, pa.table(list(map(column_at, range(len(names)))), names), options
            )
        return read_table(text.name, names, len(names), column_at, options)
    except (OSError, UnicodeError, pa.ArrowException) as error:
        cause = f"is not a whole {'ORC' if is_orc else 'Feather'} file: {str(error).strip()[:300]}"
        raise InputError(text.name, cause) from None
