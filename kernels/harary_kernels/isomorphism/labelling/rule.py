"""Which leaf of the search tree is canonical. Any change here makes a new rule, with other hashes.

A level's *trace* is the list of its splitters' digests. Of the children of a level, the best has the least
trace; then the least trace one level further down its own best path; then the least hash of that whole path.
"""

from typing import Any

import numpy as np

from ...runtime.hashing import draw
from ...runtime.jit import in_place
from ..search.colouring import Colouring, Component, individualise, split_by, undo
from ..search.path import Path, first_splitter, newest_cell, record_refinement

BETTER, TIED, WORSE = -1, 0, 1


@in_place
def target_cell(path: Path, colouring: Colouring, component: Component, newest_open: int) -> int:
    """The largest cell among the newest and the neighbours of the largest of those.

    Staying near the newest cells finishes one part of a graph before the next. Looking one step further finds
    the large cells that resolve designs and planes in few levels.
    """
    cells = colouring.cells
    best = newest_cell(path, colouring, newest_open)
    vertex = colouring.order[cells[best]["start"]]
    for arc in range(component.offsets[vertex], component.offsets[vertex + 1]):
        cell = colouring.vertices[component.heads[arc]]["cell"]
        if (cells[cell]["length"], cell) > (cells[best]["length"], best):
            best = cell
    return best


@in_place
def branch(path: Path, colouring: Colouring, depth: int, vertex: int) -> None:
    """Go back to level `depth`, and individualise `vertex`."""
    undo(colouring, path.levels[depth]["cells"], path.levels[depth]["splitters"])
    individualise(colouring, vertex)


@in_place
def take(path: Path, colouring: Colouring, component: Component, depth: int, vertex: int) -> None:
    """Make the path go from level `depth` through `vertex`."""
    branch(path, colouring, depth, vertex)
    path.levels[depth]["vertex"] = vertex
    record_refinement(path, colouring, component, depth + 1)


@in_place
def compare(path: Path, colouring: Colouring, component: Component, depth: int, vertex: int) -> int:
    """How the trace of that child stands to the path's. It refines only until they differ."""
    branch(path, colouring, depth, vertex)
    for splitter in range(path.levels[depth]["splitters"], path.levels[depth + 1]["splitters"]):
        if splitter == colouring.totals["splitters"]:
            return BETTER
        digest, recorded = split_by(colouring, component, splitter), path.splitters[splitter]["digest"]
        if digest != recorded:
            return BETTER if digest < recorded else WORSE
    return TIED if colouring.totals["splitters"] == path.levels[depth + 1]["splitters"] else WORSE


@in_place
def path_hash(path: Path, top: int, bottom: int) -> np.int64:
    """Of the traces of the levels `top` to `bottom`."""
    key: Any = np.uint64(0)
    for splitter in range(first_splitter(path, top), path.levels[bottom]["splitters"]):
        key = draw(key, np.uint64(path.splitters[splitter]["digest"]))
    return np.int64(key)
