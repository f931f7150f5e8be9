"""Seeded chi-square tests of whole trees against each sampler's exact distribution."""

from collections import Counter
from itertools import permutations, product
from math import factorial

import networkx as nx
import numpy as np
import pytest
from scipy.stats import chisquare

from analyses.balance.samplers.helpers import Trees, run, signed_rows
from harary_kernels.runtime.device import CPU

# Two triangles on one edge, and a third hung from them: two blocks, and degrees from 2 to 4.
GRAPH = nx.Graph([(0, 1), (0, 2), (0, 3), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)])
DRAWS = 2000


def edge_set(pairs):
    return frozenset((min(pair), max(pair)) for pair in pairs)


def uniform_chances(graph):
    trees = [edge_set(tree.edges) for tree in nx.SpanningTreeIterator(graph)]
    return dict.fromkeys(trees, 1 / len(trees))


def mst_chances(graph):
    """Kruskal's algorithm over every order of the edges."""
    chances = Counter()
    for order in permutations(graph.edges):
        group, tree = list(range(len(graph))), []
        for a, b in order:
            if group[a] != group[b]:
                group = [group[a] if each == group[b] else each for each in group]
                tree.append((a, b))
        chances[edge_set(tree)] += 1 / factorial(len(order))
    return chances


def bfs_chances(graph):
    chances = Counter()
    for root in graph:
        above = {child: parents for child, parents in nx.predecessor(graph, root).items() if parents}
        choices = list(product(*above.values()))
        for parents in choices:
            chances[edge_set(zip(above, parents, strict=True))] += 1 / len(graph) / len(choices)
    return chances


def dfs_chances(graph):
    chances = Counter()

    def search(path, reached, tree, chance):
        if not path:
            chances[edge_set(tree)] += chance
        elif unreached := set(graph[path[-1]]) - reached:
            for child in unreached:
                search([*path, child], reached | {child}, [*tree, (path[-1], child)], chance / len(unreached))
        else:
            search(path[:-1], reached, tree, chance)

    for root in graph:
        search([root], {root}, [], 1 / len(graph))
    return chances


CHANCES = {"uniform": uniform_chances, "mst": mst_chances, "random-bfs": bfs_chances, "dfs": dfs_chances}


@pytest.mark.parametrize("sampler", CHANCES)
def test_trees_are_as_likely_as_they_should_be(sampler):
    trees = Trees(signed_rows(GRAPH), sampler=sampler, seed=1, majority="larger-side")
    chances = CHANCES[sampler](trees.graph)
    seen = Counter(trees.draw(number)[0] for number in range(DRAWS))
    assert set(seen) == set(chances)
    assert (
        chisquare([seen[tree] for tree in chances], [DRAWS * chances[tree] for tree in chances]).pvalue
        > 0.001
    )


def fit_to_exhaustive(rows, device, sampler):
    """The p-value of a sample's rows of the tree table, against those of all trees."""
    exact, sample = (run(rows, device, sampler=name, trees=30_000).trees for name in ("exhaustive", sampler))
    columns = ["depth", "frustration", "majority_size"]
    exact, sample = (
        Counter(zip(*table.select(columns).to_pydict().values(), strict=True)) for table in (exact, sample)
    )
    assert set(sample) <= set(exact)
    expected = np.array(list(exact.values())) * sample.total() / exact.total()
    return chisquare([sample[row] for row in exact], expected).pvalue


@pytest.mark.parametrize("graph", [nx.petersen_graph(), nx.grid_2d_graph(3, 4), nx.lollipop_graph(6, 3)])
def test_uniform_matches_exhaustive(device, graph):
    assert fit_to_exhaustive(signed_rows(graph), device, "uniform") > 0.001


def test_that_test_tells_mst_from_uniform():
    assert fit_to_exhaustive(signed_rows(nx.lollipop_graph(6, 3)), CPU, "mst") < 1e-6


def test_dfs_favours_no_arc_of_a_hub():
    """Between two hubs, a search goes through one of the middle vertices, whose two edges it then holds."""
    rows = signed_rows(nx.complete_bipartite_graph(2, 100))
    edges = run(rows, sampler="dfs", trees=20_000).edges.to_pydict()
    held = Counter()
    for source, target, share in zip(edges["source"], edges["target"], edges["tree_share"], strict=True):
        held.update({source: round(20_000 * share), target: round(20_000 * share)})
    passed = [count - 20_000 for _, count in held.most_common()[2:]]
    assert chisquare(passed).pvalue > 0.001
