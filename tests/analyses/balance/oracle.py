"""graphB+ by its definition, in plain Python: one tree at a time, walking every fundamental cycle."""

from collections import Counter
from dataclasses import dataclass, field
from math import prod

import networkx as nx


@dataclass
class Expected:
    majority: Counter = field(default_factory=Counter)  # by id
    in_tree: Counter = field(default_factory=Counter)  # by frozenset of two ids, as are the rest
    negative: Counter = field(default_factory=Counter)
    agreeing: Counter = field(default_factory=Counter)
    flipped: Counter = field(default_factory=Counter)
    trees: list = field(default_factory=list)


def largest_component(rows):
    """The largest component in graphB+'s numbering, and the id of each number."""
    whole = nx.Graph()
    for a, b, weight in rows:
        if a != b and not whole.has_edge(a, b):
            whole.add_edge(a, b, sign=-1 if weight < 0 else 1)
    part = whole.subgraph(max(nx.connected_components(whole), key=len))
    ids = list(dict.fromkeys(end for pair in sorted(map(sorted, part.edges)) for end in pair))
    return nx.relabel_nodes(part, {id_: number for number, id_ in enumerate(ids)}), ids


def parent_hash(parent, parent_depth, child, tree):
    seed = tree + 17
    x = ((parent * 4 + 2 + parent_depth % 2) ^ child ^ (seed * seed + seed)) % 2**32
    for multiplier in (0x45D9F3B, 0x45D9F3B, 1):
        x = (x ^ x // 2**16) * multiplier % 2**32
    return x - 2**32 if x >= 2**31 else x


def bfs_parents(graph, root, tree):
    depth = nx.single_source_shortest_path_length(graph, root)
    parent = {}
    for child in graph.nodes - {root}:
        above = [v for v in graph[child] if depth[v] == depth[child] - 1]
        parent[child] = max((parent_hash(v, depth[v], child, tree), v) for v in above)[1]
    return parent, depth


def balanced_state(graph, parent, depth):
    """Each edge's sign once every fundamental cycle is positive."""
    state = {}
    for a, b in graph.edges:
        path, low, high = [], a, b
        while low != high:
            if depth[low] < depth[high]:
                low, high = high, low
            path.append(graph[low][parent[low]]["sign"])
            low = parent[low]
        state[a, b] = prod(path)
    return state


def majority_of(graph, state, rule):
    """Each vertex's share of the majority: 1, 0, or a half in a tie. Also the majority's size."""
    friends = nx.Graph(edge for edge, sign in state.items() if sign > 0)
    friends.add_nodes_from(graph)
    groups = list(nx.connected_components(friends))
    group_of = {vertex: index for index, group in enumerate(groups) for vertex in group}
    feuds = nx.Graph((group_of[a], group_of[b]) for (a, b), sign in state.items() if sign < 0)
    largest = max(range(len(groups)), key=lambda index: (len(groups[index]), min(groups[index])))
    feuds.add_node(largest)
    hops = nx.single_source_shortest_path_length(feuds, largest)
    side = {vertex for vertex in graph if hops[group_of[vertex]] % 2 == 0}
    if rule == "larger-side" and 2 * len(side) == len(graph):
        return dict.fromkeys(graph, 0.5), len(side)
    if rule == "larger-side" and 2 * len(side) < len(graph):
        side = set(graph) - side
    return {vertex: int(vertex in side) for vertex in graph}, len(side)


def balance(rows, root_ids, rule="largest-component"):
    """The counts over one tree from each of `root_ids`."""
    graph, ids = largest_component(rows)
    expected = Expected()
    for tree, root in enumerate(root_ids):
        parent, depth = bfs_parents(graph, ids.index(root), tree)
        state = balanced_state(graph, parent, depth)
        share, size = majority_of(graph, state, rule)
        expected.majority.update({ids[vertex]: share[vertex] for vertex in graph})
        for (a, b), sign in state.items():
            pair = frozenset((ids[a], ids[b]))
            expected.in_tree[pair] += parent.get(a) == b or parent.get(b) == a
            expected.negative[pair] += sign < 0
            expected.flipped[pair] += sign != graph[a][b]["sign"]
            expected.agreeing[pair] += share[a] if sign > 0 else 0
        flips = sum(sign != graph.edges[edge]["sign"] for edge, sign in state.items())
        expected.trees.append({"depth": max(depth.values()), "frustration": flips, "majority_size": size})
    return expected
