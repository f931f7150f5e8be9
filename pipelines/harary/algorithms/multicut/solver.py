"""Solves a multicut problem with one of three efforts, each of which goes on where the one before ends.

`fast` contracts and refines once. `default` adds cycles for as long as they pay. `best` adds a lower bound,
which guides further cycles until they meet it or time runs out.
"""

from typing import NamedTuple

from harary_kernels.runtime.device import CPU, Array, Device
from harary_kernels.runtime.sums import exact_sum

from ...core.deadline import Deadline, TimeLimit
from ...core.messages import progress
from ...core.options.multicut import Effort
from .multilevel import SMALL_ARCS
from .problem import Encoding, Problem
from .search import Search


class Solution(NamedTuple):
    labels: Array  # for each vertex, the smallest vertex of its cluster
    cycles: int
    cut_short: bool
    gap: float | None = None  # no clustering has an energy lower than that of `labels` by more than this


def solve(problem: Problem, effort: Effort, seed: int, deadline: Deadline, bounds: bool = False) -> Solution:
    """Return the best clusters found. With `bounds`, a lower bound gets at least half of the time."""
    guides = effort == "best"
    searching = TimeLimit(deadline.remaining / 2) if bounds and not guides else deadline
    placed = problem.to(place_for(len(problem.cost), problem.device))
    encoding = Encoding(placed)
    init = None if placed.init is None else encoding.encoded(placed.init)
    search = Search(encoding.level, seed, searching)
    if search.disagreement:
        search.start(init)
        if problem.cannot_link is not None:
            search.keep(encoding.separated(search.labels))
    if search.disagreement and effort != "fast":
        with progress("Clustering", None, "cycles") as advance:
            while search.pays() and not searching.expired:
                search.improve()
                advance(search.cycles)
        search.polish()
    cut_short, lower = search.disagreement > 0 and searching.expired, 0
    if search.disagreement and (bounds or guides):
        from .bounding import bound_search

        lower, is_open = bound_search(search, seed, deadline, guides)
        cut_short |= is_open
    gap = encoding.in_costs(max(search.disagreement - lower, 0)) if bounds or guides else None
    labels = encoding.decoded(encoding.separated(search.labels))
    if init is not None and _is_better(placed, start := encoding.decoded(init), labels):
        labels = start
    return Solution(problem.device.put(labels), search.cycles, cut_short, gap)


def cpu_seconds(edges: int, effort: Effort) -> float:
    return edges * (1e-6 if effort == "fast" else 2e-5)


def place_for(edges: int, device: Device) -> Device:
    """Return where to solve a problem that lies on `device`. A small one takes only sequential steps."""
    return CPU if 2 * edges <= SMALL_ARCS else device


def _is_better(problem: Problem, labels: Array, other: Array) -> bool:
    """Return whether `labels` have less energy than `other`, by the exact costs rather than the rounded."""
    cut = problem.is_cut(labels)
    change = problem.device.xp.where(cut, problem.cost, -problem.cost)[cut != problem.is_cut(other)]
    return len(change) > 0 and exact_sum(change[change < 0]) > exact_sum(change[change > 0])
