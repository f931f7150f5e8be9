"""Checks a sample of trees with a graph library, and every measure against the table of trees."""

from typing import Any

import numpy as np

from harary_kernels.runtime.device import to_host

from ...core.analysis import Findings
from ...core.graph import SignedGraph
from ..checks import Library, column, covered, expect, library_for, smallest_member
from ..scope import Scope
from .compute import build_problem
from .spec import BalanceOptions

SAMPLED_TREES = 5
ROUNDING = 1e-9


def verify(graph: SignedGraph, findings: Findings, options: BalanceOptions) -> dict[str, Any]:
    trees = {
        name: column(findings, "trees", name)
        for name in ("component", "depth", "frustration", "majority_size")
    }
    sampled = _check_trees(
        graph, {name: each[trees["component"] == 0] for name, each in trees.items()}, options
    )
    _check_measures(graph, findings, trees, options)
    return {
        "method": "a sample of trees searched again, and every measure summed over the trees",
        "trees": sampled,
    }


def _check_measures(
    graph: SignedGraph, findings: Findings, trees: dict[str, np.ndarray], options: BalanceOptions
) -> None:
    """A tree spans its component, flips `frustration` signs, and has `majority_size` vertices on top."""
    vertices, edges, (source, target, _, sign, *_) = covered(graph, options.components)
    component, degree = to_host(graph.component), to_host(graph.degree)
    vertices &= degree > 0
    states = np.bincount(trees["component"], minlength=component.max() + 1)
    status, influence = (column(findings, "nodes", name, vertices) for name in ("status", "influence"))
    share = {name: column(findings, "edges", name, edges)[edges] for name in findings.tables["edges"]}

    def total(shares: np.ndarray, at: np.ndarray) -> np.ndarray:
        return np.bincount(component[at], np.rint(2 * shares * states[component[at]]), len(states)) / 2

    for shares, at, of_each_tree, what in [
        (share["tree_share"], source, np.bincount(component)[trees["component"]] - 1, "tree_share"),
        (share["flipped_share"], source, trees["frustration"], "flipped_share"),
        (status[vertices], np.flatnonzero(vertices), trees["majority_size"], "status"),
    ]:
        expect(
            f"the sum of {what}",
            total(shares, at),
            np.bincount(trees["component"], of_each_tree, len(states)),
        )
    authority = (status[source] + status[target]) / 2
    at_ends = np.bincount(np.r_[source, target], np.tile(share["agreement"], 2), len(degree))
    for what, reported, found in [
        ("flipped_share", share["flipped_share"], np.abs((sign < 0) - share["negative_share"])),
        ("authority", share["authority"], authority),
        ("agreement", share["agreement"], authority - share["negative_share"] / 2),
        ("influence", influence[vertices], at_ends[vertices] / degree[vertices]),
    ]:
        expect(what, np.abs(reported - found) < ROUNDING)


def _check_trees(graph: SignedGraph, table: dict[str, np.ndarray], options: BalanceOptions) -> list[int]:
    """Check some trees of the largest component, from the first to the last, and return their numbers."""
    problem, _ = build_problem(
        Scope.of(graph, "largest"), options.model_copy(update={"components": "largest"})
    )
    library, engine, vertices = library_for(graph), problem.start(), problem.vertices
    source, target, negative = map(to_host, (problem.source, problem.target, problem.negative))
    sampled = np.unique(np.linspace(0, len(table["depth"]) - 1, SAMPLED_TREES).astype(int)).tolist()
    for tree in sampled:
        tally = engine.run(range(tree, tree + 1))
        root, held = int(tally.sample_columns()["root"][0]), to_host(tally.counts["in_tree"]) == 1
        pieces = len(np.unique(library.components(vertices, source[held], target[held])))
        expect(f"the edges and pieces of tree {tree}", (held.sum(), pieces), (vertices - 1, 1))

        depths = library.distances(vertices, source[held], target[held], root)
        expect(f"the depth of tree {tree}", table["depth"][tree], depths.max())
        if options.sampler.endswith("bfs"):
            expect(f"the levels of tree {tree}", depths, library.distances(vertices, source, target, root))

        side = _sides(library, vertices, source[held], target[held], negative[held], root)
        cut = side[source] != side[target]
        expect(f"the signs of state {tree}", to_host(tally.counts["negative"]), cut)
        expect(f"the frustration of tree {tree}", table["frustration"][tree], (cut != negative).sum())

        by_side = options.majority == "larger-side"
        groups = side if by_side else library.components(vertices, source[~cut], target[~cut])
        sizes = np.bincount(smallest_member(groups), minlength=vertices)
        majority = side == side[vertices - 1 - sizes[::-1].argmax()]
        expect(f"the majority size of tree {tree}", table["majority_size"][tree], majority.sum())
        tied = by_side and 2 * majority.sum() == vertices
        expect(f"the majority of tree {tree}", to_host(tally.counts["majority"]), majority & (not tied))
    return sampled


def _sides(
    library: Library, vertices: int, source: np.ndarray, target: np.ndarray, negative: np.ndarray, root: int
) -> np.ndarray:
    """Sides from two copies of a tree in which negative edges cross over: odd paths end in the other copy."""
    across = (vertices * negative).astype(np.int32)
    ends = np.r_[source, source + vertices], np.r_[target + across, target + vertices - across]
    labels = library.components(2 * vertices, *ends)
    return labels[:vertices] != labels[root]
