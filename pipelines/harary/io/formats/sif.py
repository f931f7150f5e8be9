"""Cytoscape's SIF: a source, a type of interaction, and any number of targets; or a vertex alone.

Fields end at tabs if the file has any, and otherwise at blanks. The type is the sign.
"""

import re

from ...core.arrays import text_array
from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList, excerpt
from ..table.collecting import Collector
from ..table.column_names import is_likely_sign, named_ends
from ..table.ids import ids_from_text
from ..table.values import ValueReader, is_number
from .text.blocks import TextFile
from .text.records import text_problem

_NAMED = re.compile(r"(?i)\.sif(\.(gz|bz2|xz|zst))?$")


def recognises(text: TextFile, options: ReadOptions) -> bool:
    """Three columns throughout are left to the reader of edge lists, which also knows this order."""
    if options.columns or options.separator:
        return False
    separator = _separator(text)
    rows, values = [_fields(line, separator) for line in text.start.splitlines()[:200]], ValueReader(options)
    types = [row[1] for row in rows if len(row) > 2]
    if not types or named_ends(rows[0]) or any(map(is_likely_sign, types[:1])):
        return False
    if _NAMED.search(text.name):
        third = [row[2] for row in rows if len(row) > 2]
        return not all(map(values.is_value, third)) or (
            all(map(values.is_value, types)) and not any(map(is_number, types))
        )
    are_words = all(values.is_value(each) and not is_number(each) for each in types)
    return are_words and len({len(row) for row in rows if row}) > 1 and 2 not in map(len, rows)


def read(text: TextFile, options: ReadOptions) -> EdgeList:
    collector, alone, separator = Collector(text.name, options), [], _separator(text)
    for number, line in text.lines():
        fields = _fields(line, separator)
        if text_problem(line) or len(fields) == 2:
            collector.reject(number, text_problem(line) or f"{excerpt(line)} has no target", line)
        elif len(fields) == 1:
            alone.append(fields[0])
        else:
            for target in fields[2:]:
                collector.add_row(number, fields[0], target, fields[1], line)
    listed = collector.finish()
    listed.vertices = ids_from_text(text_array(alone))
    return listed


def _separator(text: TextFile) -> str | None:
    return "\t" if "\t" in text.start else None


def _fields(line: str, separator: str | None) -> list[str]:
    fields = line.split(separator)
    return [] if line.startswith("#") else [field.strip() for field in fields if field.strip()]
