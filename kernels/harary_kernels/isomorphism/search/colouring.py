"""A colouring of one component's vertices as ordered cells, which split one by one and can be joined again.

A cell is a range of `order`. Splitting by a cell sorts the vertices of each other cell by the total weight of
their arcs into it. The largest fragment keeps the cell's number and only the others become splitters, so a
vertex is in a splitter O(log n) times (Hopcroft, 1971). Nothing depends on how the vertices are numbered,
except their order within a cell.

A cell that shrinks to one vertex always becomes a splitter. So after refinement, a vertex that is alone is
joined alike to all vertices of any one cell, even if sums of weights collide elsewhere.

The order of the cells and the digests are part of the rule of canonical forms, which must not change.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.hashing import mix64
from ...runtime.jit import in_place, inlined


def records(count: int, *fields: str) -> np.ndarray:
    """`count` records of int64 `fields`, all zero."""
    return np.zeros(count, [(name, np.int64) for name in fields])


class Component(NamedTuple):
    """One graph of a `Components`, with its vertices counted from 0."""

    colour: np.ndarray
    offsets: np.ndarray
    heads: np.ndarray
    weights: np.ndarray


class Colouring(NamedTuple):
    order: np.ndarray  # the vertices, cell after cell
    vertices: np.ndarray  # cell, position in `order`, and a sort key that is 0 between splits
    cells: np.ndarray  # start, length, the parent that it left, and its vertices that hold a key
    splitters: np.ndarray  # every cell that has been queued as a splitter, in order
    totals: np.void  # of cells, of splitters, and of the work done: arcs followed and vertices placed
    keyed_vertices: np.ndarray  # scratch
    keyed_cells: np.ndarray  # scratch
    keys: np.ndarray  # scratch, parallel to `order`


def empty_colouring(size: int) -> Colouring:
    """Arrays for any component of up to `size` vertices."""
    order, keyed_vertices, keyed_cells, keys = np.zeros((4, size + 1), np.int64)
    vertices = records(size, "cell", "position", "key")
    cells = records(size, "start", "length", "parent", "keyed")
    splitters = np.zeros(2 * size, np.int64)  # a cell is queued when it is made, and when it is down to one
    totals = records(1, "cells", "splitters", "work")[0]
    return Colouring(order, vertices, cells, splitters, totals, keyed_vertices, keyed_cells, keys)


@inlined
def arcs_of(component: Component, vertex: int) -> range:
    """Unsigned indices spare Numba's test for negative ones."""
    return range(np.uint64(component.offsets[vertex]), np.uint64(component.offsets[vertex + 1]))


@in_place
def start_from_colours(colouring: Colouring, component: Component) -> None:
    """Make a cell of each colour, and queue them all."""
    size = len(component.colour)
    for vertex in range(size):
        colouring.order[vertex] = vertex
        colouring.vertices[vertex]["cell"] = 0
        colouring.vertices[vertex]["position"] = vertex
        colouring.vertices[vertex]["key"] = np.int64(component.colour[vertex]) | 1
    whole, totals = colouring.cells[0], colouring.totals
    whole["start"], whole["length"], whole["keyed"] = 0, size, size
    colouring.splitters[0] = 0
    totals["cells"], totals["splitters"] = 1, 1
    totals["work"] += size
    _split_cell(colouring, colouring.splitters[0])


@in_place
def individualise(colouring: Colouring, vertex: int) -> None:
    """Take `vertex` out of its cell, into a cell of its own."""
    colouring.vertices[vertex]["key"] = 1
    _move_to_back(colouring, vertex)
    _split_cell(colouring, colouring.vertices[vertex]["cell"])


@in_place
def split_by(colouring: Colouring, component: Component, splitter: int) -> np.int64:
    """Split every cell by its arcs into the `splitter`-th queued cell. Returns a hash of what was seen."""
    vertices, cells = colouring.vertices, colouring.cells
    digest, keyed_cells = np.uint64(0), 0
    for index in range(_key_neighbours(colouring, component, colouring.splitters[splitter])):
        vertex = colouring.keyed_vertices[index]
        keyed = vertices[np.uint64(vertex)]
        cell = keyed["cell"]
        digest += mix64(np.uint64((cell << 34) + keyed["key"]))
        if cells[np.uint64(cell)]["length"] == 1:
            keyed["key"] = 0
            continue
        if cells[np.uint64(cell)]["keyed"] == 0:
            colouring.keyed_cells[keyed_cells] = colouring.keys[keyed_cells] = cell
            keyed_cells += 1
        _move_to_back(colouring, vertex)
    _sort_by_key(colouring.keys[:keyed_cells], colouring.keyed_cells[:keyed_cells])
    for index in range(keyed_cells):
        _split_cell(colouring, colouring.keyed_cells[index])
    return np.int64(digest)


