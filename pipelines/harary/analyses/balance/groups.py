"""Balances many components in groups: each large one by itself, and the small ones together, in bulk."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from harary_kernels.graph.layout import group_of_each, starts_of
from harary_kernels.runtime.device import Array, device_of, to_host
from harary_kernels.runtime.histograms import count_each

from ...execution.tally import Tally
from .engine import Arrays, Balancer, BulkBalancer, tally_of
from .problem import BalanceProblem

# Past this many edges, a component gains more from rows of bits than it loses by its own calls and launches.
MAX_BULK_EDGES = 4096


class Group(NamedTuple):
    """Some components that have the same total of trees, and the whole problem's numbers for their parts."""

    engine: Balancer
    total: int
    components: np.ndarray
    vertices: Array
    edges: Array


class GroupedBalancer:
    """The engine of a problem with several components."""

    def __init__(self, problem: BalanceProblem) -> None:
        self._problem, self._groups = problem, _split(problem)
        self.batch = min(group.engine.batch for group in self._groups)

    def run(self, trees: range) -> Tally:
        problem, device = self._problem, self._problem.device
        lengths = {"majority": problem.vertices} | dict.fromkeys(("in_tree", "negative"), len(problem.source))
        if problem.options.majority == "larger-side":
            lengths["ties"] = problem.components
        counts = {name: device.xp.zeros(length, np.int32) for name, length in lengths.items()}
        active = np.flatnonzero(problem.totals > trees.start)
        grids: Arrays = defaultdict(lambda: device.xp.empty((len(trees), len(active)), np.int32))

        for group in self._groups:
            if own_trees := range(trees.start, min(trees.stop, group.total)):
                own_counts, own_rows = group.engine.draw(own_trees)
                _place_counts(group, own_counts, counts)
                _place_rows(group, own_rows, grids, np.searchsorted(active, group.components))

        if trees.stop > problem.totals[active].min():
            filled = device.xp.arange(trees.start, trees.stop)[:, None] < device.put(problem.totals[active])
            grids = {name: grid[filled] for name, grid in grids.items()}
        return tally_of(trees, counts, grids)


def _place_counts(group: Group, own: Arrays, counts: Arrays) -> None:
    places = {"majority": group.vertices, "ties": group.components}
    for name, values in own.items():
        counts[name][device_of(values).put(places.get(name, group.edges))] = values


def _place_rows(group: Group, own: Arrays, grids: Arrays, places: np.ndarray) -> None:
    """Put a group's rows into `grids`, which have a row for each tree and a column for each component."""
    device, width = group.engine.graph.device, len(places)
    # The usual places are consecutive, and a slice is several times quicker to fill.
    first, last = int(places[0]), int(places[-1])
    columns = slice(first, last + 1) if last - first < width else device.put(places)
    for name, values in (own | {"root": group.vertices[own["root"]]}).items():
        grids[name][: values.size // width, columns] = device.put(values).reshape(-1, width)


def _split(problem: BalanceProblem) -> list[Group]:
    device, xp, sizes = problem.device, problem.device.xp, np.diff(problem.starts)
    component = device.put(group_of_each(problem.starts))
    large = to_host(count_each(component[problem.source], len(sizes))) > MAX_BULK_EDGES
    _, group = np.unique(np.where(large, -1 - np.arange(len(sizes)), problem.totals), return_inverse=True)
    of_vertex = device.put(group)[component]

    groups, number = [], xp.empty(problem.vertices, xp.int32)
    members = _members(group), _members(of_vertex), _members(of_vertex[problem.source])
    for components, vertices, edges in zip(*members, strict=True):
        number[vertices] = xp.arange(len(vertices), dtype=xp.int32)
        part = replace(
            problem,
            starts=starts_of(sizes[components]),
            source=number[problem.source[edges]],
            target=number[problem.target[edges]],
            negative=problem.negative[edges],
            totals=problem.totals[components],
        )
        engine = Balancer(part) if len(components) == 1 else BulkBalancer(part)
        groups.append(Group(engine, int(part.totals[0]), components, vertices, edges))
    return groups


def _members(group: Array) -> list[Array]:
    """For each group, its members in ascending order, as int32."""
    xp = device_of(group).xp
    members = xp.argsort(group, kind="stable").astype(xp.int32)
    return xp.split(members, np.cumsum(to_host(count_each(group, int(group.max()) + 1)))[:-1].tolist())
