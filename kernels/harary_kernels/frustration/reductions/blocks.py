"""Blocks (biconnected components), by one depth-first search (Hopcroft and Tarjan, CACM 16, 1973).

Every cycle lies within one block, so each block can be balanced by itself.
"""

from typing import NamedTuple

import numpy as np

from ...graph.csr import Csr
from ...runtime.jit import serial


class Forest(NamedTuple):
    """The trees of the search. Each component's root is its first vertex."""

    order: np.ndarray  # the vertices, parents first
    parent: np.ndarray  # per vertex, or -1
    edge: np.ndarray  # per vertex: the edge to its parent


def label_blocks(csr: Csr, source: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray, Forest]:
    """For each edge, its block, named by a vertex; and for each vertex, the block of the edge to its parent.

    A block's vertices are those that carry its name, and one more: the vertex by which the search entered it.
    """
    visit, block, forest = _search(csr)
    return block[np.where(visit[source] > visit[target], source, target)], block, forest


@serial
def state_along(forest: Forest, apart: np.ndarray) -> np.ndarray:
    """The state that parts the ends of just those edges of `forest` that are in the mask `apart`."""
    camp = np.zeros(len(forest.order), np.bool_)
    for vertex in forest.order:
        if forest.parent[vertex] >= 0:
            camp[vertex] = camp[forest.parent[vertex]] ^ apart[forest.edge[vertex]]
    return camp


@serial
def _search(csr: Csr) -> tuple[np.ndarray, np.ndarray, Forest]:
    """Each vertex's place in the order of visits, and its block."""
    visit = np.full(csr.vertices, -1, np.int32)
    order = np.empty(csr.vertices, np.int32)
    parent = np.empty(csr.vertices, np.int32)
    edge = np.empty(csr.vertices, np.int32)
    low = np.empty(csr.vertices, np.int32)  # the earliest visit that an arc from the subtree reaches
    next_arc = csr.offsets.copy()
    visited = 0
    for root in range(csr.vertices):
        vertex, above = (root if visit[root] < 0 else -1), -1
        while vertex >= 0:
            if visit[vertex] < 0:
                visit[vertex], low[vertex], order[visited], parent[vertex] = visited, visited, vertex, above
                visited += 1
            if next_arc[vertex] < csr.offsets[vertex + 1]:
                head = csr.heads[next_arc[vertex]]
                next_arc[vertex] += 1
                if visit[head] < 0:
                    edge[head] = csr.edges[next_arc[vertex] - 1]
                    above, vertex = vertex, head
                else:
                    low[vertex] = min(low[vertex], visit[head])
            else:
                child, vertex = vertex, parent[vertex]
                if vertex >= 0:
                    low[vertex] = min(low[vertex], low[child])

    block = np.empty(csr.vertices, np.int32)
    for place in range(csr.vertices):
        vertex = order[place]
        above = parent[vertex]
        block[vertex] = vertex if above < 0 or low[vertex] >= visit[above] else block[above]
    return visit, block, Forest(order, parent, edge)
