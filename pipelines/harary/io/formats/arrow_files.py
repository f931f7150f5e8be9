"""ORC, and Feather (Arrow's own files). Only the columns in use are read to their end."""

import pyarrow as pa

from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList
from ..limits import SHORTEST_TEXT_ROW
from ..objects.frames import read_table
from ..objects.matrices import read_table_matrix
from ..table.typed import text_bytes, typed_column
from .text.blocks import TextFile

ROWS_AT_ONCE = 4096


def read(text: TextFile, options: ReadOptions) -> EdgeList:
    from pyarrow import dataset

    file, is_orc = text.file, text.file.head.startswith(b"ORC") or options.format == "orc"
    kind = dataset.OrcFileFormat() if is_orc else dataset.IpcFileFormat()

    def fetch(name: str, rows: int | None = None) -> pa.Table:
        batches, size = [], 0
        for batch in fragment.to_batches(
            columns={name: dataset.field(name)}, batch_size=rows or ROWS_AT_ONCE, batch_readahead=0
        ):
            batch.validate(full=True)
            size += SHORTEST_TEXT_ROW * len(batch) + text_bytes(batch[0])
            file.check_expansion(size, file.stored.size)
            batches.append(batch)
            if rows:
                break
        return pa.Table.from_batches(batches, pa.schema([fragment.physical_schema.field(name)]))

    try:
        fragment = kind.make_fragment(pa.py_buffer(file.anywhere().read()))
        names = fragment.physical_schema.names
        if options.format == "matrix":
            return read_table_matrix(text.name, pa.table({name: fetch(name)[0] for name in names}), options)
        return read_table(
            text.name, names, len(names), lambda at, rows: typed_column(fetch(names[at], rows), 0), options
        )
    except (OSError, UnicodeError, pa.ArrowException) as error:
        cause = f"is not a whole {'ORC' if is_orc else 'Feather'} file: {str(error).strip()[:300]}"
        raise InputError(text.name, cause) from None
