"""The canonical forms of the graphs in one input: their orders, hashes and groups."""

import hashlib
import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from harary_kernels.graph.connectivity import label_components
from harary_kernels.isomorphism.labelling import Generators
from harary_kernels.isomorphism.refinement import ColouredGraph, combine
from harary_kernels.runtime.device import Array, device_of, to_host

from ...core.arrays import filled
from ...core.deadline import Deadline
from ...core.errors import RunError, UsageError
from ...core.graph import SignedGraph
from ...core.options.comparing import IsomorphicOptions
from ..isomorphism.batch import GraphBatch, Member, distinct_links, gather
from ..isomorphism.classification import ATTEMPTS
from ..isomorphism.grouping import ranks
from ..isomorphism.members import labels_of, members_of
from .order_of_group import product
from .ordering import Ordering, are_automorphisms, order_vertices
from .refinement import switching_cover

RULE = "v1"
PRESERVED = ("switching", "signs", "weights", "directed")


class Forms(NamedTuple):
    """Ranks and orbits count from 0 in each graph. Texts are None for a graph that is undecided."""

    rank: Array  # int32 per vertex
    orbit: Array  # int32 per vertex
    flipped: Array | None  # bool per vertex, under switching
    generators: Generators  # on the host, in the order of their graphs
    generator_flips: np.ndarray | None  # bool for each of their entries
    hashes: list[str | None]
    orders: list[str | None]


def subject_of(graph: SignedGraph, options: IsomorphicOptions) -> tuple[Member, dict[str, Any]]:
    """What the form must preserve, and the values for which its numbers stand."""
    if len(options.labels) > 1:
        raise UsageError(f"labels needs one table for the one input, not {len(options.labels)}")
    (member,) = members_of([graph], options.model_copy(update={"labels": ()}))
    legend: dict[str, Any] = {name: getattr(options, name) for name in PRESERVED} | {
        "labels": [],
        "values": [],
    }
    if options.weights:
        legend["values"] = [value.hex() for value in np.unique(np.abs(to_host(member.rows.weight))).tolist()]
    if options.labels:
        labels = labels_of(graph, options.labels[0])
        distinct = labels.drop_null().unique().sort()
        legend["labels"] = distinct.to_pylist()
        number = filled(pc.index_in(labels, distinct).fill_null(-1)).astype(np.int32) + 1
        member = member._replace(colour=member.colour + 2 * number)
    return member, legend


def find_forms(
    member: Member, legend: dict[str, Any], options: IsomorphicOptions, deadline: Deadline
) -> Forms:
    """Return the forms of the graphs in `member`, as far as they are found before the `deadline`."""
    device = device_of(member.rows.source)
    try:
        deadline.check()
        return _forms(gather([member], options, device), legend, options, deadline)
    except TimeoutError:
        zeros, none = device.xp.zeros(len(member.colour), np.int32), np.zeros(0, np.int32)
        flips = (zeros != 0, none != 0) if options.switching else (None, None)
        texts: list[str | None] = [None] * len(member.sizes)
        return Forms(zeros, zeros, flips[0], Generators(none, none, none), flips[1], texts, texts)


def _forms(
    batch: GraphBatch, legend: dict[str, Any], options: IsomorphicOptions, deadline: Deadline
) -> Forms:
    xp, first = batch.device.xp, batch.first[batch.owner].astype(np.int32)
    ordering, halvings = _checked_ordering(batch, options.switching, deadline)
    place, generators, flipped, flips = ordering.place, ordering.generators, None, None
    if options.switching:
        place, flipped = ranks(xp.minimum(place[::2], place[1::2])), place[1::2] < place[::2]
        generators, flips = _below_the_cover(generators)

    ends = (place[batch.device.put(end)] for end in generators[1:])
    lead = label_components(len(place), *ends)
    leads = xp.cumsum(lead == xp.arange(len(place)), dtype=np.int32)
    factors = ordering.factors[np.argsort(ordering.factors[:, 0], kind="stable")]
    own_factors = np.split(factors[:, 1], np.searchsorted(factors[:, 0], np.arange(1, batch.graph_count)))
    orders = [
        product(own, halved, deadline) if known else None
        for known, own, halved in zip(ordering.decided, own_factors, halvings.tolist(), strict=True)
    ]
    if not any(orders):
        raise TimeoutError
    hashes = [
        order and each for order, each in zip(orders, hashes_of(batch, place, flipped, legend), strict=True)
    ]
    return Forms(place - first, leads[lead[place]] - leads[first], flipped, generators, flips, hashes, orders)


def hashes_of(
    batch: GraphBatch, place: Array, flipped: Array | None, legend: dict[str, Any]
) -> Iterator[str]:
    """SHA-256 of each graph, relabelled and switched. `docs/canonical.md` gives the bytes."""
    xp, (source, target, kind) = batch.device.xp, batch.links
    if flipped is not None:
        kind = kind ^ (flipped[source] != flipped[target])
    links = distinct_links(place[source], place[target], kind, batch.directed)
    colour, shift = xp.empty_like(batch.colour), batch.first.astype(np.int32)[batch.owner][links.source]
    colour[place] = batch.colour
    vertex_starts, link_starts = to_host(batch.first).tolist(), to_host(batch.first_link).tolist()
    with ThreadPoolExecutor(1) as pool:  # one column leaves the GPU while the one before it is hashed
        columns = colour, links.source - shift, links.target - shift, links.kind
        copies = [pool.submit(batch.device.bound(to_host), each) for each in columns]
        for graph in range(batch.graph_count):
            vertices, own = (slice(*starts[graph : graph + 2]) for starts in (vertex_starts, link_starts))
            sizes = {"nodes": vertices.stop - vertices.start, "links": own.stop - own.start}
            digest = hashlib.sha256(json.dumps(legend | sizes, sort_keys=True).encode())
            for copy, rows in zip(copies, (vertices, own, own, own), strict=True):
                digest.update(copy.result()[rows].astype("<i4", copy=False).data)
            yield f"{RULE}:{digest.hexdigest()}"


def _checked_ordering(batch: GraphBatch, switching: bool, deadline: Deadline) -> tuple[Ordering, np.ndarray]:
    """The ordering of the graphs or their covers, and how often each group's order is to be halved.

    Colliding hashes can only add false symmetries, and they do so under every numbering of the vertices. So
    the first seed whose generators all hold is itself canonical.
    """
    xp, graphs = batch.device.xp, batch.graph_count
    for seed in range(ATTEMPTS):
        colour = combine(xp.full(len(batch.colour), seed, np.uint64), batch.colour)
        graph, owner, halvings = (
            ColouredGraph(colour, *batch.links, batch.directed),
            batch.owner,
            np.zeros(graphs, int),
        )
        if switching:
            (graph, halvings), owner = switching_cover(graph, owner, graphs, deadline), xp.repeat(owner, 2)
        ordering = order_vertices(graph, owner, graphs, seed, deadline)
        if are_automorphisms(ordering.generators, graph):
            return ordering, halvings
        if graphs > 1:
            break  # another seed would change the hashes of the other graphs
    raise RunError("a symmetry failed its check, so hashes collide. Please report this input")


def _below_the_cover(generators: Generators) -> tuple[Generators, np.ndarray]:
    """The permutations of the vertices themselves, and their flips. Those that only flip are left out."""
    number, vertex, image = generators
    kept = (vertex % 2 == 0) & np.isin(number, number[vertex >> 1 != image >> 1])
    return Generators(number[kept], vertex[kept] >> 1, image[kept] >> 1), image[kept] % 2 == 1
