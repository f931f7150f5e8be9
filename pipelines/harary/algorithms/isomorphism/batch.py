"""`GraphBatch`: all the graphs to compare as one, holding exactly what a mapping must preserve."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from harary_kernels.graph.layout import group_of_each, starts_of
from harary_kernels.runtime.device import Array, Device, device_of

from ...core.errors import UsageError
from ...core.graph import Rows
from ...core.options.comparing import IsomorphicOptions
from ...io.limits import MAX_ROWS, MAX_VERTICES
from .grouping import paired, ranks, run_starts

NEGATIVE = 1
"""The bit of a link's kind that holds its sign."""

MAX_WEIGHTS = 2**30 - 1


class Member(NamedTuple):
    """One input: a graph, or several whose vertices are numbered one graph after another."""

    sizes: np.ndarray  # the vertices of each graph
    colour: np.ndarray  # int32 per vertex: its part and label, numbered alike in all members
    rows: Rows


class Links(NamedTuple):
    """Distinct rows in ascending order. Without direction, no source is above its target."""

    source: Array  # int32
    target: Array  # int32
    kind: Array  # int32: twice the rank of the absolute weight, plus NEGATIVE


class GraphBatch(NamedTuple):
    first: Array  # int64: graph g has the vertices first[g] to first[g + 1] - 1
    owner: Array  # int32 per vertex: its graph
    colour: Array  # int32 per vertex
    links: Links
    directed: bool

    @property
    def device(self) -> Device:
        return device_of(self.first)

    @property
    def graph_count(self) -> int:
        return len(self.first) - 1

    @property
    def first_link(self) -> Array:
        """Graph g has the links first_link[g] to first_link[g + 1] - 1."""
        return self.device.xp.searchsorted(self.links.source, self.first.astype(np.int32))


def gather(members: Sequence[Member], options: IsomorphicOptions, device: Device) -> GraphBatch:
    """The batch of `members`, whose rows are on `device`."""
    xp = device.xp
    starts = starts_of(np.array([len(member.colour) for member in members])).tolist()
    _check_size(starts[-1], sum(len(member.rows.source) for member in members), options.switching)
    shifted = list(zip((member.rows for member in members), starts, strict=False))
    source = xp.concatenate([rows.source + start for rows, start in shifted])
    target = xp.concatenate([rows.target + start for rows, start in shifted])
    links = distinct_links(source, target, _kinds(members, options, device), options.directed)
    first = device.put(starts_of(np.concatenate([member.sizes for member in members])))
    colour = device.put(np.concatenate([member.colour for member in members]), np.int32)
    return GraphBatch(first, group_of_each(first), colour, links, options.directed)


def distinct_links(source: Array, target: Array, kind: Array, directed: bool) -> Links:
    """The rows as a set, so that neither their order nor their repeats can matter."""
    xp = device_of(source).xp
    if len(source) == 0:
        return Links(source, target, kind)
    if not directed:
        source, target = xp.minimum(source, target), xp.maximum(source, target)
    source_bits, target_bits, kind_bits = (int(each.max()).bit_length() for each in (source, target, kind))
    if source_bits + target_bits + kind_bits > 63:
        order = xp.argsort(paired(ranks(paired(source, target)), kind))
        distinct = order[run_starts(source[order], target[order], kind[order])]
        return Links(source[distinct], target[distinct], kind[distinct])

    # Sorting packed rows is several times faster than sorting their indices.
    packed = source.astype(np.int64)
    for column, bits in ((target, target_bits), (kind, kind_bits)):
        packed <<= bits
        packed |= column
    packed.sort()
    packed = packed[run_starts(packed)]
    columns = []
    for bits in (kind_bits, target_bits, source_bits):
        columns.append(packed.astype(np.int32) & (1 << bits) - 1)
        packed >>= bits
    return Links(*reversed(columns))


def _kinds(members: Sequence[Member], options: IsomorphicOptions, device: Device) -> Array:
    xp = device.xp
    sign = xp.concatenate([member.rows.sign for member in members])
    kind = (sign < 0).astype(np.int32) if options.signs else xp.zeros(len(sign), np.int32)
    if options.weights and len(sign):
        rank = ranks(abs(xp.concatenate([member.rows.weight for member in members])))
        if int(rank.max()) >= MAX_WEIGHTS:
            raise UsageError(f"the inputs have more than the limit of {MAX_WEIGHTS:,} distinct weights")
        kind += 2 * rank
    return kind


def _check_size(vertices: int, rows: int, switching: bool) -> None:
    edges = 2 * (rows + vertices) if switching else rows
    if vertices > MAX_VERTICES or edges > MAX_ROWS:
        counted = " (switching counts two more for each vertex, and each row twice)" if switching else ""
        raise UsageError(
            f"the inputs have {vertices:,} vertices and {rows:,} rows together, and the limits are "
            f"{MAX_VERTICES:,} and {MAX_ROWS:,}{counted}"
        )
