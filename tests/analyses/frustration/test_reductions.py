import pickle

import networkx as nx
import numpy as np
import pytest

from analyses.frustration.oracles import brute_force
from graphs import make_graph, random_rows
from harary.algorithms.packing.problem import Problem
from harary.analyses.frustration.reductions import Blocks, freeze, simplify
from harary_kernels.frustration.reductions.enumeration import best_by_enumeration
from harary_kernels.frustration.reductions.forests import earliest_forest
from harary_kernels.runtime.device import CPU, GPU, to_host

SEEDS = range(60)


def random_problem(seed, vertices=12):
    random = np.random.default_rng(seed)
    edges = make_graph(
        random_rows(seed, vertices, random.integers(vertices, 3 * vertices), 0.5), vertices
    ).edges
    cost = random.integers(1, 1 + [1, 3, 50][seed % 3], len(edges.sign))
    return Problem(vertices, edges.source, edges.target, 1.0 * cost * edges.sign)


def random_state(seed, problem):
    return np.random.default_rng(seed).random(problem.vertices) < 0.5


def index_of(problem):
    return brute_force(problem.vertices, problem.source, problem.target, problem.coupling)


def best_state(problem):
    host = problem.on(CPU)
    return problem.device.put(best_by_enumeration(host.csr, host.coupling))


def test_enumeration_finds_a_best_state():
    for problem in map(random_problem, SEEDS):
        assert problem.frustration(best_state(problem)).sum() == index_of(problem)


def test_simplifying_keeps_a_best_state(device):
    for problem in map(random_problem, SEEDS):
        simple = simplify(problem.on(device))
        camp = to_host(simple.expand(best_state(simple.problem)))
        assert problem.frustration(camp).sum() == index_of(problem)
        assert not np.isin(to_host(simple.problem.csr.degrees), [1, 2]).any()


def test_freezing_what_a_best_state_does_keeps_a_best_state(device):
    for seed in SEEDS:
        problem = random_problem(seed)
        frozen = np.random.default_rng(seed).random(problem.edges) < 0.2
        rest = freeze(problem.on(device), device.put(best_state(problem)), device.put(frozen))
        assert problem.frustration(to_host(rest.expand(best_state(rest.problem)))).sum() == index_of(problem)


@pytest.mark.parametrize("vertices", [12, 60])
def test_blocks_are_the_unbalanced_biconnected_components(device, vertices):
    for seed in SEEDS:
        problem = random_problem(seed, vertices)
        graph = nx.Graph()
        for edge, ends in enumerate(zip(problem.source.tolist(), problem.target.tolist(), strict=True)):
            graph.add_edge(*ends, index=edge, negative=problem.negative[edge])
        expected = {
            frozenset(graph.edges[pair]["index"] for pair in block)
            for block in nx.biconnected_component_edges(graph)
            if any(
                nx.path_weight(graph, [*ring, ring[0]], "negative") % 2
                for ring in nx.cycle_basis(nx.Graph(block))
            )
        }
        blocks = Blocks.of(problem.on(device))
        core, edges = blocks.problem.on(CPU), to_host(blocks.edges)
        assert {frozenset(edges[core.edge_component == each]) for each in core.component} == expected
        assert (to_host(blocks.vertices)[core.source] == problem.source[edges]).all()
        camp = random_state(seed, core)
        frustrated = np.flatnonzero(problem.frustrated(to_host(blocks.expand(device.put(camp)))))
        assert list(frustrated) == list(edges[core.frustrated(camp)])


def test_the_earliest_forest_is_the_minimum_spanning_one(device):
    for seed in SEEDS[:10]:
        problem, graph = random_problem(seed, 300), nx.Graph()
        graph.add_weighted_edges_from(zip(problem.source, problem.target, range(problem.edges), strict=True))
        taken = earliest_forest(300, device.put(problem.source), device.put(problem.target))
        expected = {each["weight"] for *_, each in nx.minimum_spanning_edges(graph)}
        assert set(np.flatnonzero(to_host(taken))) == expected


def test_a_crossed_state_is_no_worse_than_either_parent_in_any_component(device):
    for seed in SEEDS:
        problem = random_problem(seed, 40).on(device)
        parents = [device.put(random_state(seed + each, problem)) for each in (0, 1)]
        better = np.minimum(*map(problem.frustration, parents))
        assert (problem.frustration(problem.crossed(*parents)) <= better).all()


@pytest.mark.gpu
def test_both_devices_reduce_alike():
    """Sparse graphs have many components, bridges and blocks."""

    def reduced(problem, seed):
        blocks = Blocks.of(problem)
        core, simple = blocks.problem, simplify(blocks.problem)
        child = core.crossed(*(problem.device.put(random_state(seed + each, core)) for each in (0, 1)))
        arrays = (
            *blocks[2:4],
            core.source,
            core.target,
            simple.problem.coupling,
            *simple[1:],
            blocks.expand(child),
        )
        return [to_host(each).tolist() for each in arrays]

    for seed in SEEDS[:8]:
        edges = make_graph(random_rows(seed, 3000, 1800 + 500 * seed, 0.3), 3000).edges
        problem = Problem(3000, edges.source, edges.target, edges.sign * (1.0 + edges.source % 3))
        assert reduced(problem.on(GPU), seed) == reduced(problem, seed)


def test_a_problem_travels_as_host_arrays_and_only_whole_costs_are_compared_on_a_gpu(device):
    problem = random_problem(1)
    arrived = pickle.loads(pickle.dumps(problem.on(device)))
    assert arrived.device == CPU and (arrived.coupling == problem.coupling).all()
    assert problem.for_states(device).device == device
    assert Problem(12, problem.source, problem.target, problem.coupling / 7).for_states(device).device == CPU
