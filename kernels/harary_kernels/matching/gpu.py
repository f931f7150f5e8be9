"""Launches `handshake.cu`."""

from typing import NamedTuple

import cupy as cp

from ..runtime.device import Array
from ..runtime.launch import WARP, CudaModule
from .rules import Edges, Rule

_KERNELS = CudaModule(__file__, "handshake.cu")


class _Workspace(NamedTuple):
    mate: Array
    taken: Array
    heaviest: Array
    choice: Array
    leading: Array
    live_count: Array
    matched: Array
    barrier: Array


def shake_hands(vertices: int, edges: Edges, rule: Rule) -> tuple[Array, Edges]:
    """The matching, and the edges that were live in the last allowed round, or none if it ended sooner."""
    work = _Workspace(
        mate=cp.empty(vertices, cp.int32),
        taken=cp.empty(-(-vertices // WARP), cp.uint32),
        heaviest=cp.empty(vertices, cp.uint64),
        choice=cp.empty(vertices, cp.uint64),
        leading=cp.empty(edges.size, cp.uint8),
        live_count=cp.empty(rule.rounds, cp.uint32),
        matched=cp.empty(rule.rounds, cp.uint32),
        barrier=cp.zeros(1, cp.uint32),
    )
    lists = _empty_like(edges), _empty_like(edges)
    threads = max(vertices, edges.size, 1)
    _KERNELS.launch_resident("shake_hands", threads, vertices, edges, rule, work, *lists)
    last = rule.rounds - 1
    size = int(work.live_count[last])
    return work.mate, Edges(size, *(column[:size] for column in lists[last % 2].columns))


def _empty_like(edges: Edges) -> Edges:
    return Edges(edges.size, *(cp.empty(edges.size, column.dtype) for column in edges.columns))
