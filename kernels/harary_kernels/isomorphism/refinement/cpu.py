"""The twins of `colours.cu` and `walks.cu`."""

import numpy as np

from ...runtime.hashing import draw, mix64
from ...runtime.jit import in_place, in_threads, serial, slices
from ...runtime.threads import thread_count
from . import LANES, ColouredGraph, Components, Walks

FORWARD, BACKWARD, LOOP, ROLES = 1, 2, 3, 4
COLOUR, SUM = 0, 1
TILE = 512


@serial
def combine(keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    hashes = np.empty_like(keys)
    for index in range(len(keys)):
        hashes[index] = draw(keys[index], values[index])
    return hashes


@serial
def _arc_term(colour: np.uint64, label: int, role: int) -> np.uint64:
    return mix64(colour + np.uint64(ROLES * label + role))


@serial
def _add_arcs(graph: ColouredGraph, start: int, stop: int, vertices: np.ndarray) -> None:
    """The targets' colours are fetched a tile at a time, in a loop so short that its cache misses overlap."""
    reverse = BACKWARD if graph.directed else FORWARD
    fetched = np.empty(TILE, np.uint64)
    for tile in range(start, stop, TILE):
        for edge in range(tile, min(tile + TILE, stop)):
            fetched[edge - tile] = vertices[graph.target[edge], COLOUR]
        for edge in range(tile, min(tile + TILE, stop)):
            source, target, label = graph.source[edge], graph.target[edge], graph.label[edge]
            vertices[source, SUM] += _arc_term(
                fetched[edge - tile], label, LOOP if source == target else FORWARD
            )
            if source != target:
                vertices[target, SUM] += _arc_term(vertices[source, COLOUR], label, reverse)


def sum_neighbours(graph: ColouredGraph) -> np.ndarray:
    """Each thread has its own sums, beside the colours, so that a vertex costs one cache miss."""
    edges = len(graph.source)
    parts = max(1, min(thread_count(), edges // len(graph.colour)))

    def sum_part(part: int) -> np.ndarray:
        vertices = np.zeros((len(graph.colour), 2), np.uint64)
        vertices[:, COLOUR] = graph.colour
        _add_arcs(graph, edges * part // parts, edges * (part + 1) // parts, vertices)
        return vertices[:, SUM]

    return sum(in_threads(sum_part, range(parts), edges // parts), np.zeros_like(graph.colour))


@serial
def _scramble(amount: np.uint32) -> np.uint32:
    x = np.uint32((amount ^ (amount >> np.uint32(16))) * np.uint32(0x85EBCA6B))
    x = np.uint32((x ^ (x >> np.uint32(13))) * np.uint32(0xC2B2AE35))
    return np.uint32(x ^ (x >> np.uint32(16)))


@in_place
def _step(components: Components, first: int, held: np.ndarray, received: np.ndarray) -> None:
    for vertex in range(len(held)):
        amounts = received[vertex]
        for lane in range(len(amounts)):
            amounts[lane] = np.uint32(2) * held[vertex, lane]  # even, unlike the weight of any arc
        for arc in range(components.offsets[first + vertex], components.offsets[first + vertex + 1]):
            weight, sent = components.weights[arc], held[components.heads[arc]]
            for lane in range(len(amounts)):
                amounts[lane] += weight * sent[lane]
        for lane in range(len(amounts)):
            amounts[lane] = _scramble(amounts[lane])


@serial
def _walk_groups(components: Components, walks: Walks, signatures: np.ndarray) -> None:
    for group in range(len(walks.component)):
        first = components.first[walks.component[group]]
        size = components.first[walks.component[group] + 1] - first
        held, received = np.empty((size, LANES), np.uint32), np.empty((size, LANES), np.uint32)
        for vertex in range(size):
            for lane in range(LANES):
                units = int(vertex == walks.one_end[group, lane]) + int(
                    vertex == walks.other_end[group, lane]
                )
                held[vertex, lane] = np.uint32(components.colour[first + vertex]) + np.uint32(units)
        countdown = 2 * size
        while countdown:
            _step(components, first, held, received)
            held, received = received, held
            countdown >>= 1
        for vertex in range(size):
            for lane in range(LANES):
                signatures[group, lane] += held[vertex, lane]


def walk_signatures(components: Components, walks: Walks) -> np.ndarray:
    signatures = np.zeros(walks.one_end.shape, np.uint32)

    def walk(groups: slice) -> None:
        _walk_groups(components, Walks(*(column[groups] for column in walks)), signatures[groups])

    in_threads(walk, slices(len(walks.component)), work=signatures.size)
    return signatures
