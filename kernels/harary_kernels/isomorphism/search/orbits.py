"""The orbits of the automorphisms found so far, as a union-find over the vertices of one component."""

import numpy as np

from ...runtime.jit import in_place
from .colouring import records
from .path import NONE


def empty_orbits(size: int) -> np.ndarray:
    """Arrays for `size` vertices. The root of an orbit holds its size, and the last level that tried it."""
    return records(size, "parent", "members", "tried_at")


@in_place
def separate(orbits: np.ndarray, size: int) -> None:
    """Put each vertex in an orbit of its own."""
    for vertex in range(size):
        orbits[vertex]["parent"], orbits[vertex]["members"], orbits[vertex]["tried_at"] = vertex, 1, NONE


@in_place
def orbit_of(orbits: np.ndarray, vertex: int) -> int:
    while orbits[vertex]["parent"] != vertex:
        vertex = orbits[vertex]["parent"]
    return vertex


@in_place
def join(orbits: np.ndarray, a: int, b: int) -> None:
    a, b = orbit_of(orbits, a), orbit_of(orbits, b)
    if a != b:
        small, large = (a, b) if orbits[a]["members"] < orbits[b]["members"] else (b, a)
        orbits[small]["parent"] = large
        orbits[large]["members"] += orbits[small]["members"]


@in_place
def is_new_at(orbits: np.ndarray, vertex: int, depth: int) -> bool:
    """Whether level `depth` has not yet tried the orbit of `vertex`. It now has."""
    root = orbits[orbit_of(orbits, vertex)]
    new = root["tried_at"] != depth
    root["tried_at"] = depth
    return new
