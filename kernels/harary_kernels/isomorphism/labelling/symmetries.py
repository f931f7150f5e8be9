"""Finds the orbit of a level's first child, once the subtree of that child is searched."""

from typing import Any

import numpy as np

from ...runtime.jit import in_place
from ..search.backtracking import MATCHED, descend, is_stopped
from ..search.colouring import Component, undo
from ..search.orbits import is_new_at, orbit_of, separate
from ..search.path import NONE, refines_in_step
from .generators import Arcs, join_orbits, preserves
from .rule import WORSE, branch, compare
from .state import COLLIDED, FULL, State

SAMPLE = 4  # children that are tried before a whole cell is listed


@in_place
def list_children(state: State, depth: int, count: Any) -> int:
    """List at most `count` vertices from all over the target cell of level `depth`, and return how many."""
    level, colouring = state.path.levels[depth], state.search.colouring
    undo(colouring, level["cells"], level["splitters"])
    count = min(count, level["length"])
    for index in range(count):
        state.listed[index] = colouring.order[level["start"] + index * level["length"] // count]
    return int(count)


@in_place
def push(state: State, value: int) -> None:
    if state.counts["top"] == len(state.stack):
        state.counts["status"] = FULL
    else:
        state.stack[state.counts["top"]] = value
        state.counts["top"] += 1


@in_place
def find_orbit(state: State, component: Component, depth: int) -> None:
    """Complete the level's generators, and stack a child and the size of each orbit that may be better."""
    level, frame, counts, orbits = state.path.levels[depth], state.frames[depth], state.counts, state.orbits
    counts["stamp"] += 1
    if frame["end"] != NONE:
        tied = frame["end"] - frame["base"]
        for index in range(tied):
            state.listed[index] = state.stack[frame["base"] + index]
        counts["top"] = frame["base"]
        _match_children(state, component, depth, state.listed[:tied])
    else:
        _match_children(state, component, depth, state.listed[: list_children(state, depth, SAMPLE)])
        if level["orbit"] < level["length"]:
            _match_children(
                state, component, depth, state.listed[: list_children(state, depth, level["length"])]
            )

    counts["stamp"] += 1
    rivals = 0
    for vertex in state.stack[frame["base"] : counts["top"]]:
        if is_new_at(orbits, vertex, counts["stamp"]):
            state.listed[rivals], rivals = vertex, rivals + 1
    counts["top"] = frame["next"] = frame["base"]
    for vertex in state.listed[:rivals]:
        push(state, vertex)
        push(state, orbits[orbit_of(orbits, vertex)]["members"])
    frame["end"], frame["own_entries"] = counts["top"], counts["entries"]


@in_place
def _match_children(state: State, component: Component, depth: int, children: np.ndarray) -> None:
    search, path, orbits, level = state.search, state.path, state.orbits, state.path.levels[depth]
    for vertex in children:
        is_known = orbit_of(orbits, vertex) == orbit_of(orbits, level["vertex"])
        if is_known or not is_new_at(orbits, vertex, state.counts["stamp"]):
            continue
        if is_stopped(search) or state.counts["status"]:
            return
        branch(path, search.colouring, depth, vertex)
        if not refines_in_step(path, component, search.colouring, component, depth + 1):
            if compare(path, search.colouring, component, depth, vertex) != WORSE:
                push(state, vertex)
        elif descend(search, path, component, component, depth + 1, level["closes"]) != MATCHED:
            push(state, vertex)
        else:
            if not _add_generator(state, component, depth):
                separate(search.orbits, len(component.colour))
                descend(search, path, component, component, level["closes"], path.totals["depth"])
                if not (is_stopped(search) or _add_generator(state, component, depth)):
                    state.counts["status"] = COLLIDED
            level["orbit"] = orbits[orbit_of(orbits, level["vertex"])]["members"]


@in_place
def _add_generator(state: State, component: Component, depth: int) -> bool:
    """Map each vertex that the path has fixed since `depth` to the one that is now in its place.

    An image that is not mapped itself goes back to the start of its chain. Returns whether that preserves its
    arcs; those of the others were compared on the way down. At a leaf there is no such image.
    """
    colouring, found, counts = state.search.colouring, state.generators, state.counts
    image, origin = state.image, state.origin
    first = end = counts["entries"]
    splitters = colouring.splitters[state.path.levels[depth]["splitters"] : colouring.totals["splitters"]]
    if first + 2 * len(splitters) > len(found.vertex):
        counts["status"] = FULL
        return True
    for cell in splitters:
        position = colouring.cells[cell]["start"]
        vertex, other = state.path.leaf[position]["vertex"], colouring.order[position]
        if image[vertex] != other:
            image[vertex], origin[other], found.vertex[end], end = other, vertex, vertex, end + 1
    mapped = end
    for start in found.vertex[first:mapped]:
        if origin[start] == start:
            last = image[start]
            while image[last] != last:
                last = image[last]
            image[last], found.vertex[end], end = start, last, end + 1
    holds = preserves(
        Arcs(component.offsets, component.heads, component.weights),
        found.vertex[mapped:end],
        image,
        colouring.keys,
    )
    for entry in range(first, end):
        vertex = found.vertex[entry]
        found.number[entry], found.image[entry] = counts["generators"], image[vertex]
        image[vertex] = origin[vertex] = vertex
    if holds:
        counts["entries"], counts["generators"] = end, counts["generators"] + 1
        join_orbits(state.orbits, found, first, end)
    return holds
