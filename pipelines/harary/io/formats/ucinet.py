"""UCINET's DL: full or half matrices, edge lists and node lists, of one mode or two."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

import pyarrow.compute as pc

from ...core.arrays import TEXT, integer_range, text_array
from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList, excerpt
from ..table.collecting import Collector
from ..table.ids import ids_from_text
from ..table.matrices import check_declared_vertices
from .relations import Relations
from .text.blocks import TextFile
from .text.matrix_layout import is_no_edge
from .text.records import text_lines

FORMS = {"fm": "fullmatrix", "uh": "upperhalf", "lh": "lowerhalf"} | {
    f"{short}{modes}": f"{kind}list{modes}"
    for short, kind in (("el", "edge"), ("nl", "node"))
    for modes in "12"
}
_START = re.compile(r"(?i)\s*+dl[\s,:]++(?:(?:n|nr|nc|nm)\s*+=?\s*+[0-9]++\s*+(?:,|\b[a-z]|$)|format\b)")
_WORD = re.compile(r'"([^"]*+)"|([^\s,]++)')
_DATA = re.compile(r"(?i)\bdata\s*+:|^\s*+data\s*+$")
_LABELS = re.compile(
    r"(?i)\b(?:(row|col|matrix|level)\w*+\s++)?labels\s*+(:|=?\s*+embedded:?)|\b(?=format\s*+=)"
)
_SETTING = re.compile(r"(?i)\b(nr|nc|nm|n|format|diagonal)\b\s*+=?\s*+(\w++)")

Lines = Iterator[tuple[int, str]]


class _Mode(NamedTuple):
    """The rows or the columns."""

    size: int
    labels: list[str]  # as listed in the header, or as found among the data if `is_embedded`
    is_embedded: bool

    def id_of(self, position: int) -> str:
        return self.labels[position] if self.labels else str(position + 1)


class _Header(NamedTuple):
    form: str
    rows: _Mode
    columns: _Mode
    matrices: list[str]  # a label for each, which may be empty
    has_diagonal: bool


def recognises(text: TextFile, options: ReadOptions) -> bool:
    return bool(_START.match(text.start))


def read(text: TextFile, options: ReadOptions) -> EdgeList:
    header, lines = _read_header(text)
    collector = Collector(text.name, options)
    relations, rows, columns = Relations(text.name, collector, options), header.rows, header.columns
    has_values = (_read_lists if "list" in header.form else _read_matrices)(
        text, header, lines, relations, collector
    )
    is_whole = header.form not in ("upperhalf", "lowerhalf")
    listed = collector.finish(directed=is_whole, **relations.finish())
    _merge_spellings(listed, header)
    listed.bipartite = header.form.endswith("2") or (rows.size, set(rows.labels)) != (
        columns.size,
        set(columns.labels),
    )
    check_declared_vertices(
        text.name, rows.size + columns.size * listed.bipartite, len(listed) + len(rows.labels)
    )
    for mode in (rows, columns)[: 1 + listed.bipartite]:
        if mode.labels and len(set(mode.labels)) != mode.size:
            found = f"declares {mode.size:,} vertices and has {len(set(mode.labels)):,} different labels"
            if not mode.is_embedded or len(set(mode.labels)) > mode.size:
                raise InputError(text.name, found)
            listed.warnings.append(f"{text.name} {found}. Vertices without a label are left out.")
    listed.vertices, listed.target_vertices = (
        ids_from_text(text_array(list(dict.fromkeys(mode.labels))))
        if mode.labels
        else integer_range(1, mode.size + 1)
        for mode in (rows, columns)
    )
    listed.value = listed.value if has_values or relations.gave_signs else None
    return listed


def _merge_spellings(listed: EdgeList, header: _Header) -> None:
    """Labels match in any case and keep their first spelling, unless the declared count needs them apart."""
    first: dict[str, str] = {}
    for mode, end in ((header.rows, "source"), (header.columns, "target")):
        given, first = list(dict.fromkeys(mode.labels)), {} if header.form.endswith("2") else first
        if len({label.casefold() for label in given}) < len(given) == mode.size:
            return
        spelt = [first.setdefault(label.casefold(), label) for label in given]
        if spelt != given and len(listed):
            positions = pc.index_in(getattr(listed, end).cast(TEXT), text_array(given))
            setattr(listed, end, text_array(spelt).take(positions))
        if end == "target" or header.rows is not header.columns:
            mode.labels[:] = spelt


def _read_header(text: TextFile) -> tuple[_Header, Lines]:
    """The header, and the lines of data after it."""
    lines, heading = text_lines(text), []
    for number, line in lines:
        before, *after = _DATA.split(line, maxsplit=1)
        heading.append(before)
        if after:
            lines = chain([(number, after[0])], lines)
            break
    else:
        raise InputError(text.name, "has no line `data:`, which ends the header of UCINET's DL format")
    plain, *parts = _LABELS.split("\n".join(heading))
    listed: dict[str, list[str]] = {}
    embedded: set[str] = set()
    for which, how, rest in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if how == ":":
            listed[(which or "").casefold()] = _words(rest)
        else:
            plain, embedded = f"{plain} {rest}", embedded | ({(which or "").casefold()} if how else set())
    settings = {key.casefold(): value.casefold() for key, value in _SETTING.findall(plain)}
    form = settings.get("format", "fm")
    sizes = [settings.get(key, settings.get("n", "")) for key in ("nr", "nc")] + [settings.get("nm", "1")]
    if FORMS.get(form, form) not in FORMS.values() or not all(
        re.fullmatch("[1-9][0-9]{0,17}", each) for each in sizes
    ):
        cause = f"UCINET's DL needs n, or nr and nc, and one of the formats {', '.join(FORMS.values())}"
        raise InputError(text.name, cause, 1)
    (height, width, count), form = map(int, sizes), FORMS.get(form, form)
    text.file.check_could_hold(
        count - 1 if "list" in form else count * height * (width - 1) // 2, "entries", 1
    )
    rows, columns = (
        _Mode(size, list(listed.get(which) or listed.get("", [])), bool(embedded & {which, ""}))
        for size, which in ((height, "row"), (width, "col"))
    )
    if "nr" not in settings and not form.endswith("2") and ("list" in form or not embedded):
        rows = columns = rows if rows.labels or rows.is_embedded else columns
    for mode in (rows, columns):
        if mode.labels and not mode.is_embedded and len(mode.labels) != mode.size:
            raise InputError(
                text.name, f"declares {mode.size:,} vertices and lists {len(mode.labels):,} labels"
            )
    matrices = [*(listed.get("matrix") or listed.get("level", [])), *[""] * count][:count]
    return _Header(form, rows, columns, matrices, settings.get("diagonal") != "absent"), lines


def _read_lists(
    text: TextFile, header: _Header, lines: Lines, relations: Relations, collector: Collector
) -> bool:
    """Returns whether any edge has a value. A line `!` ends a relation."""
    has_values, matrices, seen = False, enumerate(header.matrices, 1), set()

    def start_next(line: int) -> None:
        if (following := next(matrices, None)) is None:
            raise InputError(
                text.name, f"holds more than the {len(header.matrices)} relations that it declares", line
            )
        relations.start(str(following[0]), following[1])

    def vertex(word: str, mode: _Mode) -> str:
        if mode.is_embedded and (id(mode), word) not in seen:
            seen.add((id(mode), word))
            mode.labels.append(word)
        is_number = re.fullmatch("[0-9]{1,18}", word) and 1 <= int(word) <= mode.size
        return word if mode.is_embedded else mode.id_of(int(word) - 1) if is_number else ""

    is_ended = True
    for number, line in lines:
        words = _words(line)
        if words == ["!"] or not words:
            is_ended |= bool(words)
            continue
        if is_ended:
            start_next(number)
        is_ended, is_edge = False, header.form.startswith("edge")
        source = vertex(words[0], header.rows)
        targets = [vertex(word, header.columns) for word in words[1 : 2 if is_edge else None]]
        if not (source and all(targets)) or (is_edge and len(words) > 3):
            collector.reject(
                number, f"{excerpt(line)} is not a row of a {header.form} of the declared vertices", line
            )
            continue
        has_values |= is_edge and len(words) == 3
        for target in targets:
            relations.add_row(number, source, target, words[2] if is_edge and len(words) == 3 else "1", line)
    return has_values


def _read_matrices(
    text: TextFile, header: _Header, lines: Lines, relations: Relations, collector: Collector
) -> bool:
    """A row may go on over several lines."""
    words, (rows, columns) = ((number, word) for number, line in lines for word in _words(line)), header[1:3]

    def take(count: int) -> list[tuple[int, str]]:
        if len(taken := list(islice(words, count))) < count:
            raise InputError(
                text.name, f"has too few entries for a {header.form} of {rows.size:,} by {columns.size:,}"
            )
        return taken

    for index, label in enumerate(header.matrices, 1):
        relations.start(str(index), label)
        if columns.is_embedded:
            columns.labels[:] = [word for _, word in take(columns.size)]
        for row in range(rows.size):
            if rows.is_embedded:
                rows.labels[row : row + 1] = [take(1)[0][1]]
            span = {"upperhalf": range(row, columns.size), "lowerhalf": range(row + 1)}.get(
                header.form, range(columns.size)
            )
            places = [column for column in span if header.has_diagonal or column != row]
            for column, (number, cell) in zip(places, take(len(places)), strict=True):
                if not is_no_edge(cell, row == column) and collector.values.read_one(cell) != 0:
                    target = columns.id_of(column)
                    relations.add_row(number, rows.id_of(row), target, cell, f"column {target}: {cell}")
    for number, word in words:
        raise InputError(text.name, f"{excerpt(word)} is past the end of the declared matrix", number)
    return True


def _words(text: str) -> list[str]:
    return [quoted or plain for quoted, plain in _WORD.findall(text)]
