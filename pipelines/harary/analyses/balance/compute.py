"""Consensus by spanning-tree balancing, after graphB+ (Alabandi, Tesic, Rusnak and Burtscher, SC 2021)."""

import time

import numpy as np

from harary_kernels.balance.numbering import graphbplus_keys
from harary_kernels.graph.cleaning import are_negative
from harary_kernels.graph.layout import starts_of
from harary_kernels.graph.signed import SignedCsr
from harary_kernels.graph.union import DisjointUnion
from harary_kernels.runtime.arrays import gather, positions_in, sorted_order, within
from harary_kernels.runtime.batches import SLOWDOWN_ONE_BY_ONE
from harary_kernels.runtime.device import Array, to_host
from harary_kernels.runtime.threads import thread_count

from ...algorithms.scope import Scope
from ...core.analysis import Context, Findings
from ...core.errors import InputError
from ...core.graph import SignedGraph
from ...core.many import ManyFindings, ManyGraphs
from ...core.memory import require_memory
from ...core.messages import warn
from ...execution.sampling import open_sampling
from ...execution.tally import Tally
from .drawing import draw, first_total, likely_total
from .engine import Balancer, explaining_refusal
from .groups import GroupedBalancer
from .measures import measure
from .problem import BalanceProblem, least_bytes
from .spec import MAX_TREES, RANDOM_SAMPLERS, BalanceOptions
from .summary import figures_of_many, summarise
from .tree_table import least_and_mean_frustration, tree_table, trees_of_many


def cpu_seconds(edges: int, options: BalanceOptions) -> float:
    trees, cost = likely_total(options), 1 if options.sampler.endswith("bfs") else SLOWDOWN_ONE_BY_ONE
    return 2.5e-9 * cost * edges * trees / min(thread_count(), 16, -(-trees // 64))


def run(graph: SignedGraph, options: BalanceOptions, context: Context) -> Findings:
    scope = balanced_scope(graph, options)
    if context.draws_here:
        needed = least_bytes(graph.device, scope.of_vertices.rows.count, scope.edge_count)
        require_memory(graph.device, needed, f"balancing {scope.edge_count:,} edges")
    problem, order = build_problem(scope, options)
    tally, how_drawn, loop_seconds = _draw_all(problem, context)
    rows, totals = tally.sample_columns(), np.minimum(problem.totals, tally.samples)
    tables = measure(scope, problem, order, tally, sampled=options.sampler in RANDOM_SAMPLERS)
    headline, summary = summarise(
        scope, tables["nodes"], least_and_mean_frustration(rows, totals), totals, options
    )
    if left_out := graph.node_count - len(order):
        where = "outside the largest component" if options.components == "largest" else "without an edge"
        headline += f" Vertices {where} get no status: {left_out:,}."
    tables["trees"] = tree_table(graph, order, rows, totals)
    return Findings(headline, summary | how_drawn, tables, {"balance_loop": loop_seconds})


def run_many(graphs: ManyGraphs, options: BalanceOptions) -> ManyFindings | None:
    """A component's trees depend on no other, so those of all graphs are drawn as one problem."""
    union, done = graphs.union, np.diff(graphs.edge_starts) > 0
    if options.precision is not None or options.sampler == "exhaustive" or not done.any():
        return None  # each graph has its own number of trees
    _warn_if_unsigned(union)
    inside = (to_host(union.degree) > 0) & ((graphs.component == 0) | (options.components == "all"))
    scope = Scope.around(union, union.device.put(inside))
    problem, order = build_problem(scope, options, union.device.put(graphs.component_in_turn))
    tally = _draw_all(problem, Context())[0]
    tables = measure(scope, problem, order, tally, sampled=options.sampler in RANDOM_SAMPLERS)
    owners = np.searchsorted(graphs.vertex_starts, to_host(order)[problem.starts[:-1]], side="right") - 1
    components = starts_of(np.bincount(owners, minlength=len(graphs)))
    rows = tally.sample_columns()
    figures = figures_of_many(graphs, scope, tables["nodes"], rows["frustration"], components, options)
    tables["trees"] = trees_of_many(union, order, rows, components, options.trees)
    return ManyFindings(tables, {"trees": components * options.trees}, figures, done)


def _draw_all(problem: BalanceProblem, context: Context) -> tuple[Tally, dict[str, int], float]:
    """The sampling, and with it the CSR, ends here: the measures need its memory."""
    total = first_total(problem)
    with open_sampling(problem, context) as sampling:
        start = time.perf_counter()
        tally = draw(sampling, problem, total)
        problem.device.synchronize()
        seconds = time.perf_counter() - start
    return tally, {"workers": sampling.workers, "resumed_trees": sampling.resumed}, seconds


def balanced_scope(graph: SignedGraph, options: BalanceOptions) -> Scope:
    """The part of `graph` to balance. It has no isolated vertex."""
    if graph.edge_count == 0:
        raise InputError(graph.origin.name, "no edge is left after cleaning, so there is nothing to balance")
    _warn_if_unsigned(graph)
    if options.components == "largest":
        return Scope.of(graph, "largest")
    return Scope.around(graph, within(graph.degree, 1, graph.node_count))


def _warn_if_unsigned(graph: SignedGraph) -> None:
    if graph.origin.detected.get("signed") is False:
        warn(f"{graph.origin.name} has no sign column, so every edge is positive and every status is 1.")


def build_problem(
    scope: Scope, options: BalanceOptions, component: Array | None = None
) -> tuple[BalanceProblem, Array]:
    """The scope's components in turn, each in graphB+'s numbering, and the graph's vertex for each number.

    `component` numbers the components, if the graph's own order of them is not wanted.
    """
    graph, inside = scope.graph, scope.of_vertices.rows
    order = gather(
        inside.indices(), sorted_order(inside.take(graphbplus_keys(graph.node_count, *graph.edges[:2])))
    )
    starts = np.array([0, len(order)])
    if options.components == "all" or component is not None:
        component = gather(graph.component if component is None else component, order)
        order, sizes = (
            gather(order, sorted_order(component.astype(np.int64))),
            np.bincount(to_host(component)),
        )
        starts = starts_of(sizes[sizes > 0])
    number = positions_in(order, graph.node_count)
    source, target = (gather(number, scope.take(end)) for end in graph.edges[:2])
    edges = source, target, are_negative(scope.take(graph.edges.sign))
    engine = Balancer if len(starts) == 2 else GroupedBalancer
    return BalanceProblem(starts, *edges, _totals(starts, edges, options), options, engine), order


def _totals(starts: np.ndarray, edges: tuple[Array, Array, Array], options: BalanceOptions) -> np.ndarray:
    if options.sampler != "exhaustive":
        return np.full(len(starts) - 1, MAX_TREES)
    from harary_kernels.balance.samplers import count_spanning_trees

    with explaining_refusal(options):
        return count_spanning_trees(DisjointUnion.of(SignedCsr.build(int(starts[-1]), *edges), starts))
