"""Checks a sample of trees with a graph library, and every measure against the table of trees."""

from typing import Any

import numpy as np

from harary_kernels.runtime.device import Array, device_of, to_host

from ...algorithms.scope import Scope
from ...algorithms.verification.checks import column, expect, shares_on, smallest_member
from ...algorithms.verification.libraries import Library, library_for, slices
from ...core.analysis import Findings
from ...core.graph import SignedGraph
from .compute import build_problem
from .problem import BalanceProblem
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
    device, xp, component, degree = graph.device, graph.device.xp, graph.component, graph.degree
    vertices = ((component == 0) | (options.components == "all")) & (degree > 0)
    states = device.put(np.bincount(trees["component"], minlength=int(component.max()) + 1))
    status, influence = (
        shares_on(device, findings.tables["nodes"][name], name, vertices) for name in ("status", "influence")
    )
    halves = {name: xp.zeros(len(states)) for name in ("tree_share", "flipped_share", "status")}
    at_ends = xp.zeros(len(degree))

    def add_up(name: str, shares: Array, group: Array) -> None:
        xp.add.at(halves[name], group, xp.rint(2 * shares * states[group]))

    add_up("status", status[vertices], component[vertices])
    for rows in slices(graph.edge_count):
        inside = vertices[graph.edges.source[rows]]
        source, target, sign = (each[rows][inside] for each in (*graph.edges[:2], graph.edges.sign))
        share = {
            name: shares_on(device, each[rows], name, inside)[inside]
            for name, each in findings.tables["edges"].items()
        }
        authority = (status[source] + status[target]) / 2
        for name, found in [
            ("flipped_share", xp.abs((sign < 0) - share["negative_share"])),
            ("authority", authority),
            ("agreement", authority - share["negative_share"] / 2),
        ]:
            expect(name, xp.abs(share[name] - found) < ROUNDING)
        for name, end in [("tree_share", source), ("flipped_share", target)]:
            add_up(name, share[name], component[end])
            xp.add.at(at_ends, end, share["agreement"])

    expect("influence", xp.abs(influence[vertices] - at_ends[vertices] / degree[vertices]) < ROUNDING)
    for name, of_each_tree in [
        ("tree_share", np.bincount(to_host(component))[trees["component"]] - 1),
        ("flipped_share", trees["frustration"]),
        ("status", trees["majority_size"]),
    ]:
        found = np.bincount(trees["component"], of_each_tree, len(states))
        expect(f"the sum of {name}", to_host(halves[name]) / 2, found)


def _check_trees(graph: SignedGraph, table: dict[str, np.ndarray], options: BalanceOptions) -> list[int]:
    """Check some trees of the largest component, from the first to the last, and return their numbers."""
    largest = options.model_copy(update={"components": "largest"})
    problem = build_problem(Scope.of(graph, "largest"), largest)[0]
    library, engine = library_for(graph), problem.start()
    sampled = np.unique(np.linspace(0, len(table["depth"]) - 1, SAMPLED_TREES).astype(int)).tolist()
    for tree in sampled:
        tally = engine.run(range(tree, tree + 1))
        held, cut, majority = (tally.counts.pop(name) == 1 for name in ("in_tree", "negative", "majority"))
        depth, side = _search_tree(library, problem, held, int(tally.sample_columns()["root"][0]), tree)
        expect(f"the depth of tree {tree}", table["depth"][tree], int(depth.max()))
        flips = 0
        for rows in slices(len(cut)):
            source, target = problem.source[rows], problem.target[rows]
            if options.sampler.endswith("bfs"):  # the tree's paths are shortest if no edge skips a level
                expect(f"the levels of tree {tree}", abs(depth[source] - depth[target]) <= 1)
            expect(f"the signs of state {tree}", cut[rows], side[source] != side[target])
            flips += int((cut[rows] != problem.negative[rows]).sum())
        expect(f"the frustration of tree {tree}", table["frustration"][tree], flips)

        del held, depth
        on_top, tied = _majority(library, problem, side, ~cut)
        expect(f"the majority size of tree {tree}", table["majority_size"][tree], int(on_top.sum()))
        expect(f"the majority of tree {tree}", majority, on_top & (not tied))
    return sampled


def _search_tree(
    library: Library, problem: BalanceProblem, held: Array, root: int, tree: int
) -> tuple[Array, Array]:
    """Each vertex's depth and side. In two copies of a tree, let each negative edge change the copy."""
    xp, vertices = problem.device.xp, problem.vertices
    source, target, negative = (
        xp.concatenate([each[rows][held[rows]] for rows in slices(len(held))])
        for each in (problem.source, problem.target, problem.negative)
    )
    expect(f"the edges of tree {tree}", len(source), vertices - 1)
    across = negative * np.int32(vertices)
    ends = (
        xp.concatenate([source, source + vertices]),
        xp.concatenate([target + across, target + vertices - across]),
    )
    labels = library.components(2 * vertices, *ends)
    side = labels[:vertices] != labels[root]
    expect(
        f"the components of tree {tree}", xp.where(side, labels[vertices:], labels[:vertices]) == labels[root]
    )
    del across, ends, labels
    return library.distances(vertices, source, target, root), side


def _majority(library: Library, problem: BalanceProblem, side: Array, positive: Array) -> tuple[Array, bool]:
    """The vertices on the winning side, and whether it only ties."""
    by_side, vertices = problem.options.majority == "larger-side", problem.vertices
    groups = side if by_side else library.components(vertices, problem.source, problem.target, positive)
    sizes = device_of(side).xp.bincount(smallest_member(groups), minlength=vertices)
    on_top = side == side[vertices - 1 - sizes[::-1].argmax()]
    return on_top, by_side and 2 * int(on_top.sum()) == vertices
