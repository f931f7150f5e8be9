"""A largest connected, balanced, induced subgraph (Ordozgoiti, Matakos and Gionis, WWW 2020)."""

import numpy as np

from harary_kernels.groups.subgraph.folding import fold_trees, unfold_camps
from harary_kernels.runtime.arrays import gather, select
from harary_kernels.runtime.device import to_host
from harary_kernels.runtime.histograms import count_true

from ...algorithms.sides import side_column
from ...core.analysis import Context, Findings
from ...core.deadline import TimeLimit
from ...core.graph import SignedGraph
from .search import Core, find_subgraph, without_cover
from .spec import SubgraphOptions


def cpu_seconds(edges: int, options: SubgraphOptions) -> float:
    return min(options.time_limit, 2e-5 * edges)


def run(graph: SignedGraph, options: SubgraphOptions, context: Context) -> Findings:
    deadline, device = TimeLimit(options.time_limit), graph.device
    source, target, sign = edges = graph.edges.source, graph.edges.target, graph.edges.sign
    order, parent_edge, weight = fold_trees(graph.node_count, to_host(source), to_host(target))
    stays, camp = weight > 0, np.zeros(graph.node_count, np.int8)
    kept = select(is_kept := device.put(stays))
    inside = select(gather(is_kept, source) & gather(is_kept, target))
    ends = (kept.ranks(inside.take(end)) for end in (source, target))
    core = Core(next(ends), next(ends), inside.take(sign), device.put(weight[stays]))
    friends = without_cover(device.xp.ones(graph.node_count, np.int8), *edges)
    camp[stays], cut_short = find_subgraph(core, friends[stays], options.seed, deadline)
    hung = device.put(parent_edge[order])
    parents = to_host(gather(source, hung) ^ gather(target, hung)) ^ order
    unfold_camps(order, parents, to_host(gather(sign, hung)), camp)

    column, sizes = side_column(camps := device.put(camp))
    nodes, bonds = sum(sizes), count_true(gather(camps, source) * gather(camps, target) != 0)
    summary = {"nodes": nodes, "edges": bonds, "sizes": sizes, "time_limit_reached": cut_short}
    headline = (
        f"{nodes:,} of {graph.node_count:,} vertices, in camps of {sizes[0]:,} and {sizes[1]:,}, form a "
        f"balanced subgraph with {bonds:,} edges." + " The time limit cut the search short." * cut_short
    )
    return Findings(headline, summary, {"nodes": {"balanced_camp": column}})
