import networkx as nx
import numpy as np
import pytest

from graphs import make_graph, random_rows
from harary.algorithms.scope import Scope
from harary_kernels.runtime.device import to_host


@pytest.mark.parametrize("seed", range(8))
def test_components_degrees_and_csr_agree_with_networkx(device, seed):
    vertices = 20 + 90 * seed
    rows = random_rows(seed, vertices, 12 + 50 * seed)
    graph = make_graph(rows, vertices, device)
    oracle = nx.empty_graph(vertices)
    oracle.add_edges_from((a, b) for a, b, _ in rows.tolist() if a != b)

    def rank(members):
        first_row = next((i for i, (a, b, _) in enumerate(rows) if a != b and a in members), len(rows))
        return -len(members), first_row, min(members)

    component = to_host(graph.component)
    for number, members in enumerate(sorted(nx.connected_components(oracle), key=rank)):
        assert set(np.flatnonzero(component == number)) == members
    offsets, heads = to_host(graph.csr.offsets), to_host(graph.csr.heads)
    for vertex in oracle:
        assert heads[offsets[vertex] : offsets[vertex + 1]].tolist() == sorted(oracle[vertex])
    assert graph.node_table()["degree"].to_pylist() == [oracle.degree[vertex] for vertex in range(vertices)]


def test_rows_outside_the_scope_are_null(device):
    scope = Scope.of(make_graph([(0, 1, 1), (2, 3, -1), (3, 4, 1)], 6, device), "largest")
    assert scope.node_column(scope.csr.degrees).to_arrow().to_pylist() == [None, None, 1, 2, 1, None]
    assert scope.edge_column(scope.sign < 0).to_arrow().to_pylist() == [None, True, False]


def test_long_columns_are_fetched_and_named_in_parts(device, monkeypatch):
    graph = make_graph(random_rows(0, 50, 200), device=device)
    whole = graph.edge_table()
    monkeypatch.setattr("harary.core.arrays._CHUNK", 7)
    monkeypatch.setattr("harary_kernels.runtime.device._BYTES_FOR_THREADS", 7)
    assert graph.edge_table()["source"].num_chunks > 1 and graph.edge_table() == whole
