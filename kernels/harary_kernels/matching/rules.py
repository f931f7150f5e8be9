"""What both devices take as input. `rules.cuh` declares the same structs."""

from typing import NamedTuple

from ..runtime.device import Array

FREE = -1


class Edges(NamedTuple):
    size: int
    source: Array  # int32
    target: Array  # int32
    weight: Array  # float64

    @property
    def columns(self) -> tuple[Array, Array, Array]:
        return self.source, self.target, self.weight


class Rule(NamedTuple):
    threshold: float  # only edges strictly above it qualify; it is not negative
    hashed: bool  # whether `tie_hash` decides between equal weights before the smaller neighbour does
    seed: int
    rounds: int  # the most rounds to run
    growth_divisor: int  # unless 0, stop once newly matched vertices / (earlier ones + 1) < 1 / this
