"""The measures of Rusnak and Tesic (Data Mining and Knowledge Discovery 35, 2021), from exact counts.

Each comes from integers by correctly rounded steps, so it has the same bits on every device. A tie gives
every vertex half a state, so majorities are counted in halves, and the mean of two ends in quarters.
"""

from typing import NamedTuple

from ...runtime.device import Array, device_of


class Cloud(NamedTuple):
    """Counts over the balanced states of a graph, as int32. There are fewer than 2^30 states."""

    states: Array  # for each vertex: the states of its component
    ties: Array  # for each vertex: those with no majority
    majority: Array  # for each vertex: those with it in the majority
    in_tree: Array  # for each edge: the trees that hold it
    negative: Array  # for each edge: the states in which it is negative

    def status_error(self) -> Array:
        """The standard error of each status, as a mean of two or more states that count 0, 1/2 or 1."""
        xp = device_of(self.states).xp
        states, halves = self.states.astype(xp.int64), 2 * self.majority.astype(xp.int64) + self.ties
        spread = states * (2 * halves - self.ties) - halves * halves
        return xp.sqrt(spread / (4 * states * states) / (states - 1))


class Measures(NamedTuple):
    status: Array  # float64 for each vertex, as is the next
    influence: Array
    flipped: Array  # uint32 for each edge: the states that flip its sign
    agreement: Array  # uint32 for each edge, in quarters of a state, as is the next
    authority: Array


def measure(cloud: Cloud, source: Array, target: Array, negative: Array, degree: Array) -> Measures:
    """A negative edge has one end in the majority, and a positive edge has both or neither."""
    measures: Measures = device_of(source).twin(__name__).measure(cloud, source, target, negative, degree)
    return measures
