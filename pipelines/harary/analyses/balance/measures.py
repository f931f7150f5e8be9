"""From a tally to the columns that `balance` adds."""

import numpy as np
import pyarrow as pa

from harary_kernels.balance.measures import Cloud
from harary_kernels.balance.measures import measure as measure_cloud
from harary_kernels.graph.layout import group_of_each
from harary_kernels.runtime.arrays import gather, scatter, sequence
from harary_kernels.runtime.device import Array

from ...algorithms.scope import Scope
from ...core.columns import Column, Columns
from ...execution.tally import Tally
from .problem import BalanceProblem


def cloud_of(tally: Tally, problem: BalanceProblem) -> Cloud:
    """The counts of `tally`, in the problem's numbering."""
    device, counts, totals = problem.device, tally.counts, np.minimum(problem.totals, tally.samples)

    def at_vertices(values: Array) -> Array:
        if problem.components == 1:
            return sequence(device, problem.vertices, int(values[0]), 0)
        component = group_of_each(problem.starts)
        return gather(device.put(values, np.int32), device.put(component))

    ties = at_vertices(counts["ties"]) if "ties" in counts else device.xp.zeros(problem.vertices, np.int32)
    return Cloud(at_vertices(totals), ties, counts["majority"], counts["in_tree"], counts["negative"])


def measure(
    scope: Scope, problem: BalanceProblem, order: Array, tally: Tally, sampled: bool
) -> dict[str, Columns]:
    """`order` is the graph's vertex for each of the problem's. A random sample has error bars."""
    graph, cloud, totals = scope.graph, cloud_of(tally, problem), np.minimum(problem.totals, tally.samples)
    found = measure_cloud(
        cloud, problem.source, problem.target, problem.negative, gather(graph.degree, order)
    )
    states = gather(cloud.states, problem.source).view(np.uint32) if np.ptp(totals) else int(totals[0])
    valid = None if len(order) == graph.node_count else scope.of_vertices.flags

    def at_vertices(values: Array) -> Column:
        return Column(scatter(values, order, graph.node_count), valid=valid)

    def share(counts: Array, parts: int = 1) -> Column:
        narrow = counts.view(np.uint32).astype(np.uint16 if totals.max() < 2**14 else np.uint32, copy=False)
        return scope.edge_column(narrow, divisor=parts * states)  # 4 * MAX_TREES fits

    nodes = {"status": at_vertices(found.status)}
    if sampled:
        no_errors = Column(pa.nulls(graph.node_count, pa.float64()))
        nodes["status_error"] = no_errors if totals.max() == 1 else at_vertices(cloud.status_error())
    nodes["influence"] = at_vertices(found.influence)
    edges = {
        "tree_share": share(cloud.in_tree),
        "negative_share": share(cloud.negative),
        "flipped_share": share(found.flipped),
        "agreement": share(found.agreement, 4),
        "authority": share(found.authority, 4),
    }
    return {"nodes": nodes, "edges": edges}
