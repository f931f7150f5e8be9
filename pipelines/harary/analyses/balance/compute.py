"""Consensus by spanning-tree balancing, after graphB+ (Alabandi, Tesic, Rusnak and Burtscher, SC 2021)."""

import time
from dataclasses import replace

import numpy as np

from harary_kernels.graph.signed import SignedCsr
from harary_kernels.graph.union import DisjointUnion
from harary_kernels.runtime.batches import SLOWDOWN_ONE_BY_ONE
from harary_kernels.runtime.device import Array, to_host
from harary_kernels.runtime.jit import thread_count

from ...core.analysis import Context, Findings
from ...core.errors import InputError
from ...core.graph import SignedGraph
from ...core.messages import warn
from ...execution.runner import open_runner
from ...execution.tally import Tally
from ..scope import Scope
from .drawing import draw, first_total, likely_total
from .engine import explaining_refusal
from .measures import Cloud, measure
from .numbering import graphbplus_order, invert
from .problem import BalanceProblem
from .spec import MAX_TREES, RANDOM_SAMPLERS, BalanceOptions
from .summary import summarise
from .tree_table import least_and_mean_frustration, tree_table


def cpu_seconds(edges: int, options: BalanceOptions) -> float:
    trees, cost = likely_total(options), 1 if options.sampler.endswith("bfs") else SLOWDOWN_ONE_BY_ONE
    return 2.5e-9 * cost * edges * trees / min(thread_count(), 16, -(-trees // 64))


def run(graph: SignedGraph, options: BalanceOptions, context: Context) -> Findings:
    scope = balanced_scope(graph, options)
    problem, order = build_problem(scope, options)
    tally, how_drawn, loop_seconds = _draw_all(problem, order, context)
    cloud = Cloud.of(tally, problem, order)
    rows, totals = tally.sample_columns(), np.minimum(problem.totals, tally.samples)
    headline, summary = summarise(cloud, least_and_mean_frustration(rows, totals), totals, options)
    if left_out := graph.node_count - len(scope.vertices):
        where = "outside the largest component" if options.components == "largest" else "without an edge"
        headline += f" Vertices {where} get no status: {left_out:,}."
    summary |= how_drawn
    tables = measure(scope, cloud, sampled=options.sampler in RANDOM_SAMPLERS)
    tables["trees"] = tree_table(graph, scope.vertices[order], rows, totals)
    return Findings(headline, summary, tables, {"balance_loop": loop_seconds})


def _draw_all(problem: BalanceProblem, order: Array, context: Context) -> tuple[Tally, dict[str, int], float]:
    """The runner, and with it the CSR, ends here: the measures need its memory."""
    total = first_total(problem)
    with open_runner(problem, context) as runner:
        start = time.perf_counter()
        tally = draw(runner, problem, order, total)
        problem.device.synchronize()
        seconds = time.perf_counter() - start
    return tally, {"workers": runner.workers, "resumed_trees": runner.resumed}, seconds


def balanced_scope(graph: SignedGraph, options: BalanceOptions) -> Scope:
    """The part of `graph` to balance. It has no isolated vertex."""
    if graph.edge_count == 0:
        raise InputError(graph.origin.name, "no edge is left after cleaning, so there is nothing to balance")
    if graph.origin.detected.get("signed") is False:
        warn(f"{graph.origin.name} has no sign column, so every edge is positive and every status is 1.")
    scope, xp = Scope.of(graph, options.components), graph.device.xp
    if options.components == "largest":
        return scope
    number = xp.cumsum(graph.degree > 0, dtype=xp.int32) - 1
    vertices = xp.flatnonzero(graph.degree).astype(xp.int32)
    return replace(scope, vertices=vertices, source=number[scope.source], target=number[scope.target])


def build_problem(scope: Scope, options: BalanceOptions) -> tuple[BalanceProblem, Array]:
    """The scope's components in turn, each in graphB+'s numbering, and the scope's vertex for each number."""
    xp = scope.graph.device.xp
    order = graphbplus_order(len(scope.vertices), scope.source, scope.target)
    starts = np.array([0, len(order)])
    if options.components == "all":
        component = scope.graph.component[scope.vertices[order]]
        order = order[xp.argsort(component, kind="stable")]
        starts = np.r_[0, np.cumsum(np.bincount(to_host(component)))]
    number = invert(order)
    edges = number[scope.source], number[scope.target], scope.sign < 0
    return BalanceProblem(starts, *edges, _totals(starts, edges, options), options), order


def _totals(starts: np.ndarray, edges: tuple[Array, Array, Array], options: BalanceOptions) -> np.ndarray:
    if options.sampler != "exhaustive":
        return np.full(len(starts) - 1, MAX_TREES)
    from harary_kernels.balance.samplers import count_spanning_trees

    with explaining_refusal(options):
        return count_spanning_trees(DisjointUnion.of(SignedCsr.build(int(starts[-1]), *edges), starts))
