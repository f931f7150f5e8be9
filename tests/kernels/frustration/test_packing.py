"""The search for cheap cycles against SciPy's shortest paths, and the devices against each other."""

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from harary_kernels.frustration.packing import UNIT, CyclePacker, Cycles, Router
from harary_kernels.frustration.packing.search import cheap_cycles, double_cover, set_lengths
from harary_kernels.graph.csr import build_csr
from harary_kernels.runtime.device import CPU, GPU, to_host

GRAPHS = {
    "hubs": lambda: nx.barabasi_albert_graph(600, 4, 1),
    "dense": lambda: nx.gnp_random_graph(150, 0.9, 1).edge_subgraph(
        nx.complete_bipartite_graph(5, 145).edges
    ),
    "long": lambda: nx.newman_watts_strogatz_graph(900, 2, 0.02, seed=1),
    "grid": lambda: nx.convert_node_labels_to_integers(nx.grid_2d_graph(20, 20)),
}


def signed(name, device):
    edges, random = np.array(GRAPHS[name]().edges, np.int32), np.random.default_rng(0)
    csr = build_csr(edges.max() + 1, *map(device.put, edges.T))
    return edges, csr, random.random(len(edges)) < 0.1, random


@pytest.mark.parametrize("name", GRAPHS)
def test_a_seed_gets_a_cheap_negative_cycle_just_if_it_is_on_a_cheap_negative_walk(device, name):
    edges, csr, negative, random = signed(name, device)
    length = random.integers(1, UNIT // (60 if name == "long" else 2), len(edges))
    cover = double_cover(csr, device.put(negative), device.put(np.ones(len(edges), bool)))
    set_lengths(cover, device.put(length / UNIT), 0, device.put(np.arange(len(edges)), np.int32))
    seeds = random.permutation(len(edges))[:150].astype(np.int32)
    (found,) = cheap_cycles(cover, seeds, 10 * len(edges), len(seeds))

    tails, heads = 2 * edges[:, 0], 2 * edges[:, 1] + negative
    matrix = coo_array(
        (np.r_[length, length], (np.r_[tails, tails ^ 1], np.r_[heads, heads ^ 1])), (2 * csr.vertices,) * 2
    )
    walk = dijkstra(matrix, directed=False, indices=tails[seeds])[range(len(seeds)), heads[seeds] ^ 1]
    assert ((found.sizes > 0) == (walk + length[seeds] < UNIT - 2)).all() and found.sizes.any()
    cycles = found.cycles.on(CPU)
    for cycle in np.split(cycles.edges, cycles.starts[1:-1]):
        assert negative[cycle].sum() % 2 and length[cycle].sum() < UNIT
        assert set(np.unique(edges[cycle], return_counts=True)[1]) == {2}
        assert all(set(edges[a]) & set(edges[b]) for a, b in zip(cycle, np.roll(cycle, 1), strict=True))


def packed(name, one_negative, device):
    """All that a few rounds give, with reaches so short that some searches give up."""
    edges, csr, negative, random = signed(name, device)
    capacity, seeds = (
        device.put(random.uniform(0.5, 2, len(edges))),
        np.flatnonzero(negative).astype(np.int32),
    )
    router, parts, seen = Router(csr, device.put(~negative), capacity.copy(), 8 * len(seeds)), [], []
    for reach in (20, 300, 300, 5000):
        for batch in router.route(seeds, reach):
            parts.append(batch.cycles)
            seen += [batch.again, batch.far, batch.work]
    packer = CyclePacker(csr, device.put(negative), capacity, 0.5, one_negative)
    packer.start_from(Cycles.joined(parts), device.put(np.where(negative, 0.5, 0.01)))
    for toll, reach in [(40, 100), (10, 700), (0, 700), (0, 20_000)]:
        for batch in packer.add_cycles(seeds, toll, reach, 64):
            seen += [batch.sizes, batch.work]
        packer.stiffen(1.1)
        packer.update_multipliers(3)
        packer.tidy()
        seen += [*packer.packing(), packer.prices]
    return [to_host(each).tolist() for each in seen]


@pytest.mark.gpu
@pytest.mark.parametrize("name", GRAPHS)
@pytest.mark.parametrize("one_negative", [False, True])
def test_both_devices_pack_alike_to_the_last_bit(name, one_negative):
    assert packed(name, one_negative, GPU) == packed(name, one_negative, CPU)
