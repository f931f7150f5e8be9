"""Searches one component for its canonical leaf and its group, by individualisation and refinement.

Each level goes through three stages, as a loop over explicit frames (compare McKay and Piperno, "Practical
graph isomorphism, II", 2014):

1. The children's traces are compared, until a few tie, and the subtree of the best is searched.
2. The other children are matched against that subtree's best path. This completes the level's group.
3. One child of each other orbit, a *rival*, is searched too, unless its trace is worse.

So every level of the best path has the exact size of its orbit, and their product is the group's order.
"""

from ...runtime.jit import in_place
from ..search.backtracking import is_stopped
from ..search.colouring import Component, split_by, start_from_colours
from ..search.orbits import separate
from ..search.path import NONE, close_levels, record_cells, record_leaf
from .generators import join_orbits, part_orbits
from .rule import BETTER, TIED, WORSE, compare, path_hash, take, target_cell
from .state import COLLIDED, STOPPED, State
from .symmetries import find_orbit, list_children, push

ENOUGH_TIES = 16  # so many equal traces suggest symmetry, which prunes better than comparing does


@in_place
def search_tree(state: State, component: Component) -> None:
    """Unless it sets the status, the path ends at the canonical leaf."""
    path, colouring, counts = state.path, state.search.colouring, state.counts
    depth = 0
    start_from_colours(colouring, component)
    separate(state.orbits, len(component.colour))
    splitter = 0
    while splitter < colouring.totals["splitters"] and not is_stopped(state.search):
        path.splitters[splitter]["digest"] = split_by(colouring, component, splitter)
        splitter += 1
    record_cells(path, colouring, depth)
    entering, is_bounded, has_lost = True, False, False
    while not counts["status"]:
        if is_stopped(state.search):
            counts["status"] = STOPPED
        elif entering:
            is_open = _open_level(state, component, depth)
            has_lost = is_open and not _take_first_child(state, component, depth, is_bounded)
            entering, is_bounded = is_open and not has_lost, False
            depth += entering
        elif depth == 0:
            return
        else:
            depth -= 1
            if state.frames[depth]["next"] == NONE:
                find_orbit(state, component, depth)
            else:
                _judge_rival(state, component, depth, has_lost)
            standing = _take_next_rival(state, component, depth)
            entering, is_bounded, has_lost = standing != WORSE, standing == TIED, False
            depth += entering


@in_place
def _open_level(state: State, component: Component, depth: int) -> bool:
    """Choose the target cell of a level that has just been refined. Returns False at a leaf."""
    path, colouring, frame = state.path, state.search.colouring, state.frames[depth]
    newest = state.frames[depth - 1]["newest_open"] if depth else NONE
    newest = frame["newest_open"] = close_levels(path, colouring, depth, newest)
    if newest == NONE:
        record_leaf(path, colouring, component, depth)
        return False
    level, cell = path.levels[depth], colouring.cells[target_cell(path, colouring, component, newest)]
    level["start"], level["length"], level["orbit"] = cell["start"], cell["length"], 1
    return True


@in_place
def _take_first_child(state: State, component: Component, depth: int, is_bounded: bool) -> bool:
    """With `is_bounded`, the path holds a trace to beat. Returns False if every child's is worse."""
    path, colouring, counts, frame = state.path, state.search.colouring, state.counts, state.frames[depth]
    frame["base"], frame["first_entry"], frame["next"] = counts["top"], counts["entries"], NONE
    length, has_trace, is_in_place = path.levels[depth]["length"], is_bounded, False
    for count, enough in ((2, 2), (length, ENOUGH_TIES)):
        counts["top"], seen = frame["base"], 0
        for vertex in state.listed[: list_children(state, depth, count)]:
            standing = compare(path, colouring, component, depth, vertex) if has_trace else BETTER
            if standing == BETTER:
                take(path, colouring, component, depth, vertex)
                counts["top"], has_trace = frame["base"], True
            if standing != WORSE:
                push(state, vertex)
            is_in_place = standing != WORSE
            seen += 1
            if counts["top"] - frame["base"] == enough or is_stopped(state.search):
                break
        if seen == length or counts["top"] - frame["base"] == enough:
            break
    if counts["top"] == frame["base"]:
        return False
    if is_in_place:
        path.levels[depth]["vertex"] = state.stack[counts["top"] - 1]
        record_cells(path, colouring, depth + 1)
    else:
        take(path, colouring, component, depth, state.stack[frame["base"]])
    counts["top"], frame["end"] = (counts["top"], counts["top"]) if seen == length else (frame["base"], NONE)
    return True


@in_place
def _take_next_rival(state: State, component: Component, depth: int) -> int:
    """How the rival's trace stands, or WORSE once the level is finished."""
    path, colouring, counts, frame = state.path, state.search.colouring, state.counts, state.frames[depth]
    if frame["next"] == frame["base"] < frame["end"]:  # a rival's subtree starts without generators
        part_orbits(state.orbits, state.generators, frame["first_entry"], frame["own_entries"])
    while frame["next"] < frame["end"] and not (counts["status"] or is_stopped(state.search)):
        vertex, orbit = state.stack[frame["next"]], state.stack[frame["next"] + 1]
        frame["next"] += 2
        standing = compare(path, colouring, component, depth, vertex)
        if standing != WORSE:
            bottom, counts["top"] = path.totals["depth"], frame["end"]
            frame["next_trace"] = path_hash(path, depth + 2, min(depth + 2, bottom))
            frame["whole"] = path_hash(path, depth + 1, bottom) | 1 if standing == TIED else 0
            for level in path.levels[depth:bottom]:
                push(state, level["vertex"])
                push(state, level["orbit"])
            take(path, colouring, component, depth, vertex)
            path.levels[depth]["orbit"] = orbit
            return standing
    if frame["base"] < frame["end"]:
        join_orbits(state.orbits, state.generators, frame["first_entry"], frame["own_entries"])
    counts["top"] = frame["base"]
    return WORSE


@in_place
def _judge_rival(state: State, component: Component, depth: int, has_lost: bool) -> None:
    """Keep the path of the rival that was just searched, or walk the one before it again."""
    path, counts, frame = state.path, state.counts, state.frames[depth]
    part_orbits(state.orbits, state.generators, frame["own_entries"], counts["entries"])
    counts["entries"], bottom = frame["own_entries"], path.totals["depth"]
    if not has_lost:
        if frame["whole"] == 0 or path_hash(path, depth + 2, min(depth + 2, bottom)) != frame["next_trace"]:
            return
        whole = path_hash(path, depth + 1, bottom) | 1
        if whole == frame["whole"]:
            counts["status"] = COLLIDED
        if whole <= frame["whole"]:
            return
    for place in range(frame["end"], counts["top"], 2):
        take(path, state.search.colouring, component, depth, state.stack[place])
        path.levels[depth]["orbit"] = state.stack[place + 1]
        depth += 1
        _open_level(state, component, depth)
