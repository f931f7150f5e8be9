"""Automorphisms as lists of the vertices that they move, so that a swap of twins takes two entries."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...runtime.jit import in_place
from ..search.orbits import join


class Generators(NamedTuple):
    """Entries of equal `number` are consecutive, and make one permutation."""

    number: np.ndarray  # int64
    vertex: np.ndarray  # int32
    image: np.ndarray  # int32

    @classmethod
    def joined(cls, parts: Sequence["Generators"]) -> "Generators":
        """Each part's numbers go on from those of the part before it."""
        renumbered, earlier = [], 0
        for part in parts:
            renumbered.append(part._replace(number=part.number + earlier))
            earlier += part.number.max(initial=-1) + 1
        return cls(*map(np.concatenate, zip(*renumbered, strict=True)))


class Arcs(NamedTuple):
    """A CSR with labels. The heads of each vertex ascend, and no two arcs are equal in all."""

    offsets: np.ndarray
    heads: np.ndarray
    labels: np.ndarray


@in_place
def all_preserve(arcs: Arcs, generators: Generators, image: np.ndarray, slots: np.ndarray) -> bool:
    """Whether each of the permutations maps arcs to equal arcs.

    `image` is the identity, and stays so. `slots` is scratch: an int64 for each vertex, of any value.
    """
    first, count = 0, len(generators.number)
    for end in range(1, count + 1):
        if end == count or generators.number[end] != generators.number[first]:
            for entry in range(first, end):
                image[generators.vertex[entry]] = generators.image[entry]
            holds = preserves(arcs, generators.vertex[first:end], image, slots)
            for vertex in generators.vertex[first:end]:
                image[vertex] = vertex
            if not holds:
                return False
            first = end
    return True


@in_place
def preserves(arcs: Arcs, moved: np.ndarray, image: np.ndarray, slots: np.ndarray) -> bool:
    for vertex in moved:
        start, end = arcs.offsets[image[vertex]], arcs.offsets[image[vertex] + 1]
        for arc in range(end - 1, start - 1, -1):
            slots[np.uint32(arcs.heads[arc])] = arc
        for arc in range(arcs.offsets[vertex], arcs.offsets[vertex + 1]):
            head = image[np.uint32(arcs.heads[arc])]
            low = min(max(slots[np.uint64(head)], start), end)
            while low < end and arcs.heads[low] == head and arcs.labels[low] != arcs.labels[arc]:
                low += 1
            if low == end or arcs.heads[low] != head:
                return False
    return True


@in_place
def join_orbits(orbits: np.ndarray, generators: Generators, first: int, end: int) -> None:
    for entry in range(first, end):
        join(orbits, int(generators.vertex[entry]), int(generators.image[entry]))


@in_place
def part_orbits(orbits: np.ndarray, generators: Generators, first: int, end: int) -> None:
    """Undo `join_orbits`, where no other entries have joined any."""
    for vertex in generators.vertex[first:end]:
        orbits[vertex]["parent"], orbits[vertex]["members"] = vertex, 1
