"""DIMACS graphs: `p edge VERTICES EDGES`, then lines `e SOURCE TARGET [VALUE]`. Vertices count from 1."""

import re

from ...core.arrays import integer_range
from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList, excerpt
from ..table.collecting import Collector
from ..table.matrices import check_declared_vertices
from .text.blocks import TextFile

_PROBLEM = re.compile(r"\s*p\s+(?:edges?|col)\s+([0-9]{1,18})\s+([0-9]{1,18})\s*")
_PASSED_OVER = re.compile(r"\s*(c(\s.*)?)?")


def recognises(text: TextFile, options: ReadOptions) -> bool:
    first = next((line for _, line in text.lines() if not _PASSED_OVER.fullmatch(line)), "")
    return bool(_PROBLEM.fullmatch(first))


def read(text: TextFile, options: ReadOptions) -> EdgeList:
    lines = ((number, line) for number, line in text.lines() if not _PASSED_OVER.fullmatch(line))
    header_line, header = next(lines, (1, ""))
    problem = _PROBLEM.fullmatch(header)
    if problem is None:
        raise InputError(text.name, "does not start with the line `p edge VERTICES EDGES`", header_line)
    vertices, declared = map(int, problem.groups())

    collector, has_values = Collector(text.name, options), False
    for number, line in lines:
        match line.split():
            case ["e", source, target, *value] if len(value) < 2:
                has_values |= bool(value)
                if ends := collector.numbered_ends(number, (source, target), vertices, line):
                    collector.add_row(number, ends[0], ends[1], value[0] if value else "1", line)
            case ["n", _, _]:
                collector.counts["vertex_colour_lines"] += 1
            case _:
                collector.reject(number, f"{excerpt(line)} is not an edge, as in `e 1 2`", line)
    listed = collector.finish()
    if not len(listed) <= declared <= len(listed) + len(listed.bad_rows):
        raise InputError(text.name, f"declares {declared:,} edges and holds {len(listed):,}", header_line)
    check_declared_vertices(text.name, vertices, len(listed), header_line)
    if listed.counts["vertex_colour_lines"]:
        listed.warnings.append(
            f"The vertex colours in {text.name} are not read. To compare them, give --labels."
        )
    listed.value, listed.vertices = listed.value if has_values else None, integer_range(1, vertices + 1)
    return listed
