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
from harary_kernels.isomorphism.refinement import ColouredGraph, Components
from harary_kernels.runtime.arrays import mask_of, positions_in, scatter, select, sorted_order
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
    xp = graph.device.xp
    colour, alone, refined = refine_by_rule(graph, owner, owners, deadline)
    singletons, loose = select(alone).indices(), select(~alone).indices()
    rest = induced(graph._replace(colour=refined), ~alone)
    inner = _order_components(rest, owner[loose], owners, seed, deadline)

    sequence = xp.concatenate(
        [singletons[xp.argsort(colour[singletons])], scatter(loose, inner.place, len(loose))]
    )
    place = positions_in(sequence[sorted_order(owner[sequence])], len(owner))
    number, vertex, image = inner.generators
    generators = Generators._make(map(to_host, (number, loose[vertex], loose[image])))
    return inner._replace(place=place, generators=generators)


def are_automorphisms(generators: Generators, graph: ColouredGraph) -> bool:
    """Checks them against the links themselves, without hashes."""
    if not len(generators.number):
        return True
    device, vertices = graph.device, len(graph.colour)
    moved = device.put(generators.vertex)
    is_moved = mask_of(moved, vertices)
    touched = is_moved[graph.source] | is_moved[graph.target]
    source, target, label = (column[touched] for column in graph[1:4])
    csr = build_csr(vertices, source, target)
    labels = 2 * label[csr.edges].astype(np.int64) + (graph.directed & (csr.heads == source[csr.edges]))
    keeps_colours = bool((graph.colour[moved] == graph.colour[device.put(generators.image)]).all())
    arcs = Arcs._make(map(to_host, (csr.offsets, csr.heads, labels)))
    return keeps_colours and all_preserve(arcs, generators, np.arange(vertices), np.zeros(vertices, np.int64))


def _order_components(
    graph: ColouredGraph, owner: np.ndarray, owners: int, seed: int, deadline: Deadline
) -> Ordering:
    """Return the order of what refinement has left, with its generators on the device.

    Only the search itself runs on the host.
    """
    device, xp, decided, vertices = graph.device, graph.device.xp, np.ones(owners, bool), len(owner)
    if vertices == 0:
        none = xp.zeros(0, np.int32)
        return Ordering(none, decided, Generators(none.astype(np.int64), none, none), np.zeros((0, 2), int))
    component = ranks(label_components(vertices, graph.source, graph.target))
    count = int(component.max()) + 1
    deadline.check()
    components, laid = lay_out(graph, component, count, seed, by_hash=True)
    found, own = label_in_time(Components._make(map(to_host, components)), np.arange(count), deadline)
    vertex_at, first = positions_in(laid, vertices), components.first[:-1]
    sizes, component_owner = components.first[1:] - first, owner[vertex_at[first]]
    decided[to_host(component_owner)[~found.done]] = False
    if not decided.any():
        raise TimeoutError

    done, digest, position, factor = map(device.put, found)
    by_digest = xp.argsort(digest, kind="stable")
    in_turn = by_digest[sorted_order(component_owner[by_digest])]
    is_new = run_starts(component_owner[in_turn], digest[in_turn], sizes[in_turn])
    start, copy = xp.empty((2, count), np.int64)
    start[in_turn] = xp.cumsum(sizes[in_turn]) - sizes[in_turn]
    copy[in_turn] = xp.arange(count) - xp.flatnonzero(is_new)[xp.cumsum(is_new) - 1]
    place = xp.where(done[component], position[laid], laid - first[component]) + start[component]
    place = place.astype(np.int32)

    # The swaps carry the first copy's own generators over to the others.
    counts, is_later = device.put(decided)[owner], (copy > 0)[component]
    number, vertex, image = map(device.put, own)
    vertex, image = vertex_at[vertex], vertex_at[image]
    kept, later = (counts & ~is_later)[vertex], select(counts & is_later).indices()
    earlier = positions_in(place, vertices)[place[later] - sizes[component[later]]]
    swap = int(own.number.max(initial=0)) + 1 + start[component[later]]
    number = xp.concatenate([number[kept], swap, swap])
    vertex = xp.concatenate([vertex[kept], later, earlier])
    image = xp.concatenate([image[kept], earlier, later])
    order = sorted_order(paired(owner[vertex], number))

    factors = xp.concatenate([factor[laid], (copy + 1).astype(np.int32)])
    factors = xp.stack([xp.concatenate([owner, component_owner]), factors], axis=1)[factors > 1]
    return Ordering(place, decided, Generators(number[order], vertex[order], image[order]), to_host(factors))
