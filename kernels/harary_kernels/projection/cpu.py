"""The Numba twin of `projection.cu`.

Where most members have most neighbours, as in a parliament, a pair is counted faster from two rows of bits.
"""

import numpy as np

from ..runtime.jit import in_place, in_threads, inlined, popcount, serial
from . import HALF_BITS, HIGH, KEPT, LOW, PAIRS, ROUNDING, Incidence, Rule, Ties

STEPS_PER_TASK = 2**24
SPARSE = 8  # if the later members outnumber a member's steps by this factor, it lists those that it meets


def project(
    incidence: Incidence, rule: Rule, members: np.ndarray, totals: np.ndarray, firsts: np.ndarray, ties: Ties
) -> None:
    size, words = len(totals), -(-incidence.width // 64)
    pairs, lengths = int((incidence.ends - np.arange(size)).sum()), np.diff(incidence.list_starts)
    steps = int(lengths @ lengths) // 2
    is_dense = pairs * words < steps and size * words < len(incidence.places)
    bits = np.zeros((size * is_dense, 2, words), np.uint64)
    _set_bits(incidence, bits)
    steps = (
        (pairs * words if is_dense else steps if rule.min_common else steps + pairs) * len(members) // size
    )
    tasks = min(steps // max(STEPS_PER_TASK, 16 * size) + 2, len(members))
    in_threads(
        lambda task: _project(incidence, bits, rule, members[task::tasks].copy(), totals, firsts, ties),
        range(tasks),
        steps // max(tasks, 1),
    )


@in_place
def _set_bits(incidence: Incidence, bits: np.ndarray) -> None:
    """A member's first row marks its neighbours, and its second those with a negative edge."""
    for neighbour in range(len(incidence.list_starts) - 1 if len(bits) else 0):
        word, bit = divmod(neighbour % incidence.width, 64)
        for own in incidence.lists[incidence.list_starts[neighbour] : incidence.list_starts[neighbour + 1]]:
            bits[own >> 1, 0, word] |= np.uint64(1) << np.uint64(bit)
            bits[own >> 1, 1, word] |= np.uint64(own & 1) << np.uint64(bit)


@serial
def _project(
    incidence: Incidence,
    bits: np.ndarray,
    rule: Rule,
    members: np.ndarray,
    totals: np.ndarray,
    firsts: np.ndarray,
    ties: Ties,
) -> None:
    """`counts[2 * v]` has the agreements of the member at hand with `v`, and the next its disagreements."""
    counts, met = np.zeros(2 * len(totals), np.int32), np.empty(len(totals), np.uint32)
    for u in members:
        end = incidence.ends[u]
        if rule.min_common and not len(bits) and SPARSE * _steps(incidence, u) < end - u:
            found = _meet(incidence, u, counts, met)
            if len(firsts):
                met[:found].sort()
            _judge(rule, u, met[:found], counts, totals[u], firsts, ties)
            for v in met[:found]:
                counts[2 * v] = counts[2 * v + 1] = 0
            continue
        if len(bits):
            _compare(bits, u, end, counts)
        else:
            _walk(incidence, u, counts)
        found = 0
        for v in range(np.uint32(u + 1), np.uint32(end)):
            met[found] = v
            found += counts[2 * v] + counts[2 * v + 1] >= rule.min_common
        _judge(rule, u, met[:found], counts, totals[u], firsts, ties)
        counts[2 * u : 2 * end] = 0


@inlined
def _later(incidence: Incidence, entry: int) -> range:
    """The places that follow an entry in its neighbour's list. Numba does not wrap unsigned indices."""
    stop = incidence.list_starts[incidence.neighbours[entry] + 1]
    return range(np.uint64(incidence.places[entry] + 1), np.uint64(stop))


@in_place
def _steps(incidence: Incidence, u: int) -> int:
    steps = 0
    for entry in range(incidence.offsets[u], incidence.offsets[u + 1]):
        steps += incidence.list_starts[incidence.neighbours[entry] + 1] - incidence.places[entry] - 1
    return steps


@in_place
def _walk(incidence: Incidence, u: int, counts: np.ndarray) -> None:
    for entry in range(incidence.offsets[u], incidence.offsets[u + 1]):
        own = incidence.lists[incidence.places[entry]] & np.uint32(1)
        for place in _later(incidence, entry):
            counts[incidence.lists[place] ^ own] += 1


@in_place
def _meet(incidence: Incidence, u: int, counts: np.ndarray, met: np.ndarray) -> int:
    """As `_walk`. It also lists the members that it counts in `met`, and returns how many they are."""
    found = 0
    for entry in range(incidence.offsets[u], incidence.offsets[u + 1]):
        own = incidence.lists[incidence.places[entry]] & np.uint32(1)
        for place in _later(incidence, entry):
            other = incidence.lists[place]
            met[found] = other >> 1
            found += counts[other] + counts[other ^ np.uint32(1)] == 0
            counts[other ^ own] += 1
    return found


@in_place
def _compare(bits: np.ndarray, u: int, end: int, counts: np.ndarray) -> None:
    has, opposes = bits[u, 0], bits[u, 1]
    for v in range(u + 1, end):
        other_has, other_opposes, common, disagreements = bits[v, 0], bits[v, 1], 0, 0
        for word in range(len(has)):
            both = has[word] & other_has[word]
            common += popcount(both)
            disagreements += popcount(both & (opposes[word] ^ other_opposes[word]))
        counts[2 * v], counts[2 * v + 1] = common - disagreements, disagreements


@in_place
def _judge(
    rule: Rule, u: int, met: np.ndarray, counts: np.ndarray, total: np.ndarray, firsts: np.ndarray, ties: Ties
) -> None:
    kept = pairs = high = low = 0
    threshold, least = rule.threshold[u], max(rule.min_abs, ROUNDING)
    for v in met:
        agreements, common = counts[2 * v], counts[2 * v] + counts[2 * v + 1]
        if common < rule.min_common:
            continue
        if rule.is_backbone:
            cell = rule.line[u] + rule.kind[v]
            weight = float(int(agreements >= rule.many[cell]) - int(agreements <= rule.few[cell]))
        else:
            share = (2 * agreements - common) / common
            fixed, weight = int(share * 2.0 ** (2 * HALF_BITS)), share - threshold
            pairs, high, low = pairs + 1, high + (fixed >> HALF_BITS), low + (fixed & 2**HALF_BITS - 1)
        if len(firsts) and abs(weight) >= least:
            tie = firsts[u] + kept
            ties.source[tie], ties.target[tie], ties.weight[tie] = u, v, weight
            ties.sign[tie], ties.common[tie], ties.agreements[tie] = 2 * (weight > 0) - 1, common, agreements
        kept += abs(weight) >= least
    total[KEPT], total[PAIRS], total[HIGH], total[LOW] = kept, pairs, high, low
