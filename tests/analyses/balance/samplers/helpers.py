"""What the tests of the samplers share."""

from types import SimpleNamespace

import networkx as nx
import numpy as np

from graphs import analyse, make_graph
from harary.analyses.balance import compute as balance
from harary.analyses.balance.spec import RANDOM_SAMPLERS, BalanceOptions, columns
from harary.core.columns import described, to_arrow
from harary_kernels.runtime.device import CPU, to_host

SAMPLERS = ("bfs", *RANDOM_SAMPLERS, "exhaustive")
MAJORITIES = ("largest-component", "larger-side")


def run(rows, device=CPU, context=None, **options):
    graph = make_graph(rows, device=device)
    if context is None:
        return analyse("balance", graph, **options)
    found = balance.run(graph, BalanceOptions.parse(options), context)
    nodes, edges, trees = (
        described(found.tables[name], columns[name]) for name in ("nodes", "edges", "trees")
    )
    nodes, edges = graph.node_columns() | nodes, graph.edge_columns() | edges
    return SimpleNamespace(
        summary=found.summary, nodes=to_arrow(nodes), edges=to_arrow(edges), trees=to_arrow(trees)
    )


def signed_rows(graph, seed=0):
    """The edges of a NetworkX graph, with shuffled ids, in shuffled order and with random signs."""
    rng = np.random.default_rng(seed)
    ends = rng.permutation(np.array(nx.convert_node_labels_to_integers(graph).edges))
    return np.c_[rng.permutation(len(graph))[ends], rng.choice([1, 1, -1], len(ends))]


def same_tables(a, b):
    return a.nodes == b.nodes and a.edges == b.edges and a.trees == b.trees


class Trees:
    """Draws the trees of a connected graph one at a time. `graph` is in the problem's numbering."""

    def __init__(self, rows, device=CPU, **options):
        options = BalanceOptions(**options)
        problem, _ = balance.build_problem(
            balance.balanced_scope(make_graph(rows, device=device), options), options
        )
        self.engine, self.total = problem.start(), int(problem.totals[0])
        ends = np.sort(np.c_[to_host(problem.source), to_host(problem.target)])
        self.edges = [tuple(pair) for pair in ends.tolist()]
        self.graph = nx.Graph(self.edges)
        self.negative = dict(zip(self.edges, to_host(problem.negative).tolist(), strict=True))

    def draw(self, number):
        """The tree's set of edges, its row of the table, and its counts."""
        tally = self.engine.run(range(number, number + 1))
        counts = {name: to_host(values) for name, values in tally.counts.items()}
        edges = frozenset(self.edges[edge] for edge in np.flatnonzero(counts["in_tree"]))
        return edges, {name: int(column[0]) for name, column in tally.sample_columns().items()}, counts
