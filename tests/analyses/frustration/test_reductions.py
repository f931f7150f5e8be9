import networkx as nx
import numpy as np
import pytest

from analyses.frustration.oracles import brute_force
from graphs import make_graph, random_rows
from harary.analyses.frustration.problem import Problem
from harary.analyses.frustration.reductions import Blocks, freeze, simplify
from harary_kernels.frustration.reductions import best_by_enumeration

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
    return best_by_enumeration(problem.csr, problem.coupling)


def test_enumeration_finds_a_best_state():
    for problem in map(random_problem, SEEDS):
        assert problem.frustration(best_state(problem)).sum() == index_of(problem)


def test_simplifying_keeps_a_best_state():
    for problem in map(random_problem, SEEDS):
        simple = simplify(problem)
        assert problem.frustration(simple.expand(best_state(simple.problem))).sum() == index_of(problem)
        assert not np.isin(simple.problem.csr.degrees, [1, 2]).any()


def test_freezing_what_a_best_state_does_keeps_a_best_state():
    for seed in SEEDS:
        problem = random_problem(seed)
        rest = freeze(problem, best_state(problem), np.random.default_rng(seed).random(problem.edges) < 0.2)
        assert problem.frustration(rest.expand(best_state(rest.problem))).sum() == index_of(problem)


@pytest.mark.parametrize("vertices", [12, 60])
def test_blocks_are_the_unbalanced_biconnected_components(vertices):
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
        blocks = Blocks.of(problem)
        core = blocks.problem
        assert {frozenset(blocks.edges[core.edge_component == each]) for each in core.component} == expected
        assert (blocks.vertices[core.source] == problem.source[blocks.edges]).all()
        camp = random_state(seed, core)
        frustrated = np.flatnonzero(problem.frustrated(blocks.expand(camp)))
        assert list(frustrated) == list(blocks.edges[core.frustrated(camp)])


def test_a_crossed_state_is_no_worse_than_either_parent_in_any_component():
    for seed in SEEDS:
        problem = random_problem(seed, 40)
        parents = random_state(seed, problem), random_state(seed + 1, problem)
        better = np.minimum(*map(problem.frustration, parents))
        assert (problem.frustration(problem.crossed(*parents)) <= better).all()
