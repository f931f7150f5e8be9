"""Weighted matchings of an edge list, found in rounds of handshakes.

In a round, each free vertex chooses its heaviest free neighbour, and mutual choices become pairs (Preis,
STACS 1999; Birn, Osipov, Sanders, Schulz and Sitchinava, Euro-Par 2013). The two rules differ in how they
break ties and when they stop. Edges are int32 `source` and `target` with a float64 `weight`, and no pair is
listed twice. A matching is an int32 array that holds each vertex's partner, or `FREE`.
"""

from fractions import Fraction

from ..runtime.device import Array, device_of, to_host
from ..runtime.sums import exact_sum
from .rules import FREE, Edges, Rule

__all__ = ["FREE", "greedy_matching", "rama_matching"]

RAMA_ROUNDS = 10
RAMA_GROWTH_DIVISOR = 10

# A round usually removes half of the edges, but on a path of rising weights it removes two.
GREEDY_ROUNDS = 32


def greedy_matching(vertices: int, source: Array, target: Array, weight: Array, seed: int) -> Array:
    """What taking the edges of positive weight one by one gives, heaviest first.

    Equal weights go by descending `tie_hash`, then by ascending ends. An edge that both of its ends choose
    precedes every edge that could block it, so handshakes find only pairs of that sequential matching.
    """
    device = device_of(source)
    edges = Edges(len(source), source, target, weight)
    rule = Rule(threshold=0.0, hashed=True, seed=seed, rounds=GREEDY_ROUNDS, growth_divisor=0)
    mate, remaining = device.twin(__name__).shake_hands(int(vertices), edges, rule)
    if remaining.size == 0:
        return mate

    from .cpu import finish_in_order

    rest = Edges(remaining.size, *map(to_host, remaining.columns))
    return device.put(finish_in_order(rest, rule, to_host(mate)))


def rama_matching(vertices: int, source: Array, target: Array, weight: Array, mean_factor: float) -> Array:
    """The matching of RAMA (Abbas and Swoboda, CVPR 2022), in which ties go to the smallest neighbour."""
    edges = Edges(len(source), source, target, weight)
    threshold = _scaled_mean(weight[weight >= 0], mean_factor) if mean_factor else 0.0
    rule = Rule(threshold, hashed=False, seed=0, rounds=RAMA_ROUNDS, growth_divisor=RAMA_GROWTH_DIVISOR)
    return device_of(source).twin(__name__).shake_hands(int(vertices), edges, rule)[0]


def _scaled_mean(values: Array, factor: float) -> float:
    """`factor` times the mean, rounded once, so that equal values are never above their own mean."""
    if len(values) == 0:
        return 0.0
    return float(min(Fraction(factor) * exact_sum(values) / len(values), Fraction(float(values.max()))))
