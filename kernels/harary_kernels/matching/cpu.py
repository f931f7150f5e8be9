"""The twin of `handshake.cu`, and the sequential ending of a greedy matching."""

import numpy as np

from ..runtime.hashing import draw
from ..runtime.jit import in_place, serial
from .rules import FREE, Edges, Rule

OFFER = np.dtype([("weight", np.float64), ("tie", np.uint32), ("neighbour", np.int32)])


def shake_hands(vertices: int, edges: Edges, rule: Rule) -> tuple[np.ndarray, Edges]:
    """The matching, and edges among which are all that still qualify and have two free ends."""
    mate = np.full(vertices, FREE, np.int32)
    live = np.arange(edges.size, dtype=np.int32)
    live = live[: _shake_hands(edges, rule, live, mate, np.zeros(vertices, OFFER))]
    return mate, Edges(len(live), edges.source.take(live), edges.target.take(live), edges.weight.take(live))


@in_place
def _shake_hands(edges: Edges, rule: Rule, live: np.ndarray, mate: np.ndarray, best: np.ndarray) -> int:
    matched, kept = 0, len(live)
    for _ in range(rule.rounds):
        kept = _make_offers(edges, rule, live[:kept], mate, best)
        newly_matched = _pair_mutual_choices(best, mate)
        if newly_matched == 0 or 0 < newly_matched * rule.growth_divisor <= matched:
            break
        matched += newly_matched
    return kept


def finish_in_order(edges: Edges, rule: Rule, mate: np.ndarray) -> np.ndarray:
    """`mate`, extended by those `edges` that have two free ends when their turn comes."""
    low, high = np.minimum(edges.source, edges.target), np.maximum(edges.source, edges.target)
    order = np.lexsort((high, low, ~_tie_hashes(edges, rule), -edges.weight))
    _take_free_edges(low[order], high[order], mate)
    return mate


@serial
def tie_hash(rule: Rule, a: int, b: int) -> np.uint32:
    """32 random bits that depend on the seed and the two ends alone."""
    if not rule.hashed:
        return np.uint32(0)
    return np.uint32(draw(rule.seed, np.int64(min(a, b)) << 32 | max(a, b)) >> np.uint64(32))


@serial
def _make_offers(edges: Edges, rule: Rule, live: np.ndarray, mate: np.ndarray, best: np.ndarray) -> int:
    """Offer each live edge to both of its ends. Returns how many stay live, at the front of `live`."""
    kept = 0
    for edge in live:
        a, b, weight = edges.source[edge], edges.target[edge], edges.weight[edge]
        if weight <= rule.threshold or a == b or mate[a] != FREE or mate[b] != FREE:
            continue
        live[kept] = edge
        kept += 1
        tie = tie_hash(rule, a, b)
        for vertex, neighbour in ((a, b), (b, a)):
            held = best[vertex]
            if weight > held.weight or (
                weight == held.weight and (tie > held.tie or (tie == held.tie and neighbour < held.neighbour))
            ):
                held.weight, held.tie, held.neighbour = weight, tie, neighbour
    return kept


@serial
def _pair_mutual_choices(best: np.ndarray, mate: np.ndarray) -> int:
    """Match the vertices that chose each other, count them, and withdraw all offers."""
    matched = 0
    for vertex in range(len(mate)):
        held = best[vertex]
        if held.weight > 0 and best[held.neighbour].neighbour == vertex:
            mate[vertex] = held.neighbour
            matched += 1
        held.weight = 0
    return matched


@serial
def _tie_hashes(edges: Edges, rule: Rule) -> np.ndarray:
    hashes = np.empty(edges.size, np.uint32)
    for edge in range(edges.size):
        hashes[edge] = tie_hash(rule, edges.source[edge], edges.target[edge])
    return hashes


@serial
def _take_free_edges(low: np.ndarray, high: np.ndarray, mate: np.ndarray) -> None:
    for edge in range(len(low)):
        a, b = low[edge], high[edge]
        if mate[a] == FREE and mate[b] == FREE:
            mate[a], mate[b] = b, a
