"""Pajek networks: `*Vertices`, then any of `*Edges`, `*Arcs`, `*Edgeslist`, `*Arcslist` and `*Matrix`.

Vertices are known by their labels if all have different ones, and otherwise by their numbers.
"""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from ...core.arrays import arrow, integer_range, text_array
from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList, excerpt
from ..table.collecting import Collector
from ..table.ids import ids_from_text
from ..table.matrices import check_declared_vertices, positions_in
from .relations import Relations
from .text.blocks import TextFile
from .text.records import text_lines

_VERTICES = re.compile(r"(?i)\*vertices\s+([0-9]{1,18})(?:\s+([0-9]{1,18}))?")
_LABEL = re.compile(r'([0-9]{1,18})(?:\s+(?:"([^"]*)"|([^"\s]\S*))(?:\s.*)?)?')

# Words that say how to draw an edge, and may stand where its value is left out.
_DRAWING_KEY = re.compile(r"(?i)[cwplsa]|ap|l[prca]|lphi|fos|font|[hak][12]|\[.*")
_RELATION = re.compile(r'\*\w+\s*:\s*([0-9]+)\s*"?([^"]*)"?.*')
_OWN_RELATION = re.compile(r"([0-9]+)\s*:\s*(.*)")
_NOT_THE_NETWORK = {"*network", "*partition", "*vector", "*permutation", "*cluster", "*hierarchy"}


def recognises(text: TextFile, options: ReadOptions) -> bool:
    first = next(text.filled_lines("%"), (0, ""))[1]
    return bool(re.match(r"(?i)\*(vertices|network)(\s|$)", first))


def read(text: TextFile, options: ReadOptions) -> EdgeList:
    network = _Network(text, Collector(text.name, options), options)
    for number, line in text_lines(text, "%"):
        network.read_line(number, line)
    entries = network.collector.finish(directed=network.has_arcs, **network.relations.finish())
    if network.has_negative_entries:
        entries.warnings.append(
            f"In the lists of {text.name}, an entry such as -3 is read as a negative tie to 3."
        )
    check_declared_vertices(text.name, network.size, len(entries) + len(network.labels))
    ids = network.ids(entries.warnings)
    source, target = (positions_in(entries, end, network.size) for end in (entries.source, entries.target))
    if options.bipartite and not network.first_mode:
        raise InputError(text.name, "lists one set of vertices, so --bipartite does not apply")
    if options.bipartite:
        source, target = np.minimum(source, target), np.maximum(source, target)
        for row in np.flatnonzero((source >= network.first_mode) | (target < network.first_mode))[
            :1
        ].tolist():
            raise entries.place_of(row, text.name).error("the edge joins two vertices of one mode")
    first_mode = network.first_mode if options.bipartite else network.size
    return replace(
        entries,
        source=ids.take(arrow(source)),
        target=ids.take(arrow(target)),
        value=entries.value if network.has_values or network.relations.gave_signs else None,
        vertices=ids[:first_mode],
        target_vertices=ids[first_mode:],
    )


class _Network:
    def __init__(self, text: TextFile, collector: Collector, options: ReadOptions) -> None:
        self.collector, self.relations = collector, Relations(text.name, collector, options)
        self.size = 0
        self.first_mode = 0  # the vertices of the first kind, in a two-mode network
        self.labels: dict[int, str] = {}
        self.has_values = self.has_arcs = self.has_negative_entries = False
        self._name, self._section, self._matrix_cells, self._relation = text.name, "", 0, ""

    def read_line(self, number: int, line: str) -> None:
        if line.startswith("*"):
            self._start_section(number, line)
        elif self._section == "*vertices":
            self._read_label(number, line)
        elif self._section in ("*edges", "*arcs"):
            self._read_edge(number, line)
        elif self._section in ("*edgeslist", "*arcslist"):
            source, *targets = line.split()
            for target in targets:
                self.has_negative_entries |= target.startswith("-")
                self._add(number, source, target.removeprefix("-"), "-1" if target[0] == "-" else None, line)
        elif self._section == "*matrix":
            self._read_cells(number, line)
        elif self._section != "other":
            raise InputError(self._name, f"{excerpt(line)} is outside any section", number)

    def ids(self, warnings: list[str]) -> pa.Array:
        if self._section == "*matrix":
            self._check_matrix_is_whole(None)
        labels = [self.labels[vertex] for vertex in sorted(self.labels)]
        if len(set(labels) - {""}) == self.size:
            return ids_from_text(text_array(labels))
        if any(labels):
            warnings.append(f"Labels in {self._name} are missing or repeated, so ids are the vertex numbers.")
        return integer_range(1, self.size + 1)

    def _start_section(self, number: int, line: str) -> None:
        keyword = line.split()[0].partition(":")[0].casefold()
        if self._section == "*matrix":
            self._check_matrix_is_whole(number)
        if keyword == "*network" and self.size:
            raise InputError(
                self._name, "a second network starts here; save each in a file of its own", number
            )
        if keyword in _NOT_THE_NETWORK or (self._section == "other" and keyword == "*vertices"):
            self._section = "" if keyword == "*network" else "other"
        elif (sizes := _VERTICES.fullmatch(line)) and not self.size:
            self._section, self.size, self.first_mode = keyword, int(sizes[1]), int(sizes[2] or 0)
        elif (
            keyword in ("*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix")
            and self.size > self.first_mode
        ):
            self._section, self._matrix_cells = keyword, 0
            self._relation, label = found.groups() if (found := _RELATION.fullmatch(line)) else ("", "")
            self.relations.start(self._relation, label.strip())
        else:
            raise InputError(self._name, f"{excerpt(line)} is not a section that may stand here", number)

    def _read_label(self, number: int, line: str) -> None:
        found = _LABEL.fullmatch(line)
        if not found or not 1 <= int(found[1]) <= self.size or int(found[1]) in self.labels:
            raise InputError(self._name, f"{excerpt(line)} is not a new vertex of 1 to {self.size:,}", number)
        self.labels[int(found[1])] = found[2] or found[3] or ""

    def _read_edge(self, number: int, line: str) -> None:
        own = _OWN_RELATION.fullmatch(line)
        self.relations.start(own[1] if own else self._relation)
        source, target, value = [*(own[2] if own else line).split(maxsplit=3), "", "", ""][:3]
        has_value = value and not _DRAWING_KEY.fullmatch(value)
        self._add(number, source, target, value if has_value else None, line)

    def _read_cells(self, number: int, line: str) -> None:
        for cell in line.split():
            row, column = divmod(self._matrix_cells, self.size - self.first_mode)
            self._matrix_cells += 1
            if cell != "0" and self.collector.values.read_one(cell) != 0:
                self._add(number, str(row + 1), str(self.first_mode + column + 1), cell, line)

    def _check_matrix_is_whole(self, number: int | None) -> None:
        cells = (self.first_mode or self.size) * (self.size - self.first_mode)
        if self._matrix_cells != cells:
            raise InputError(
                self._name, f"the matrix has {self._matrix_cells:,} entries, not {cells:,}", number
            )

    def _add(self, number: int, source: str, target: str, value: str | None, line: str) -> None:
        if ends := self.collector.numbered_ends(number, (source, target), self.size, line):
            self.has_values |= value is not None
            self.has_arcs |= not self._section.startswith("*edges")
            self.relations.add_row(number, ends[0], ends[1], value or "1", line)
