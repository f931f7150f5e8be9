"""A graph without its leaves, for `bfs.cu`. Vertices keep their numbers, because the hash takes them."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import cupy as cp

from ...graph.frontier.gpu import Schedule, plan_schedule
from ...graph.signed import SignedCsr
from ...runtime.device import Array

NO_ANCHOR = -1


class Pruned(NamedTuple):
    schedule: Schedule  # of the arcs that are left
    arc_edges: Array  # the edge of each of those arcs
    leaves: Array
    leaf_edges: Array  # the edge of each leaf
    signed_anchor: Array  # for each vertex: the signed head of its only arc if it is a leaf, or NO_ANCHOR
    has_leaf: Array


_PRUNED: WeakKeyDictionary[SignedCsr, Pruned] = WeakKeyDictionary()


def pruned(graph: SignedCsr) -> Pruned:
    """`graph` without its leaves. It is made once, and lives as long as the graph."""
    if graph not in _PRUNED:
        _PRUNED[graph] = _prune(graph)
    return _PRUNED[graph]


def _prune(graph: SignedCsr) -> Pruned:
    csr = graph.csr
    is_leaf = csr.degrees == (1 if graph.vertices > 2 else 0)  # a lone edge has no anchor
    leaves = cp.flatnonzero(is_leaf).astype(cp.int32)
    leaf_arcs = csr.offsets[leaves]
    signed_anchor, has_leaf = cp.full(graph.vertices, NO_ANCHOR, cp.int32), cp.zeros(graph.vertices, bool)
    signed_anchor[leaves] = graph.signed_heads[leaf_arcs]
    has_leaf[csr.heads[leaf_arcs]] = True

    dropped = is_leaf[csr.heads]
    dropped[leaf_arcs] = True
    kept = cp.flatnonzero(~dropped)
    schedule = plan_schedule(cp.searchsorted(kept, csr.offsets), graph.signed_heads[kept])
    return Pruned(schedule, csr.edges[kept], leaves, csr.edges[leaf_arcs], signed_anchor, has_leaf)
