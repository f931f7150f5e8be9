"""An ordered partition of one piece's vertices, which splits cell by cell and can be undone.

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


class Piece(NamedTuple):
    """One graph of a `Pieces`, with its vertices counted from 0."""

    colour: np.ndarray
    offsets: np.ndarray
    heads: np.ndarray
    weights: np.ndarray


class Partition(NamedTuple):
    order: np.ndarray  # the vertices, cell after cell
    vertices: np.ndarray  # cell, position in `order`, and a sort key that is 0 between splits
    cells: np.ndarray  # start, length, the parent that it left, and its vertices that hold a key
    splitters: np.ndarray  # every cell that has been queued as a splitter, in order
    totals: np.void  # of cells, of splitters, and of the work done: arcs followed and vertices placed
    keyed_vertices: np.ndarray  # scratch
    keyed_cells: np.ndarray  # scratch
    keys: np.ndarray  # scratch, parallel to `order`


def empty_partition(size: int) -> Partition:
    """Room for any piece of up to `size` vertices."""
    order, keyed_vertices, keyed_cells, keys = np.zeros((4, size + 1), np.int64)
    vertices = records(size, "cell", "position", "key")
    cells = records(size, "start", "length", "parent", "keyed")
    splitters = np.zeros(2 * size, np.int64)  # a cell is queued when it is made, and when it is down to one
    totals = records(1, "cells", "splitters", "work")[0]
    return Partition(order, vertices, cells, splitters, totals, keyed_vertices, keyed_cells, keys)


@inlined
def arcs_of(piece: Piece, vertex: int) -> range:
    """Unsigned indices spare Numba's test for negative ones."""
    return range(np.uint64(piece.offsets[vertex]), np.uint64(piece.offsets[vertex + 1]))


@in_place
def start_from_colours(partition: Partition, piece: Piece) -> None:
    """Make a cell of each colour, and queue them all."""
    size = len(piece.colour)
    for vertex in range(size):
        partition.order[vertex] = vertex
        partition.vertices[vertex]["cell"] = 0
        partition.vertices[vertex]["position"] = vertex
        partition.vertices[vertex]["key"] = np.int64(piece.colour[vertex]) | 1
    whole, totals = partition.cells[0], partition.totals
    whole["start"], whole["length"], whole["keyed"] = 0, size, size
    partition.splitters[0] = 0
    totals["cells"], totals["splitters"] = 1, 1
    totals["work"] += size
    _split_cell(partition, partition.splitters[0])


@in_place
def individualise(partition: Partition, vertex: int) -> None:
    """Take `vertex` out of its cell, into a cell of its own."""
    partition.vertices[vertex]["key"] = 1
    _move_to_back(partition, vertex)
    _split_cell(partition, partition.vertices[vertex]["cell"])


@in_place
def split_by(partition: Partition, piece: Piece, splitter: int) -> np.int64:
    """Split every cell by its arcs into the `splitter`-th queued cell. Returns a hash of what was seen."""
    vertices, cells = partition.vertices, partition.cells
    digest, keyed_cells = np.uint64(0), 0
    for index in range(_key_neighbours(partition, piece, partition.splitters[splitter])):
        vertex = partition.keyed_vertices[index]
        keyed = vertices[np.uint64(vertex)]
        cell = keyed["cell"]
        digest += mix64(np.uint64((cell << 34) + keyed["key"]))
        if cells[np.uint64(cell)]["length"] == 1:
            keyed["key"] = 0
            continue
        if cells[np.uint64(cell)]["keyed"] == 0:
            partition.keyed_cells[keyed_cells] = partition.keys[keyed_cells] = cell
            keyed_cells += 1
        _move_to_back(partition, vertex)
    _sort_by_key(partition.keys[:keyed_cells], partition.keyed_cells[:keyed_cells])
    for index in range(keyed_cells):
        _split_cell(partition, partition.keyed_cells[index])
    return np.int64(digest)


@in_place
def undo(partition: Partition, cells: int, splitters: int) -> None:
    """Go back to when the partition had that many `cells` and `splitters`."""
    for cell in range(partition.totals["cells"] - 1, cells - 1, -1):
        fragment = partition.cells[cell]
        parent = partition.cells[fragment["parent"]]
        for position in range(fragment["start"], fragment["start"] + fragment["length"]):
            partition.vertices[partition.order[position]]["cell"] = fragment["parent"]
        parent["start"] = min(parent["start"], fragment["start"])
        parent["length"] += fragment["length"]
    partition.totals["cells"], partition.totals["splitters"] = cells, splitters


@inlined
def _key_neighbours(partition: Partition, piece: Piece, cell: int) -> int:
    """Give each neighbour of `cell` its total weight as key. Returns how many are in `keyed_vertices`."""
    start, keyed = partition.cells[cell]["start"], 0
    for position in range(start, start + partition.cells[cell]["length"]):
        vertex = partition.order[position]
        partition.totals["work"] += 1 + piece.offsets[vertex + 1] - piece.offsets[vertex]
        for arc in arcs_of(piece, vertex):
            neighbour = partition.vertices[np.uint32(piece.heads[arc])]
            partition.keyed_vertices[np.uint64(keyed)] = piece.heads[arc]
            keyed += neighbour["key"] == 0
            neighbour["key"] += piece.weights[arc]
    return keyed


@inlined
def _move_to_back(partition: Partition, vertex: int) -> None:
    """Put `vertex` with the keyed vertices, which are the last of their cell."""
    moving = partition.vertices[vertex]
    cell = partition.cells[moving["cell"]]
    cell["keyed"] += 1
    here, there = moving["position"], cell["start"] + cell["length"] - cell["keyed"]
    other = partition.order[there]
    partition.order[here], partition.vertices[other]["position"] = other, here
    partition.order[there], moving["position"] = vertex, there


@inlined
def _split_cell(partition: Partition, cell: int) -> None:
    """Cut `cell` into its vertices without a key and a fragment for each key, and clear the keys."""
    whole, keys = partition.cells[cell], partition.keys
    first, end = whole["start"], whole["start"] + whole["length"]
    keyed_from = end - whole["keyed"]
    _sort_keyed(partition, keyed_from, end)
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
                _add_cell(partition, cell, start, length)
            start = stop
    if whole["length"] == 1:
        _queue(partition, cell)


@inlined
def _sort_keyed(partition: Partition, start: int, end: int) -> None:
    """Sort a range of `order` by the keys of its vertices, which move to `keys`."""
    for position in range(start, end):
        vertex = partition.vertices[partition.order[position]]
        partition.keys[position], vertex["key"] = vertex["key"], 0
    _sort_by_key(partition.keys[start:end], partition.order[start:end])
    for position in range(start, end):
        partition.vertices[partition.order[position]]["position"] = position


@inlined
def _add_cell(partition: Partition, parent: int, start: int, length: int) -> None:
    cell = partition.totals["cells"]
    partition.totals["cells"] += 1
    fragment = partition.cells[cell]
    fragment["start"], fragment["length"], fragment["parent"] = start, length, parent
    for position in range(start, start + length):
        partition.vertices[partition.order[position]]["cell"] = cell
    _queue(partition, cell)


@inlined
def _queue(partition: Partition, cell: int) -> None:
    partition.splitters[partition.totals["splitters"]] = cell
    partition.totals["splitters"] += 1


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
