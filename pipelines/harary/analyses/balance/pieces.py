"""Balances many components in pieces: each large one by itself, and the small ones together, in bulk."""

from collections import defaultdict
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from harary_kernels.runtime.device import Array, device_of, to_host
from harary_kernels.runtime.histograms import count_each

from ...execution.tally import Tally
from .engine import Arrays, Balancer, BulkBalancer, tally_of

if TYPE_CHECKING:
    from .problem import BalanceProblem

# Past this many edges, a component gains more from rows of bits than it loses by its own calls and launches.
MAX_BULK_EDGES = 4096


class Piece(NamedTuple):
    """Some components that have the same total of trees, and the whole problem's numbers for their parts."""

    engine: Balancer
    total: int
    components: np.ndarray
    vertices: Array
    edges: Array


class PiecewiseBalancer:
    """The engine of a problem with several components."""

    def __init__(self, problem: "BalanceProblem") -> None:
        self._problem, self._pieces = problem, _split(problem)
        self.batch = min(piece.engine.batch for piece in self._pieces)

    def run(self, trees: range) -> Tally:
        problem, device = self._problem, self._problem.device
        lengths = {"majority": problem.vertices} | dict.fromkeys(("in_tree", "negative"), len(problem.source))
        if problem.options.majority == "larger-side":
            lengths["ties"] = problem.components
        counts = {name: device.xp.zeros(length, np.int32) for name, length in lengths.items()}
        active = np.flatnonzero(problem.totals > trees.start)
        grids: Arrays = defaultdict(lambda: device.xp.empty((len(trees), len(active)), np.int32))

        for piece in self._pieces:
            if own_trees := range(trees.start, min(trees.stop, piece.total)):
                own_counts, own_rows = piece.engine.draw(own_trees)
                _place_counts(piece, own_counts, counts)
                _place_rows(piece, own_rows, grids, np.searchsorted(active, piece.components))

        if trees.stop > problem.totals[active].min():
            filled = device.xp.arange(trees.start, trees.stop)[:, None] < device.put(problem.totals[active])
            grids = {name: grid[filled] for name, grid in grids.items()}
        return tally_of(trees, counts, grids)


def _place_counts(piece: Piece, own: Arrays, counts: Arrays) -> None:
    places = {"majority": piece.vertices, "ties": piece.components}
    for name, values in own.items():
        counts[name][device_of(values).put(places.get(name, piece.edges))] = values


def _place_rows(piece: Piece, own: Arrays, grids: Arrays, places: np.ndarray) -> None:
    """Put a piece's rows into `grids`, which have a row for each tree and a column for each component."""
    device, width = piece.engine.graph.device, len(places)
    # The usual places are consecutive, and a slice is several times quicker to fill.
    first, last = int(places[0]), int(places[-1])
    columns = slice(first, last + 1) if last - first < width else device.put(places)
    for name, values in (own | {"root": piece.vertices[own["root"]]}).items():
        grids[name][: values.size // width, columns] = device.put(values).reshape(-1, width)


def _split(problem: "BalanceProblem") -> list[Piece]:
    device, xp, sizes = problem.device, problem.device.xp, np.diff(problem.starts)
    component = device.put(np.repeat(np.arange(problem.components), sizes))
    large = to_host(count_each(component[problem.source], len(sizes))) > MAX_BULK_EDGES
    _, piece = np.unique(np.where(large, -1 - np.arange(len(sizes)), problem.totals), return_inverse=True)
    of_vertex = device.put(piece)[component]

    pieces, number = [], xp.empty(problem.vertices, xp.int32)
    members = _members(piece), _members(of_vertex), _members(of_vertex[problem.source])
    for components, vertices, edges in zip(*members, strict=True):
        number[vertices] = xp.arange(len(vertices), dtype=xp.int32)
        part = replace(
            problem,
            starts=np.r_[0, np.cumsum(sizes[components])],
            source=number[problem.source[edges]],
            target=number[problem.target[edges]],
            negative=problem.negative[edges],
            totals=problem.totals[components],
        )
        engine = Balancer(part) if len(components) == 1 else BulkBalancer(part)
        pieces.append(Piece(engine, int(part.totals[0]), components, vertices, edges))
    return pieces


def _members(group: Array) -> list[Array]:
    """For each group, its members in ascending order, as int32."""
    xp = device_of(group).xp
    members = xp.argsort(group, kind="stable").astype(xp.int32)
    return xp.split(members, np.cumsum(to_host(count_each(group, int(group.max()) + 1)))[:-1].tolist())
