"""The greedy packing, against NetworkX's paths."""

import networkx as nx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from harary_kernels.frustration.packing import Router, routing
from harary_kernels.graph.csr import build_csr
from harary_kernels.runtime.device import CPU, to_host


def router_of(device, graph, usable, room):
    source, target = map(device.put, np.array(graph.edges, np.int32).T)
    return Router(build_csr(len(graph), source, target), device.put(usable), room, len(usable) // 100 + 1)


@given(seed=st.integers(0, 2**32), vertices=st.sampled_from([30, 400]))
def test_cycles_fit_and_no_seed_with_room_has_a_path_left(device, seed, vertices):
    random, graph = np.random.default_rng(seed), nx.gnm_random_graph(vertices, 3 * vertices, seed)
    edges = np.array(graph.edges)
    usable, capacity = random.random(len(edges)) < 0.7, random.integers(1, 4, len(edges)).astype(float)
    room, load = device.put(capacity.copy()), np.zeros(len(edges))
    router, seeds = router_of(device, graph, usable, room), np.flatnonzero(~usable).astype(np.int32)
    while len(seeds):
        batches = list(router.route(seeds, 10**4))
        seeds = np.concatenate([batch.again for batch in batches])
        for starts, steps, amounts in (batch.cycles.on(CPU) for batch in batches):
            for cycle, amount in zip(np.split(steps, starts[1:-1]), amounts, strict=False):
                assert usable[cycle].tolist() == [True] * (len(cycle) - 1) + [False]
                assert set(np.unique(edges[cycle], return_counts=True)[1]) == {2}
                assert all(
                    set(edges[a]) & set(edges[b]) for a, b in zip(cycle, np.roll(cycle, 1), strict=True)
                )
                load[cycle] += amount
    room = to_host(room)
    assert (load + room == capacity).all() and (room >= 0).all()
    left = nx.empty_graph(vertices)
    left.add_edges_from(edges[usable & (room > 0)].tolist())
    assert not any(nx.has_path(left, a, b) for a, b in edges[~usable & (room > 0)].tolist())


def test_a_cycle_past_the_reach_waits_and_one_past_the_length_is_left(device):
    for length, reach, outcome in [
        (40, 8, (0, 1)),
        (routing.MAX_LENGTH, 999, (1, 0)),
        (routing.MAX_LENGTH + 1, 999, (0, 0)),
    ]:
        router = router_of(device, nx.cycle_graph(length), np.arange(length) > 0, device.xp.ones(length))
        (batch,) = router.route(np.int32([0]), reach)
        assert (len(batch.cycles.amounts), len(batch.far)) == outcome
