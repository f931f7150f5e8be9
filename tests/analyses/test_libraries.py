"""The verifiers' searches in slices, against NetworkX."""

import networkx as nx
import numpy as np
import pytest

from harary.algorithms.verification import libraries
from harary_kernels.runtime.device import to_host


@pytest.mark.parametrize("seed", range(4))
def test_components_and_distances(device, seed, monkeypatch):
    monkeypatch.setattr(libraries, "SLICE", 37)
    graph = nx.connected_watts_strogatz_graph(90, 4, 0.1, seed=seed)
    edges = np.array(graph.edges, np.int32)
    among, ends = np.random.default_rng(seed).random(len(edges)) < 0.4, list(map(device.put, edges.T))
    labels = to_host(libraries.Arrays().components(90, *ends, device.put(among)))
    part = nx.empty_graph(90)
    part.add_edges_from(edges[among].tolist())
    groups = {frozenset(np.flatnonzero(labels == label).tolist()) for label in labels}
    assert groups == set(map(frozenset, nx.connected_components(part)))
    distances = to_host(libraries.Arrays().distances(90, *ends, seed))
    assert dict(enumerate(distances.tolist())) == nx.shortest_path_length(graph, seed)
