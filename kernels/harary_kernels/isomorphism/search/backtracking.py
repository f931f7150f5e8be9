"""Searches one component's tree for a path that keeps step with the recorded path of another, or of itself.

This is individualisation and refinement (McKay and Piperno, "Practical graph isomorphism, II", 2014), as a
loop over explicit levels. Three rules prune it:

- When a level fails, the search resumes at the deepest level that is not closed (see `path.py`).
- If the path's vertex has `orbit` images in its cell and any vertex of the other cell leads to a match, then
  that many do. So the search gives up after `length - orbit + 1` of them: after one, if the cell is an orbit.
- Where no level above is open, it tries one vertex of each known orbit of the searched component.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.jit import atomic_add, in_place
from .colouring import Colouring, Component, individualise, undo
from .orbits import is_new_at, join, orbit_of, separate
from .path import NONE, Path, record_path, refines_in_step

STOPPED, MATCHED, EXHAUSTED, REFINEMENT_DIFFERS = 0, 1, 2, 3
UNLIMITED = 2**62


class Search(NamedTuple):
    """What a search of one component changes as it goes."""

    colouring: Colouring
    orbits: np.ndarray
    work_limit: np.ndarray  # one int64: the colouring's work at which to give up
    stop: np.ndarray  # one int64, which another thread sets to end the search


@in_place
def is_stopped(search: Search) -> bool:
    return search.colouring.totals["work"] > search.work_limit[0] or atomic_add(search.stop, 0, 0) != 0


@in_place
def descend(search: Search, path: Path, model: Component, component: Component, top: int, bottom: int) -> int:
    """From a colouring in step at level `top`, reach level `bottom`: MATCHED, EXHAUSTED or STOPPED."""
    depth = top
    path.levels[depth]["tries"] = 0
    while depth < bottom:
        if is_stopped(search):
            return STOPPED
        level = path.levels[depth]
        if level["tries"] > level["length"] - level["orbit"]:
            depth = level["resume"]
            if depth < top:
                return EXHAUSTED
            continue
        vertex = _next_vertex(search.colouring, path, len(component.colour), depth)
        if level["resume"] == NONE and not is_new_at(search.orbits, vertex, depth):
            continue
        individualise(search.colouring, vertex)
        if refines_in_step(path, model, search.colouring, component, depth + 1):
            depth += 1
            path.levels[depth]["tries"] = 0
    return MATCHED


@in_place
def find_automorphisms(search: Search, path: Path, component: Component) -> None:
    """Record a path of `component`, with the orbit of its vertex at each level, and find all its orbits.

    Levels are taken from the bottom up, so every automorphism found so far fixes the path above the level.
    An automorphism is known as soon as its level closes, so one that moves few vertices costs little.
    """
    colouring, orbits, size = search.colouring, search.orbits, len(component.colour)
    record_path(path, colouring, component)
    separate(orbits, size)
    for depth in range(path.totals["depth"] - 1, -1, -1):
        level = path.levels[depth]
        level["tries"] = 0
        while (
            level["tries"] < level["length"] and level["orbit"] < level["length"] and not is_stopped(search)
        ):
            vertex = _next_vertex(colouring, path, size, depth)
            if orbit_of(orbits, vertex) != orbit_of(orbits, level["vertex"]) and is_new_at(
                orbits, vertex, depth
            ):
                _join_if_automorphic(search, path, component, depth, vertex)
                level["orbit"] = orbits[orbit_of(orbits, level["vertex"])]["members"]
    for vertex in range(size):
        orbits[vertex]["tried_at"] = NONE


@in_place
def _join_if_automorphic(search: Search, path: Path, component: Component, depth: int, vertex: int) -> None:
    """Look for an automorphism that takes the path's vertex at `depth` to `vertex`, and join its orbits."""
    colouring, level = search.colouring, path.levels[depth]
    individualise(colouring, vertex)
    if not refines_in_step(path, component, colouring, component, depth + 1):
        return
    if descend(search, path, component, component, depth + 1, level["closes"]) == MATCHED:
        for splitter in range(level["splitters"], colouring.totals["splitters"]):
            position = colouring.cells[colouring.splitters[splitter]]["start"]
            join(search.orbits, path.leaf[position]["vertex"], colouring.order[position])


@in_place
def _next_vertex(colouring: Colouring, path: Path, size: int, depth: int) -> int:
    """Undo to level `depth`, and return a vertex of its target cell that has not been tried.

    Undoing does not restore the order within a cell, so all but the first are taken in ascending order.
    """
    level = path.levels[depth]
    undo(colouring, level["cells"], level["splitters"])
    level["tries"] += 1
    if level["tries"] == 1:
        level["first"], level["last"] = colouring.order[level["start"] + level["length"] - 1], NONE
        return level["first"]
    start, end, vertex = level["start"], level["start"] + level["length"], level["last"] + 1
    if level["length"] * level["length"] > size:  # so large that its next vertex is near
        while vertex == level["first"] or not start <= colouring.vertices[vertex]["position"] < end:
            vertex += 1
    else:
        vertex = size
        for position in range(start, end):
            if (
                level["last"] < colouring.order[position] < vertex
                and colouring.order[position] != level["first"]
            ):
                vertex = colouring.order[position]
    level["last"] = vertex
    return vertex
