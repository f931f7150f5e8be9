"""ORC, and Feather (Arrow's own files)."""

import re

import pyarrow as pa

from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList
from ..limits import SHORTEST_TEXT_ROW
from ..objects.frames import read_arrow
from ..table.typed import text_bytes
from .text.blocks import TextFile

ROWS_AT_ONCE = 4096


def recognises(text: TextFile, options: ReadOptions) -> bool:
    """A text may start with the gene ORC1, but holds no control codes."""
    return bool(re.match(rb"ARROW1\0\0|ORC[^\0-\x08]*+[\0-\x08]", text.file.head))


def read(text: TextFile, options: ReadOptions) -> EdgeList:
    from pyarrow import dataset

    file, is_orc = text.file, text.file.head.startswith(b"ORC") or options.format == "orc"
    kind, batches, size = dataset.OrcFileFormat() if is_orc else dataset.IpcFileFormat(), [], 0
    try:
        fragment = kind.make_fragment(pa.py_buffer(file.anywhere().read()))
        schema = fragment.physical_schema
        for batch in fragment.to_batches(batch_size=ROWS_AT_ONCE, batch_readahead=0, use_threads=False):
            batch.validate(full=True)
            size += SHORTEST_TEXT_ROW * len(batch) + sum(map(text_bytes, batch.columns))
            file.check_expansion(size, file.stored.size)
            batches.append(batch)
    except (OSError, UnicodeError, pa.ArrowException) as error:
        cause = f"is not a whole {'ORC' if is_orc else 'Feather'} file: {str(error).strip()[:300]}"
        raise InputError(text.name, cause) from None
    listed = read_arrow(text.name, pa.Table.from_batches(batches, schema), options)
    listed.detected["format"] = "orc" if is_orc else "feather"
    return listed
