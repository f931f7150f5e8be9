"""Graphs for the isomorphism tests, and oracles that share no code with the product."""

import itertools
from collections import defaultdict
from dataclasses import replace

import networkx as nx
import numpy as np

import harary
from graphs import make_graph
from harary.core.options.reading import ReadOptions
from harary_kernels.runtime.device import CPU


def compare(a, b, device=CPU, reading=None, **options):
    """Graphs that are already read take on the options in `reading`."""
    if reading and isinstance(a, harary.SignedGraph):
        a, b = (replace(graph, options=ReadOptions(**reading)) for graph in (a, b))
    return harary.isomorphic(a, b, device=device.name, **reading or {}, **options)


def sort_out(sources, device=CPU, **options):
    return harary.classes(sources, device=device.name, **options)


def from_networkx(graph, signs=1):
    graph = nx.convert_node_labels_to_integers(graph)
    ends = np.array(graph.edges).reshape(-1, 2)
    return make_graph(np.c_[ends, np.broadcast_to(signs, len(ends))], len(graph))


def rows_of(graph):
    return np.c_[graph.rows.source, graph.rows.target, graph.rows.weight]


def relabelled(graph, seed=0, switched=False):
    """`graph` with its vertices renumbered and its rows shuffled, and perhaps switched at random."""
    rng = np.random.default_rng(seed)
    number, side = rng.permutation(graph.node_count), rng.choice([-1, 1], graph.node_count)
    source, target, weight, _ = graph.rows
    weight = weight * side[source] * side[target] if switched else weight
    return make_graph(rng.permutation(np.c_[number[source], number[target], weight]), graph.node_count)


def links(graph, signs=True, weights=False, directed=False, image=None, flipped=None):
    """For each ordered pair of vertices, the set of what its rows say."""
    image = range(graph.node_count) if image is None else image
    flipped = [False] * graph.node_count if flipped is None else flipped
    found = defaultdict(set)
    for source, target, weight, _ in zip(*(column.tolist() for column in graph.rows), strict=True):
        value = (signs and (weight < 0) ^ flipped[source] ^ flipped[target], weights and abs(weight))
        found[image[source], image[target]].add(value)
        if not directed:
            found[image[target], image[source]].add(value)
    return found


def vf2(a, b, labels=None, flipped=None, **preserved):
    def digraph(graph, labels, flipped):
        result = nx.DiGraph()
        result.add_nodes_from(
            (vertex, {"label": labels and labels[vertex]}) for vertex in range(graph.node_count)
        )
        pairs = links(graph, flipped=flipped, **preserved)
        result.add_edges_from((*pair, {"says": says}) for pair, says in pairs.items())
        return result

    labels_a, labels_b = labels or (None, None)
    return nx.is_isomorphic(
        digraph(a, labels_a, flipped), digraph(b, labels_b, None), dict.__eq__, dict.__eq__
    )


def vf2_of_some_switching(a, b, **preserved):
    switchings = itertools.product([False, True], repeat=a.node_count - 1)
    return any(vf2(a, b, flipped=(False, *flipped), **preserved) for flipped in switchings)


def assert_maps(verdict, a, b, **preserved):
    assert (verdict.answer, verdict.exit_code) == ("yes", 0)
    mapping = verdict.mapping.to_pydict()
    assert (mapping["a"], sorted(mapping["b"])) == (a.ids.to_pylist(), b.ids.to_pylist())
    mapped = links(
        a, image=np.searchsorted(b.ids, mapping["b"]).tolist(), flipped=mapping.get("flipped"), **preserved
    )
    assert mapped == links(b, **preserved)


def cfi(base, twisted):
    """The graph of Cai, Fürer and Immerman over `base`. Twisting one edge gives a different graph."""
    graph = nx.Graph()
    for vertex in base:
        for bits in itertools.product([0, 1], repeat=base.degree(vertex)):
            if sum(bits) % 2 == 0:
                ends = zip(base[vertex], bits, strict=True)
                graph.add_edges_from(((vertex, bits), (vertex, other, bit)) for other, bit in ends)
    for index, (u, v) in enumerate(base.edges):
        graph.add_edges_from(((u, v, bit), (v, u, bit ^ (twisted and index == 0))) for bit in (0, 1))
    return graph


def cayley(steps, side=4):
    """The graph on a `side` by `side` torus that joins points which differ by one of `steps`."""
    points = itertools.product(range(side), repeat=2)
    return nx.Graph(((x, y), ((x + dx) % side, (y + dy) % side)) for x, y in points for dx, dy in steps)


# Strongly regular with equal parameters, so that no refinement from one vertex tells them apart.
SHRIKHANDE = cayley([(1, 0), (0, 1), (1, 1)])
ROOK = cayley([(1, 0), (2, 0), (0, 1), (0, 2)])


def coned(*graphs):
    """`graphs` side by side, with two more vertices that are joined to all of theirs."""
    union = nx.disjoint_union_all(graphs)
    union.add_edges_from(itertools.product(["one apex", "other apex"], list(union)))
    return union
