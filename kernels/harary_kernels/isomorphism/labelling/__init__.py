"""The canonical order and the automorphisms of each of many components, on the host for both devices."""

import functools
from typing import NamedTuple

import numpy as np

from ...runtime.hashing import draw
from ...runtime.jit import in_place, in_threads, slices
from ..refinement import Components
from ..search import component_of, no_components
from .generators import Arcs, Generators, all_preserve
from .rule import path_hash
from .state import COLLIDED, FULL, State, empty_state
from .tree import search_tree

__all__ = ["Arcs", "Generators", "Labelling", "all_preserve", "label_components", "load"]

FIRST_CAPACITY = 2**23  # entries; only those that are used take memory
COMPONENTS_FOR_THREADS = 1024


class Labelling(NamedTuple):
    """Arrays for the answers. Vertices count through all components."""

    done: np.ndarray  # bool per component
    digest: np.ndarray  # uint64 per component: a hash of its canonical form
    position: np.ndarray  # int32 per vertex: its place in its component's canonical order
    factor: np.ndarray  # int32 per vertex; the order of a component's group is the product of its own

    @classmethod
    def of(cls, components: Components) -> "Labelling":
        count, vertices = len(components.first) - 1, len(components.colour)
        return cls(
            np.zeros(count, bool),
            np.zeros(count, np.uint64),
            np.zeros(vertices, np.int32),
            np.ones(vertices, np.int32),
        )


def label_components(
    components: Components, chosen: np.ndarray, labelling: Labelling, stop: np.ndarray
) -> Generators:
    """Fill in `labelling` for the int64 `chosen` components. It returns soon after `stop`, one int64, is set.

    It releases the GIL, and raises `ArithmeticError` if two paths that differ have one hash.
    """
    label = functools.partial(_label_in_turn, components, labelling, stop)
    if len(chosen) < COMPONENTS_FOR_THREADS:
        return label(chosen)
    parts = in_threads(label, [chosen[own] for own in slices(len(chosen))], work=32 * len(chosen))
    return Generators.joined(parts)


def _label_in_turn(
    components: Components, labelling: Labelling, stop: np.ndarray, chosen: np.ndarray
) -> Generators:
    size = int(np.diff(components.first)[chosen].max(initial=1))
    capacity, parts = FIRST_CAPACITY + 8 * size, []
    while True:
        state = empty_state(size, capacity, stop)
        done = _label_all(components, chosen, labelling, state)
        parts.append(Generators(*(column[: state.counts["entries"]] for column in state.generators)))
        if state.counts["status"] == COLLIDED:
            raise ArithmeticError("two hashes of the search collide")
        if state.counts["status"] != FULL:
            return Generators.joined(parts)
        chosen, capacity = chosen[done:], capacity if done else 8 * capacity


@functools.cache
def load() -> None:
    """Compile the search, or load it from the cache, on the calling thread, where Ctrl-C can reach it."""
    label_components(
        no_components(), np.zeros(0, np.int64), Labelling.of(no_components()), np.zeros(1, np.int64)
    )


@in_place
def _label_all(components: Components, chosen: np.ndarray, labelling: Labelling, state: State) -> int:
    """Returns how many are done."""
    path, counts = state.path, state.counts
    for index in range(len(chosen)):
        component, first, first_entry = (
            component_of(components, chosen[index]),
            components.first[chosen[index]],
            counts["entries"],
        )
        search_tree(state, component)
        if counts["status"]:
            counts["entries"] = first_entry
            return index
        digest = np.uint64(path_hash(path, 0, path.totals["depth"]))
        for position in range(len(component.colour)):
            vertex = path.leaf[position]["vertex"]
            labelling.position[first + vertex], digest = position, draw(digest, component.colour[vertex])
        for depth in range(path.totals["depth"]):
            labelling.factor[first + depth] = path.levels[depth]["orbit"]
        for entry in range(first_entry, counts["entries"]):
            state.generators.vertex[entry] += first
            state.generators.image[entry] += first
        labelling.digest[chosen[index]], labelling.done[chosen[index]] = digest, True
    return len(chosen)
