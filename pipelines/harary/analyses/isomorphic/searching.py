"""Sorts pieces into classes by walks and by backtracking, without comparing all pairs.

Pieces with the same colours form a group. Each pass matches the pieces of a group against its first, and
those that fail form the next pass's groups. Between passes, walks split the groups further.
"""

from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from harary_kernels.isomorphism import search
from harary_kernels.isomorphism.refinement import ColouredGraph, Pieces, combine
from harary_kernels.runtime.device import Array, device_of, to_host

from ...core.deadline import Deadline
from ...core.messages import progress
from .grouping import first_copies, group_of_each, multiplicity, sum_by
from .pieces import lay_out
from .walking import FROM_EDGES, FROM_PAIRS, FROM_VERTICES, Starts, count_walks, refine_by_walks

WALKS_PER_PASS = 512
"""So many walks cost about one failed match. A piece takes its walks once passes have cost it as much."""

POLL_SECONDS = 0.2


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
    """Search on a second thread, so that this one stays free for the clock, progress and Ctrl-C."""
    search.load()
    stop = np.zeros(1, np.int64)
    with ThreadPoolExecutor(1) as pool, progress("Searching", len(matches.piece), "pairs") as advance:
        try:
            running = pool.submit(search.match_pieces, pieces, matches, stop)
            while not (deadline.expired or wait([running], min(POLL_SECONDS, deadline.remaining)).done):
                advance(int((matches.outcome != search.STOPPED).sum()))
        finally:
            stop[0] = 1
    running.result()