@in_place
def undo(colouring: Colouring, cells: int, splitters: int) -> None:
    """Go back to when the colouring had that many `cells` and `splitters`."""
    for cell in range(colouring.totals["cells"] - 1, cells - 1, -1):
        fragment = colouring.cells[cell]
        parent = colouring.cells[fragment["parent"]]
        for position in range(fragment["start"], fragment["start"] + fragment["length"]):
            colouring.vertices[colouring.order[position]]["cell"] = fragment["parent"]
        parent["start"] = min(parent["start"], fragment["start"])
        parent["length"] += fragment["length"]
    colouring.totals["cells"], colouring.totals["splitters"] = cells, splitters


@inlined
def _key_neighbours(colouring: Colouring, component: Component, cell: int) -> int:
    """Give each neighbour of `cell` its total weight as key. Returns how many are in `keyed_vertices`."""
    start, keyed = colouring.cells[cell]["start"], 0
    for position in range(start, start + colouring.cells[cell]["length"]):
        vertex = colouring.order[position]
        colouring.totals["work"] += 1 + component.offsets[vertex + 1] - component.offsets[vertex]
        for arc in arcs_of(component, vertex):
            neighbour = colouring.vertices[np.uint32(component.heads[arc])]
            colouring.keyed_vertices[np.uint64(keyed)] = component.heads[arc]
            keyed += neighbour["key"] == 0
            neighbour["key"] += component.weights[arc]
    return keyed


@inlined
def _move_to_back(colouring: Colouring, vertex: int) -> None:
    """Put `vertex` with the keyed vertices, which are the last of their cell."""
    moving = colouring.vertices[vertex]
    cell = colouring.cells[moving["cell"]]
    cell["keyed"] += 1
    here, there = moving["position"], cell["start"] + cell["length"] - cell["keyed"]
    other = colouring.order[there]
    colouring.order[here], colouring.vertices[other]["position"] = other, here
    colouring.order[there], moving["position"] = vertex, there


@inlined
def _split_cell(colouring: Colouring, cell: int) -> None:
    """Cut `cell` into its vertices without a key and a fragment for each key, and clear the keys."""
    whole, keys = colouring.cells[cell], colouring.keys
    first, end = whole["start"], whole["start"] + whole["length"]
    keyed_from = end - whole["keyed"]
    _sort_keyed(colouring, keyed_from, end)
    whole["keyed"], whole["length"] = 0, keyed_from - first

    # `whole` is the largest fragment so far. The smaller of it and the next fragment becomes a new cell.
    start = keyed_from
    for stop in range(keyed_from + 1, end + 1):
        if stop == end or keys[stop] != keys[start]:
            length = stop - start
            if length > whole["length"]:
                start, length, whole["start"], whole["length"] = (
                    whole["start"],
                    whole["length"],
                    start,
                    length,
                )
            if length:
                _add_cell(colouring, cell, start, length)
            start = stop
    if whole["length"] == 1:
        _queue(colouring, cell)


@inlined
def _sort_keyed(colouring: Colouring, start: int, end: int) -> None:
    """Sort a range of `order` by the keys of its vertices, which move to `keys`."""
    for position in range(start, end):
        vertex = colouring.vertices[colouring.order[position]]
        colouring.keys[position], vertex["key"] = vertex["key"], 0
    _sort_by_key(colouring.keys[start:end], colouring.order[start:end])
    for position in range(start, end):
        colouring.vertices[colouring.order[position]]["position"] = position


@inlined
def _add_cell(colouring: Colouring, parent: int, start: int, length: int) -> None:
    cell = colouring.totals["cells"]
    colouring.totals["cells"] += 1
    fragment = colouring.cells[cell]
    fragment["start"], fragment["length"], fragment["parent"] = start, length, parent
    for position in range(start, start + length):
        colouring.vertices[colouring.order[position]]["cell"] = cell
    _queue(colouring, cell)


@inlined
def _queue(colouring: Colouring, cell: int) -> None:
    colouring.splitters[colouring.totals["splitters"]] = cell
    colouring.totals["splitters"] += 1


@inlined
def _sort_by_key(keys: np.ndarray, items: np.ndarray) -> None:
    """Shell sort: most ranges here hold two or three items, and NumPy's sorts would allocate for each."""
    gap, in_order = len(keys), 1
    while in_order < gap and keys[in_order - 1] <= keys[in_order]:
        in_order += 1
    if in_order == gap:
        return
    while gap > 1:
        gap = gap * 4 // 9 | 1
        for index in range(gap, len(keys)):
            key, item, slot = keys[index], items[index], index
            while slot >= gap and keys[slot - gap] > key:
                keys[slot], items[slot] = keys[slot - gap], items[slot - gap]
                slot -= gap
            keys[slot], items[slot] = key, item
