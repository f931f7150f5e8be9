"""Sorts pieces into classes by walks and by backtracking, without comparing all pairs.

Pieces with the same colours form a group. Each pass matches the pieces of a group against its first, and
those that fail form the next pass's groups. Between passes, walks split the groups further. Pieces that
are left after a few passes get their canonical order, which sorts them whatever the number of classes.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from harary_kernels.isomorphism import labelling, search
from harary_kernels.isomorphism.refinement import ColouredGraph, Pieces, combine
from harary_kernels.runtime.device import Array, device_of, to_host

from ...core.deadline import Deadline
from ...core.errors import RunError
from ...core.messages import progress
from .components import lay_out
from .grouping import first_copies, group_of_each, multiplicity, sum_by
from .walking import FROM_EDGES, FROM_PAIRS, FROM_VERTICES, Starts, count_walks, refine_by_walks

WALKS_PER_PASS = 512
"""So many walks cost about one failed match. A piece takes its walks once passes have cost it as much."""

MATCHING_PASSES = 3
POLL_SECONDS = 0.2

Outcome = TypeVar("Outcome")


class Names(NamedTuple):
    name: Array  # uint64 per vertex
    undecided: Array  # bool per vertex: time ran out, and its name means nothing


@dataclass
class Searcher:
    seed: int
    deadline: Deadline
    exhausted: bool = False  # some pair of pieces was told apart only by backtracking

    def name_pieces(self, graph: ColouredGraph, piece: Array, count: int) -> Names:
        """Name each vertex after its image in the first piece that is isomorphic to its own."""
        device = graph.device
        pieces, place = lay_out(graph, piece, count, self.seed)
        image = np.arange(len(piece))
        unsettled = np.ones(count, bool)
        passes = 0
        while unsettled.any() and not self.deadline.expired:
            # Walks from all pairs are for groups that the first pass has shown to be mixed.
            for starts, paid in (FROM_VERTICES, passes), (FROM_EDGES, passes), (FROM_PAIRS, passes - 1):
                pieces = self._walk(pieces, unsettled, starts, paid)
            if passes == MATCHING_PASSES:
                pieces = self._label(pieces, unsettled)
            self._match_groups(pieces, unsettled, image)
            passes += 1
        name = combine(graph.colour, device.put(image)[place])
        return Names(name, device.put(unsettled)[piece])

    def _walk(self, pieces: Pieces, unsettled: np.ndarray, starts: Starts, passes: int) -> Pieces:
        """Walk the pieces whose turn has come after so many `passes`."""
        walks = count_walks(pieces, starts)
        chosen = unsettled & (walks > 0) & (walks // WALKS_PER_PASS == passes)
        if not chosen.any():
            return pieces
        pieces = refine_by_walks(pieces, device_of(pieces.first).put(chosen), starts, self.deadline)
        unsettled[unsettled] = multiplicity(_digests(pieces)[unsettled]) > 1
        return pieces

    def _label(self, pieces: Pieces, unsettled: np.ndarray) -> Pieces:
        """Colour the vertices of the unsettled pieces by their canonical forms, if there is time for all."""
        on_host = Pieces(*map(to_host, pieces))
        found, _ = label_in_time(on_host, np.flatnonzero(unsettled), self.deadline)
        if not found.done[unsettled].all():
            return pieces
        name = combine(np.repeat(found.digest, np.diff(on_host.first)), found.position)
        return pieces._replace(colour=device_of(pieces.first).put(name))

    def _match_groups(self, pieces: Pieces, unsettled: np.ndarray, image: np.ndarray) -> None:
        members = np.flatnonzero(unsettled)
        model = members[first_copies(_digests(pieces)[members])]
        others = np.flatnonzero(model != members)
        others = others[np.argsort(model[others], kind="stable")]
        matches = search.Matches(model[others], members[others], np.full(len(others), search.STOPPED), image)
        if len(others):
            _match_in_time(Pieces(*map(to_host, pieces)), matches, self.deadline)
        unsettled[model] = False
        unsettled[matches.piece[matches.outcome == search.MATCHED]] = False
        self.exhausted |= bool((matches.outcome == search.EXHAUSTED).any())


def _digests(pieces: Pieces) -> np.ndarray:
    return to_host(sum_by(group_of_each(pieces.first), pieces.colour, len(pieces.first) - 1))


def _match_in_time(pieces: Pieces, matches: search.Matches, deadline: Deadline) -> None:
    search.load()
    work = partial(search.match_pieces, pieces, matches)
    _in_time(work, deadline, len(matches.piece), "pairs", lambda: (matches.outcome != search.STOPPED).sum())


def label_in_time(
    pieces: Pieces, chosen: np.ndarray, deadline: Deadline
) -> tuple[labelling.Labelling, labelling.Generators]:
    """The canonical orders and the generators of the `chosen` pieces, which are on the host."""
    labelling.load()
    found = labelling.Labelling.of(pieces)
    work = partial(labelling.label_pieces, pieces, chosen, found)
    try:
        return found, _in_time(work, deadline, len(chosen), "pieces", found.done.sum)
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
