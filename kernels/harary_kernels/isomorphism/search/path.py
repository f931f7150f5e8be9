"""One path down the search tree of a component, and the test that another one keeps step with it.

A level is the refined colouring after that many vertices have been individualised. The path always continues
in the newest cells, so it finishes one part of the graph before it starts another. A level is *closed* once
every cell made since then is down to one vertex. Those vertices are then joined alike to all that is left of
each older cell, and so any two ways to close a level in step differ by an automorphism: the search never
needs to try a second (López-Presa, Chiroque and Fernández Anta, Journal of Applied Mathematics, 2014).
"""

from typing import NamedTuple

import numpy as np

from ...runtime.jit import in_place, inlined
from .colouring import Colouring, Component, arcs_of, individualise, records, split_by, start_from_colours

NONE = -1
CELLS_COMPARED = 64

LEVEL_FIELDS = (
    "cells",  # how many the colouring has at this level
    "splitters",  # how many it has used
    "start",  # the range of the cell to branch on
    "length",
    "vertex",  # the vertex that the path takes from that cell
    "orbit",  # how many vertices of the cell are known to be its images under automorphisms
    "resume",  # the deepest level above that is not yet closed, or NONE
    "closes",  # the level at which this one is closed
    "first",  # of a search along the path: the first vertex that it tried here,
    "last",  # the last,
    "tries",  # and their number
)


class Path(NamedTuple):
    levels: np.ndarray
    splitters: np.ndarray  # the digest of each splitter, and its range once its level was refined
    cells: np.ndarray  # the level whose step made each cell, and the next older cell that may be open
    leaf: np.ndarray  # the vertex at each position at the end of the path, and the position of each vertex
    totals: np.void  # the path's depth


def empty_path(size: int) -> Path:
    """Arrays for any component of up to `size` vertices."""
    return Path(
        records(size + 1, *LEVEL_FIELDS),
        records(2 * size, "digest", "start", "length"),
        records(size, "level", "older"),
        records(size, "vertex", "position"),
        records(1, "depth")[0],
    )


@in_place
def record_path(path: Path, colouring: Colouring, component: Component) -> None:
    """Individualise and refine until every vertex of `component` is alone."""
    start_from_colours(colouring, component)
    depth, newest_open = 0, NONE
    while True:
        record_refinement(path, colouring, component, depth)
        newest_open = close_levels(path, colouring, depth, newest_open)
        if newest_open == NONE:
            break
        level, target = path.levels[depth], colouring.cells[newest_cell(path, colouring, newest_open)]
        level["start"], level["length"], level["orbit"] = target["start"], target["length"], 1
        level["vertex"] = colouring.order[target["start"]]
        individualise(colouring, level["vertex"])
        depth += 1
    record_leaf(path, colouring, component, depth)


@in_place
def record_leaf(path: Path, colouring: Colouring, component: Component, depth: int) -> None:
    path.totals["depth"] = depth
    for position in range(len(component.colour)):
        path.leaf[position]["vertex"] = colouring.order[position]
        path.leaf[colouring.order[position]]["position"] = position


@in_place
def first_splitter(path: Path, depth: int) -> int:
    """The first of the splitters that refine level `depth`."""
    return path.levels[depth - 1]["splitters"] if depth else 0


@in_place
def refines_in_step(
    path: Path, model: Component, colouring: Colouring, component: Component, depth: int
) -> bool:
    """Refine `component` to level `depth`, for as long as it behaves as `model` did when `path` was recorded.

    Digests only cut a failure short. What the search relies on is compared exactly: the ranges of the cells,
    and the arcs of each vertex that has come to be alone.
    """
    first, end = first_splitter(path, depth), path.levels[depth]["splitters"]
    for splitter in range(first, end):
        if colouring.totals["cells"] == len(component.colour):
            break  # nothing is left to split
        if splitter == colouring.totals["splitters"]:
            return False
        if split_by(colouring, component, splitter) != path.splitters[splitter]["digest"]:
            return False
    if colouring.totals["splitters"] != end or colouring.totals["cells"] != path.levels[depth]["cells"]:
        return False
    for splitter in range(first, end):
        cell, recorded = colouring.cells[colouring.splitters[splitter]], path.splitters[splitter]
        if cell["start"] != recorded["start"] or cell["length"] != recorded["length"]:
            return False
        if cell["length"] == 1 and not _same_arcs(path, model, colouring, component, cell["start"]):
            return False
    return True


@inlined
def _same_arcs(
    path: Path, model: Component, colouring: Colouring, component: Component, position: int
) -> bool:
    """Whether the vertices at `position` in the two components have equal arcs to each other position."""
    original, vertex = path.leaf[position]["vertex"], colouring.order[position]
    arcs, originals = arcs_of(component, vertex), arcs_of(model, original)
    same = len(arcs) == len(originals)
    for arc in arcs:
        colouring.vertices[np.uint32(component.heads[arc])]["key"] = component.weights[arc]
    for arc in originals:
        counterpart = colouring.order[np.uint64(path.leaf[np.uint32(model.heads[arc])]["position"])]
        same &= colouring.vertices[np.uint64(counterpart)]["key"] == model.weights[arc]
    for arc in arcs:
        colouring.vertices[np.uint32(component.heads[arc])]["key"] = 0
    return same


@in_place
def record_refinement(path: Path, colouring: Colouring, component: Component, depth: int) -> None:
    end = first_splitter(path, depth)
    while end < colouring.totals["splitters"]:
        path.splitters[end]["digest"] = split_by(colouring, component, end)
        end += 1
    record_cells(path, colouring, depth)


@in_place
def record_cells(path: Path, colouring: Colouring, depth: int) -> None:
    end = colouring.totals["splitters"]
    for splitter in range(first_splitter(path, depth), end):
        cell, recorded = colouring.cells[colouring.splitters[splitter]], path.splitters[splitter]
        recorded["start"], recorded["length"] = cell["start"], cell["length"]
    path.levels[depth]["cells"], path.levels[depth]["splitters"] = colouring.totals["cells"], end


@in_place
def close_levels(path: Path, colouring: Colouring, depth: int, newest_open: int) -> int:
    """Note which levels close at `depth`. Takes and returns the newest cell with several vertices."""
    for cell in range(path.levels[depth - 1]["cells"] if depth else 0, colouring.totals["cells"]):
        path.cells[cell]["level"], path.cells[cell]["older"] = depth - 1, newest_open
        newest_open = cell
    while newest_open != NONE and colouring.cells[newest_open]["length"] == 1:
        newest_open = path.cells[newest_open]["older"]
    resume = NONE if newest_open == NONE else path.cells[newest_open]["level"]
    path.levels[depth]["resume"] = resume
    above = depth - 1
    while above > resume:
        path.levels[above]["closes"] = depth
        above = path.levels[above]["resume"]
    return newest_open


@in_place
def newest_cell(path: Path, colouring: Colouring, newest_open: int) -> int:
    """The largest of the newest cells that were made together with `newest_open`."""
    best = newest_open
    for cell in range(newest_open, max(newest_open - CELLS_COMPARED, NONE), -1):
        together = path.cells[cell]["level"] == path.cells[newest_open]["level"]
        if together and colouring.cells[cell]["length"] > colouring.cells[best]["length"]:
            best = cell
    return best
