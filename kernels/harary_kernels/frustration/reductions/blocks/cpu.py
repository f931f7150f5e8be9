"""Blocks by one depth-first search (Hopcroft and Tarjan, CACM 16, 1973)."""

import numpy as np

from ....graph.csr import Csr, build_csr
from ....runtime.jit import serial
from . import BlockLabels


def label_blocks(vertices: int, source: np.ndarray, target: np.ndarray) -> BlockLabels:
    return search_blocks(build_csr(vertices, source, target), source, target)


def search_blocks(csr: Csr, source: np.ndarray, target: np.ndarray) -> BlockLabels:
    visit, block, edge = _search(csr)
    name = np.full(csr.vertices, csr.vertices, np.int32)
    np.minimum.at(name, block, np.arange(csr.vertices, dtype=np.int32))
    home = name[block]
    return BlockLabels(home[np.where(visit[source] > visit[target], source, target)], home, edge[edge >= 0])


@serial
def _search(csr: Csr) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each vertex's place in the order of visits, its block, and the edge to its parent or -1."""
    visit = np.full(csr.vertices, -1, np.int32)
    order = np.empty(csr.vertices, np.int32)
    parent = np.empty(csr.vertices, np.int32)
    edge = np.full(csr.vertices, -1, np.int32)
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
    return visit, block, edge
