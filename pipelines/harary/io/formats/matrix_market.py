"""Matrix Market files, in coordinate or array form. Vertices are the indices, from 1."""

import re
from typing import NamedTuple

from ...core.arrays import integer_range
from ...core.errors import InputError
from ...core.options.reading import BLANKS, ReadOptions
from ..edge_list import Columns, EdgeList
from ..table.collecting import Collector
from ..table.matrices import check_shape, from_entries, positions_in
from .text.blocks import TextFile
from .text.dialect import Dialect
from .text.reader import read_delimited
from .text.records import Syntax

_BANNER = re.compile(
    r"%+matrixmarket\s+matrix\s+(coordinate|array)\s+(real|double|integer|unsigned-integer|pattern)"
    r"\s+(general|symmetric|skew-symmetric)"
)


class _Header(NamedTuple):
    layout: str
    field: str
    symmetry: str
    shape: tuple[int, int]
    entries: int
    line: int  # of the sizes


def recognises(text: TextFile, options: ReadOptions) -> bool:
    return bool(re.match(r"(?i)%+matrixmarket", text.first_line))


def read(text: TextFile, options: ReadOptions) -> EdgeList:
    header = _read_header(text)
    check_shape(text.name, header.shape, header.entries, options)
    if header.symmetry == "skew-symmetric":
        raise InputError(text.name, "is skew-symmetric, so every pair would have both signs", 1)
    if header.symmetry == "symmetric" and options.bipartite:
        raise InputError(text.name, "stores half of a symmetric matrix, so --bipartite does not apply", 1)
    read_entries = _read_coordinates if header.layout == "coordinate" else _read_array
    entries = read_entries(text.after(header.line), header, options.model_copy(update={"reader": "arrow"}))
    entries.detected = {"symmetry": header.symmetry, "directed": header.symmetry == "general"}
    rows, columns = (integer_range(1, size + 1) for size in header.shape)
    source = positions_in(entries, entries.source, len(rows))
    target = positions_in(entries, entries.target, len(columns))
    return from_entries(entries, source, target, rows, columns)


def _read_header(text: TextFile) -> _Header:
    banner = _BANNER.fullmatch(text.first_line.casefold())
    if banner is None:
        raise InputError(text.name, "is not a real, integer or pattern matrix in Matrix Market's form", 1)
    layout, field, symmetry = banner.groups()
    number, line = next(text.filled_lines("%"), (1, ""))
    words, wanted = line.split(), 3 if layout == "coordinate" else 2
    if len(words) != wanted or not all(re.fullmatch("[0-9]{1,18}", word) for word in words):
        raise InputError(text.name, f"the matrix's {wanted} sizes are missing", number)
    height, width, *declared = map(int, words)
    entries = (
        declared[0] if declared else height * width if symmetry == "general" else height * (height + 1) // 2
    )
    text.file.check_could_hold(entries, "entries", number)
    return _Header(layout, field, symmetry, (height, width), entries, number)


def _check_count(text: TextFile, header: _Header, found: int) -> None:
    if found != header.entries:
        raise InputError(text.name, f"declares {header.entries:,} entries and holds {found:,}", header.line)


def _read_coordinates(text: TextFile, header: _Header, options: ReadOptions) -> EdgeList:
    columns = Columns(0, 1, None if header.field == "pattern" else 2)
    listed = read_delimited(text, options, Dialect(Syntax(BLANKS, "", "%"), columns, len(columns.used)))
    _check_count(text, header, len(listed) + len(listed.bad_rows))
    return listed


def _read_array(text: TextFile, header: _Header, options: ReadOptions) -> EdgeList:
    """One value a line, by columns; a symmetric matrix has only its lower triangle."""
    height, width = header.shape
    cells = (
        (row, column)
        for column in range(1, width + 1)
        for row in range(1 if header.symmetry == "general" else column, height + 1)
    )
    collector, found = Collector(text.name, options), 0
    for number, line in text.filled_lines("%"):
        found += 1
        if cell := next(cells, None):
            collector.add_row(number, str(cell[0]), str(cell[1]), line, line)
    _check_count(text, header, found)
    return collector.finish()
