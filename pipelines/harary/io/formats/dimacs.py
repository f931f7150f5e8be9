"""DIMACS graphs: `p edge VERTICES EDGES`, then lines `e SOURCE TARGET [VALUE]`. Vertices count from 1."""

import re
from dataclasses import replace

from ...core.arrays import arrow, integer_range
from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList, excerpt
from ..table.collecting import Collector
from ..table.matrices import check_declared_vertices, positions_in
from .text.blocks import TextFile

_PROBLEM = re.compile(r"\s*p\s+(?:edges?|col)\s+([0-9]{1,18})\s+([0-9]{1,18})\s*")
_PASSED_OVER = re.compile(r"\s*(c(\s.*)?)?")
_NUMBER = re.compile(r"[0-9]{1,18}")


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
                if all(_NUMBER.fullmatch(end) and 1 <= int(end) <= vertices for end in (source, target)):
                    collector.add_row(number, source, target, value[0] if value else "1", line)
                else:
                    collector.reject(
                        number, f"{excerpt(line)} does not join two of the vertices 1 to {vertices:,}", line
                    )
            case ["n", _, _]:
                collector.counts["vertex_colour_lines"] += 1
            case _:
                collector.reject(number, f"{excerpt(line)} is not an edge, as in `e 1 2`", line)
    listed = collector.finish()
    _check_edge_count(text.name, declared, listed, header_line)
    check_declared_vertices(text.name, vertices, len(listed), header_line)
    if listed.counts["vertex_colour_lines"]:
        listed.warnings.append(
            f"The vertex colours in {text.name} are not read. To compare them, give --labels."
        )
    source, target = (
        arrow(1 + positions_in(listed, end, vertices)) for end in (listed.source, listed.target)
    )
    values = listed.value if has_values else None
    return replace(
        listed, source=source, target=target, value=values, vertices=integer_range(1, vertices + 1)
    )


def _check_edge_count(name: str, declared: int, listed: EdgeList, line: int) -> None:
    if not len(listed) <= declared <= len(listed) + len(listed.bad_rows):
        raise InputError(name, f"declares {declared:,} edges and holds {len(listed):,}", line)
