"""Signed centralities, from sparse matrices: CuPy's on a GPU, and SciPy's on the CPU."""

from typing import Any

import numpy as np

from harary_kernels.runtime.device import Array
from harary_kernels.runtime.histograms import count_each

from ...algorithms.blas import one_blas_thread
from ...algorithms.eigenvector import leading_eigenvector
from ...algorithms.matrices import adjacency, solvers
from ...core.analysis import Context, Findings
from ...core.columns import Column
from ...core.graph import Rows, SignedGraph
from ...core.messages import warn
from .fairness import fairness_and_goodness
from .spec import CentralityOptions

PN_TOLERANCE = 1e-13
PN_STEPS = 1000


def cpu_seconds(edges: int, options: CentralityOptions) -> float:
    return 2e-6 * edges


@one_blas_thread()
def run(graph: SignedGraph, options: CentralityOptions, context: Context) -> Findings:
    rows, vertices = Rows._make(map(graph.device.put, graph.ratings)), graph.node_count
    nodes: dict[str, Any] = {
        f"{name}_{way}": count_each(end[rows.sign == sign], vertices)
        for way, end in (("in", rows.target), ("out", rows.source))
        for name, sign in (("positive", 1), ("negative", -1))
    }
    nodes["pn_index"], pn_converged = _pn_index(graph)
    eigen = leading_eigenvector(graph)
    nodes["eigenvector"] = Column(eigen.vector, valid=graph.device.xp.full(vertices, eigen.converged))
    nodes["fairness"], nodes["goodness"] = fairness_and_goodness(vertices, rows)
    summary = {
        "eigenvalue": eigen.value if eigen.converged else None,
        "eigenvalue_tie": eigen.is_tied,
        "converged": eigen.converged and pn_converged,
    }
    if not pn_converged:
        warn(f"The PN index did not converge in {PN_STEPS:,} steps, so its values are rough.")
    if not eigen.converged:
        warn("The eigenvector did not converge, so it is null. The leading eigenvalues may be very close.")
    elif eigen.is_tied:
        warn("Another eigenvalue has the same magnitude, so the eigenvector is one of several.")
    low, high = float(nodes["pn_index"].min()), float(nodes["pn_index"].max())
    headline = f"The PN index runs from {low:.4g} to {high:.4g}."
    headline += (
        f" The leading eigenvalue is {eigen.value:.6g}{', and is tied' * eigen.is_tied}." * eigen.converged
    )
    return Findings(headline, summary, {"nodes": nodes})


def _pn_index(graph: SignedGraph) -> tuple[Array, bool]:
    """(I - (P - 2N) / (2n - 2))^-1 1 (Everett and Borgatti, Social Networks 38, 2014).

    No eigenvalue of P - 2N is beyond 2n - 2, so the matrix is positive semidefinite.
    """
    xp, vertices, linalg = graph.device.xp, graph.node_count, solvers(graph.device)
    ties = adjacency(graph, xp.where(graph.edges.sign < 0, -2.0, 1.0) / max(2 * vertices - 2, 1))
    system = linalg.LinearOperator(ties.shape, lambda x: x - ties @ x, dtype=np.float64)
    index, failure = linalg.cg(system, xp.ones(vertices), rtol=PN_TOLERANCE, maxiter=PN_STEPS)
    return index, not failure
