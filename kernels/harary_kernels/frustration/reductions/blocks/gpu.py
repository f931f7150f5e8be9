"""Launches `blocks.cu`."""

import cupy as cp

from ....graph.connectivity import label_components
from ....runtime.arrays import gather, select
from ....runtime.arrays.gpu import sequence
from ....runtime.device import Array
from ....runtime.launch import CudaModule
from ..forests import earliest_forest
from . import BlockLabels

_KERNELS = CudaModule(__file__, "blocks.cu")


def label_blocks(vertices: int, source: Array, target: Array) -> BlockLabels:
    edges, every = len(source), sequence(vertices, 0, 1)
    forest = select(earliest_forest(vertices, source, target)).indices()
    if not len(forest):
        return BlockLabels(source, every, forest)
    ends = gather(source, forest), gather(target, forest)
    # Bridges from vertex 0 to the other components make the forest one tree, and change no block.
    roots = select(label_components(vertices, *ends) == every).indices()[1:]
    tree = cp.stack(
        [cp.concatenate([ends[0], cp.zeros_like(roots)]), cp.concatenate([ends[1], roots])], axis=1
    )
    spans, above = _hang(vertices, tree)

    places, home, of_edge = 2 * vertices, sequence(vertices, 0, 1), cp.empty(edges, cp.int32)
    reach = cp.full(4 * places, places, cp.int32)
    _KERNELS.launch("reach_out", edges, edges, source, target, spans, places, reach)
    _KERNELS.launch("join_parents", vertices, vertices, above, spans, places, reach, home)
    _KERNELS.launch("join_across", edges, edges, source, target, spans, home)
    _KERNELS.launch("name_homes", vertices, vertices, home)
    _KERNELS.launch("name_edges", edges, edges, source, target, spans, home, of_edge)
    return BlockLabels(of_edge, home, forest)


def _hang(vertices: int, tree: Array) -> tuple[Array, Array]:
    """For each vertex, its span of the tree's Euler tour from vertex 0, and its parent."""
    arcs, latest = tree.size, sequence(vertices, -1, 0)
    earlier, links, spare = (
        cp.empty(arcs, cp.int32),
        cp.empty(2 * arcs, cp.int32),
        cp.empty(2 * arcs, cp.int32),
    )
    _KERNELS.launch("chain_arcs", arcs, arcs, tree, latest, earlier)
    _KERNELS.launch("link_tour", arcs, arcs, tree, latest, earlier, links)
    for _ in range(arcs.bit_length()):
        _KERNELS.launch("jump", arcs, arcs, links, spare)
        links, spare = spare, links
    spans, above = cp.empty(2 * vertices, cp.int32), cp.zeros(vertices, cp.int32)
    _KERNELS.launch("find_spans", len(tree), arcs, tree, links, spans, above)
    return spans, above
