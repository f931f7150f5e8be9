"""The one-mode projection of a two-mode signed graph: a tie between members that have neighbours in common.

A member walks the lists of its neighbours, and counts the later members that it meets there, as in a sparse
product (Gustavson, ACM TOMS 4, 1978). The counts of one member are judged at once and then forgotten. A first
pass tallies the ties that are kept and a second writes them, so memory follows those and not all pairs.
"""

from typing import NamedTuple

import numpy as np

from ..graph.csr import Csr
from ..runtime.arrays import gather, sequence
from ..runtime.device import Array, device_of, to_host

ROUNDING = 2.0**-50  # a weight that is smaller is zero, but for the rounding of a mean
HALF_BITS = 26  # an agreement is added as two integers of this many bits, so that no order changes the sum
KEPT, PAIRS, HIGH, LOW = range(4)


class Incidence(NamedTuple):
    """The edges of a two-mode graph, as entries of its members. Each mode is numbered from 0."""

    offsets: Array  # int64: the entries of member u are offsets[u] to offsets[u + 1] - 1
    neighbours: Array  # int32 per entry
    places: Array  # int32 per entry: where it stands in `lists`
    list_starts: Array  # int64: where each neighbour's list starts, and then where the last ends
    lists: Array  # uint32: each neighbour's members in ascending order, doubled, plus 1 for a negative edge
    ends: Array  # int32 per member: the first member of the next graph
    width: int  # the most neighbours that one graph has


class Rule(NamedTuple):
    """Which pairs are ties. With `is_backbone` a pair's agreements decide, and otherwise their share."""

    min_common: int
    min_abs: float
    threshold: Array  # float64 per member
    line: Array  # int64 per member. The pair (u, v) has the cell line[u] + kind[v] of the next two
    kind: Array  # int32 per member
    few: Array  # int32: the most agreements of a negative tie
    many: Array  # int32: the fewest agreements of a positive tie
    is_backbone: bool


class Ties(NamedTuple):
    """In ascending order of (source, target), each from its lower end."""

    source: Array  # int32
    target: Array  # int32
    weight: Array  # float64
    sign: Array  # int8
    common: Array  # int32: neighbours of both ends
    agreements: Array  # int32: those of them with which both have the same sign


def incidence_of(csr: Csr, sign: Array, is_member: np.ndarray, vertex_starts: np.ndarray) -> Incidence:
    """The incidence of graphs that stand side by side. Each edge has one end that `is_member`."""
    device, xp, degrees = csr.device, csr.device.xp, to_host(csr.degrees)
    before = np.append(0, np.cumsum(is_member))
    number = device.put(np.where(is_member, before[:-1], np.arange(len(degrees)) - before[:-1]), np.int32)
    inward, starts = gather(device.put(is_member), csr.heads), before[vertex_starts]
    listed, own = csr.edges[inward], ~inward
    place = xp.empty(len(sign), np.int32)
    place[listed] = sequence(device, len(sign))
    return Incidence(
        device.put(np.append(0, np.cumsum(degrees[is_member])), np.int64),
        gather(number, csr.heads[own]),
        gather(place, csr.edges[own]),
        device.put(np.append(0, np.cumsum(degrees[~is_member])), np.int64),
        device.put(
            2 * gather(number, csr.heads[inward]).view(np.uint32) + (gather(sign, listed) < 0), np.uint32
        ),
        device.put(np.repeat(starts[1:], np.diff(starts)), np.int32),
        max(int(np.diff(vertex_starts - starts).max()), 1),
    )


def tally(incidence: Incidence, rule: Rule, members: np.ndarray) -> np.ndarray:
    """On the host, a row of int64 for each member's pairs with later ones. Only `members` are counted.

    A row has the ties `KEPT`, the `PAIRS` with enough in common, and the `HIGH` and `LOW` half of the sum of
    their agreements. A backbone has only the first.
    """
    device = device_of(incidence.offsets)
    totals = device.xp.zeros((len(incidence.ends), 4), np.int64)
    nothing = _empty_ties(device.xp, 0)
    device.twin(__name__).project(
        incidence, rule, device.put(members, np.int32), totals, totals[:0].ravel(), nothing
    )
    return to_host(totals)


def mean_agreement(totals: np.ndarray) -> float:
    """The mean over the pairs that some rows of a `tally` count, or 0 without any."""
    pairs, high, low = (sum(totals[:, each].tolist()) for each in (PAIRS, HIGH, LOW))
    return ((high << HALF_BITS) + low) / (max(pairs, 1) << 2 * HALF_BITS)


def find_ties(incidence: Incidence, rule: Rule, kept: np.ndarray) -> Ties:
    """The ties, given how many each member has `kept` in a `tally` under the same rule."""
    device = device_of(incidence.offsets)
    ties, members = _empty_ties(device.xp, int(kept.sum())), device.put(np.flatnonzero(kept), np.int32)
    totals, firsts = device.xp.zeros((len(kept), 4), np.int64), device.put(np.cumsum(kept) - kept, np.int64)
    device.twin(__name__).project(incidence, rule, members, totals, firsts, ties)
    return ties


def _empty_ties(xp: Array, count: int) -> Ties:
    types = (np.int32, np.int32, np.float64, np.int8, np.int32, np.int32)
    return Ties._make(xp.empty(count, each) for each in types)
