"""The canonical order of coloured graphs, and generators of their groups.

The vertices that refinement leaves alone come first, by colour. The rest falls into components, which the
search labels one by one, and which follow in the order of their hashes. Equal components are interchangeable,
so each costs one swap with the component before it.
"""

from typing import NamedTuple

import numpy as np

from harary_kernels.graph.connectivity import label_components
from harary_kernels.graph.csr import build_csr
from harary_kernels.isomorphism.labelling import Arcs, Generators, all_preserve
from harary_kernels.isomorphism.refinement import ColouredGraph
from harary_kernels.runtime.arrays import mask_of, positions_in, scatter, sorted_order
from harary_kernels.runtime.device import Array, to_host

from ...core.deadline import Deadline
from ..isomorphism.colouring import induced
from ..isomorphism.components import lay_out
from ..isomorphism.grouping import paired, ranks, run_starts
from ..isomorphism.searching import label_in_time
from .refinement import refine_by_rule


class Ordering(NamedTuple):
    """All but `place` are on the host."""

    place: Array  # int32 per vertex; each graph keeps its own range
    decided: np.ndarray  # bool per graph
    generators: Generators
    factors: np.ndarray  # rows of a graph and a factor of its group's order


def order_vertices(
    graph: ColouredGraph, owner: Array, owners: int, seed: int, deadline: Deadline
) -> Ordering:
    """Return the canonical order. If hashes collide, some of its generators may be false.

    Raises `TimeoutError` if time runs out before any graph is decided.
    """
    device, xp = graph.device, graph.device.xp
    colour, alone, refined = refine_by_rule(graph, owner, owners, deadline)
    singletons, loose = xp.flatnonzero(alone), to_host(xp.flatnonzero(~alone))
    rest = induced(graph._replace(colour=refined), ~alone)
    on_host = ColouredGraph._make([*map(to_host, rest[:4]), graph.directed])
    inner = _order_components(on_host, to_host(owner[~alone]), owners, seed, deadline)

    sequence = xp.concatenate(
        [singletons[xp.argsort(colour[singletons])], device.put(scatter(loose, inner.place, len(loose)))]
    )
    place = positions_in(sequence[sorted_order(owner[sequence])].astype(np.int32), len(owner))
    number, *ends = inner.generators
    return inner._replace(
        place=place, generators=Generators(number, *(loose[end].astype(np.int32) for end in ends))
    )


def are_automorphisms(generators: Generators, graph: ColouredGraph) -> bool:
    """Checks them against the links themselves, without hashes."""
    if not len(generators.number):
        return True
    device, vertices = graph.device, len(graph.colour)
    moved = device.put(generators.vertex)
    is_moved = mask_of(moved, vertices)
    touched = is_moved[graph.source] | is_moved[graph.target]
    source, target, label = (to_host(column[touched]) for column in graph[1:4])
    csr = build_csr(vertices, source, target)
    labels = 2 * label[csr.edges].astype(np.int64) + (graph.directed & (csr.heads == source[csr.edges]))
    keeps_colours = bool((graph.colour[moved] == graph.colour[device.put(generators.image)]).all())
    arcs, scratch = Arcs(csr.offsets, csr.heads, labels), (np.arange(vertices), np.zeros(vertices, np.int64))
    return keeps_colours and all_preserve(arcs, generators, *scratch)


def _order_components(
    graph: ColouredGraph, owner: np.ndarray, owners: int, seed: int, deadline: Deadline
) -> Ordering:
    decided, vertices = np.ones(owners, bool), len(owner)
    if vertices == 0:
        return Ordering(
            owner, decided, Generators(owner.astype(np.int64), owner, owner), np.zeros((0, 2), int)
        )
    component = ranks(label_components(vertices, graph.source, graph.target))
    count = int(component.max()) + 1
    deadline.check()
    components, laid = lay_out(graph, component, count, seed, by_hash=True)
    found, own = label_in_time(components, np.arange(count), deadline)
    decided[owner[~found.done[component]]] = False
    if not decided.any():
        raise TimeoutError

    vertex_at, sizes = positions_in(laid, vertices), np.diff(components.first)
    component_owner = owner[vertex_at[components.first[:-1]]]
    in_turn = np.lexsort((found.digest, component_owner))
    is_new = run_starts(component_owner[in_turn], found.digest[in_turn], sizes[in_turn])
    start, copy = np.empty((2, count), np.int64)
    start[in_turn] = np.cumsum(sizes[in_turn]) - sizes[in_turn]
    copy[in_turn] = np.arange(count) - np.flatnonzero(is_new)[np.cumsum(is_new) - 1]
    place = (
        np.where(found.done[component], found.position[laid], laid - components.first[component])
        + start[component]
    )

    # The swaps carry the first copy's own generators over to the others.
    own = Generators(own.number, vertex_at[own.vertex], vertex_at[own.image])
    kept = (copy[component[own.vertex]] == 0) & decided[owner[own.vertex]]
    later = np.flatnonzero((copy[component] > 0) & decided[owner])
    earlier = positions_in(place, vertices)[place[later] - sizes[component[later]]]
    swap = own.number.max(initial=0) + 1 + start[component[later]]
    number = np.r_[own.number[kept], swap, swap]
    vertex, image = np.r_[own.vertex[kept], later, earlier], np.r_[own.image[kept], earlier, later]
    order = sorted_order(paired(owner[vertex], number))
    factors = np.r_[np.c_[owner, found.factor[laid]], np.c_[component_owner, copy + 1]]
    return Ordering(
        place, decided, Generators(number[order], vertex[order], image[order]), factors[factors[:, 1] > 1]
    )
