"""A largest connected, balanced, induced subgraph (Ordozgoiti, Matakos and Gionis, WWW 2020)."""

import numpy as np

from harary_kernels.groups.subgraph.folding import fold_trees, unfold_camps
from harary_kernels.runtime.device import to_host

from ...algorithms.sides import side_column
from ...core.analysis import Context, Findings
from ...core.deadline import Deadline
from ...core.graph import SignedGraph
from .search import Core, find_subgraph, without_cover
from .spec import SubgraphOptions


def cpu_seconds(edges: int, options: SubgraphOptions) -> float:
    return min(options.time_limit, 2e-5 * edges)


def run(graph: SignedGraph, options: SubgraphOptions, context: Context) -> Findings:
    deadline = Deadline(options.time_limit)
    source, target, sign = (
        to_host(each) for each in (graph.edges.source, graph.edges.target, graph.edges.sign)
    )
    order, parent_edge, weight = fold_trees(graph.node_count, source, target)
    stays, camp = weight > 0, np.zeros(graph.node_count, np.int8)
    number, inside = np.cumsum(stays, dtype=np.int32) - 1, stays[source] & stays[target]
    core = Core(number[source[inside]], number[target[inside]], sign[inside], weight[stays])
    friends = without_cover(np.ones(graph.node_count, np.int8), source, target, sign)
    camp[stays], cut_short = find_subgraph(core, friends[stays], graph.device, options.seed, deadline)
    unfold_camps(order, parent_edge, source ^ target, sign, camp)

    column, sizes = side_column(graph.device.put(camp))
    nodes, edges = sum(sizes), int(np.count_nonzero(camp[source] * camp[target]))
    summary = {"nodes": nodes, "edges": edges, "sizes": sizes, "time_limit_reached": cut_short}
    headline = (
        f"{nodes:,} of {graph.node_count:,} vertices, in camps of {sizes[0]:,} and {sizes[1]:,}, form a "
        f"balanced subgraph with {edges:,} edges." + " The time limit cut the search short." * cut_short
    )
    return Findings(headline, summary, {"nodes": {"balanced_camp": column}})
