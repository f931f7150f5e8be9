"""Sorts components into classes by walks and by backtracking, without comparing all pairs.

Components with the same colours form a group. Each pass matches the components of a group against its first,
and those that fail form the next pass's groups. Between passes, walks split the groups further. Components
that are left after a few passes get their canonical order, which sorts them whatever the number of classes.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from harary_kernels.graph.layout import group_of_each
from harary_kernels.isomorphism import labelling, search
from harary_kernels.isomorphism.refinement import ColouredGraph, Components, combine
from harary_kernels.runtime.device import Array, device_of, to_host

from ...core.deadline import Deadline
from ...core.errors import RunError
from ...core.messages import progress
from .components import lay_out
from .grouping import first_copies, multiplicity, sum_by
from .walking import FROM_EDGES, FROM_PAIRS, FROM_VERTICES, Starts, count_walks, refine_by_walks

WALKS_PER_PASS = 512
"""So many walks cost about one failed match. A component takes its walks once passes have cost it as much."""

MATCHING_PASSES = 3
POLL_SECONDS = 0.2

Outcome = TypeVar("Outcome")


class Colours(NamedTuple):
    colour: Array  # uint64 per vertex
    undecided: Array  # bool per vertex: time ran out, and its colour means nothing


@dataclass
class Searcher:
    seed: int
    deadline: Deadline
    exhausted: bool = False  # some pair of components was told apart only by backtracking

    def colour_components(self, graph: ColouredGraph, component: Array, count: int) -> Colours:
        """Colour each vertex after its image in the first component that is isomorphic to its own."""
        device = graph.device
        components, place = lay_out(graph, component, count, self.seed)
        image = np.arange(len(component))
        undecided = np.ones(count, bool)
        passes = 0
        while undecided.any() and not self.deadline.expired:
            # Walks from all pairs are for groups that the first pass has shown to be mixed.
            for starts, paid in (FROM_VERTICES, passes), (FROM_EDGES, passes), (FROM_PAIRS, passes - 1):
                components = self._walk(components, undecided, starts, paid)
            if passes == MATCHING_PASSES:
                components = self._label(components, undecided)
            self._match_groups(components, undecided, image)
            passes += 1
        colour = combine(graph.colour, device.put(image)[place])
        return Colours(colour, device.put(undecided)[component])

    def _walk(self, components: Components, undecided: np.ndarray, starts: Starts, passes: int) -> Components:
        """Walk the components whose turn has come after so many `passes`."""
        walks = count_walks(components, starts)
        chosen = undecided & (walks > 0) & (walks // WALKS_PER_PASS == passes)
        if not chosen.any():
            return components
        components = refine_by_walks(
            components, device_of(components.first).put(chosen), starts, self.deadline
        )
        undecided[undecided] = multiplicity(_digests(components)[undecided]) > 1
        return components

    def _label(self, components: Components, undecided: np.ndarray) -> Components:
        """Colour the vertices of the undecided components by their canonical forms, if time allows."""
        on_host = Components(*map(to_host, components))
        found, _ = label_in_time(on_host, np.flatnonzero(undecided), self.deadline)
        if not found.done[undecided].all():
            return components
        colour = combine(np.repeat(found.digest, np.diff(on_host.first)), found.position)
        return components._replace(colour=device_of(components.first).put(colour))

    def _match_groups(self, components: Components, undecided: np.ndarray, image: np.ndarray) -> None:
        members = np.flatnonzero(undecided)
        model = members[first_copies(_digests(components)[members])]
        others = np.flatnonzero(model != members)
        others = others[np.argsort(model[others], kind="stable")]
        matches = search.Matches(model[others], members[others], np.full(len(others), search.STOPPED), image)
        if len(others):
            _match_in_time(Components(*map(to_host, components)), matches, self.deadline)
        undecided[model] = False
        undecided[matches.component[matches.outcome == search.MATCHED]] = False
        self.exhausted |= bool((matches.outcome == search.EXHAUSTED).any())


def _digests(components: Components) -> np.ndarray:
    return to_host(sum_by(group_of_each(components.first), components.colour, len(components.first) - 1))


def _match_in_time(components: Components, matches: search.Matches, deadline: Deadline) -> None:
    search.load()
    work = partial(search.match_components, components, matches)
    _in_time(
        work, deadline, len(matches.component), "pairs", lambda: (matches.outcome != search.STOPPED).sum()
    )


def label_in_time(
    components: Components, chosen: np.ndarray, deadline: Deadline
) -> tuple[labelling.Labelling, labelling.Generators]:
    """The canonical orders and the generators of the `chosen` components, which are on the host."""
    labelling.load()
    found = labelling.Labelling.of(components)
    work = partial(labelling.label_components, components, chosen, found)
    try:
        return found, _in_time(work, deadline, len(chosen), "components", found.done.sum)
    except ArithmeticError as error:
        raise RunError(f"{error}. Please report this input") from None


def _in_time(
    work: Callable[[np.ndarray], Outcome],
    deadline: Deadline,
    total: int,
    unit: str,
    done: Callable[[], float],
) -> Outcome:
    """Search on a second thread, so that this one stays free for the clock, progress and Ctrl-C."""
    stop = np.full(1, deadline.expired, np.int64)
    with ThreadPoolExecutor(1) as pool, progress("Searching", total, unit) as advance:
        try:
            running = pool.submit(work, stop)
            while not (deadline.expired or wait([running], min(POLL_SECONDS, deadline.remaining)).done):
                advance(int(done()))
        finally:
            stop[0] = 1
    return running.result()
