"""Walk balance, tr exp(A) / tr exp(|A|) (Estrada and Benzi, Physical Review E 90, 2014)."""

from functools import partial
from typing import Any

import numpy as np

from harary_kernels.runtime.arrays import sorted_order
from harary_kernels.runtime.device import to_host

from ...algorithms.blas import one_blas_thread
from ...core.graph import SignedGraph
from ...core.slices import over_ranges

MAX_VERTICES = 4000  # of a component, since every eigenvalue is needed
FEW_VERTICES = 6  # such components are mostly alike, and a matrix of theirs fits an int64 in base 3


def walk_balance(graph: SignedGraph) -> dict[str, Any]:
    """On the host for both devices. Components of one size are solved together."""
    component = to_host(graph.component)
    sizes = np.bincount(component)
    if sizes[0] > MAX_VERTICES:
        reason = f"a component has {sizes[0]:,} vertices; the limit is {MAX_VERTICES:,}"
        return {"walk_balance": None, "walk_balance_reason": reason}
    if (sizes.astype(float) ** 3).sum() > 2 * MAX_VERTICES**3:
        reason = f"the components take more work than two of the limit of {MAX_VERTICES:,} vertices"
        return {"walk_balance": None, "walk_balance_reason": reason}
    source, target, sign = (
        to_host(each) for each in (graph.edges.source, graph.edges.target, graph.edges.sign)
    )
    place = np.empty(len(component), np.int64)
    place[sorted_order(component)] = np.arange(len(component)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    order = sorted_order(component[source])
    owner, traces, first = component[source[order]], np.full(2, -np.inf), 0
    while first < len(sizes):
        size = int(sizes[first])
        stop = first + int((sizes[first : first + max(2**22 // size**2, 1)] == size).sum())
        own = order[slice(*np.searchsorted(owner, [first, stop]))]
        matrices, which = np.zeros((stop - first, size, size)), component[source[own]] - first
        matrices[which, place[source[own]], place[target[own]]] = sign[own]
        matrices += matrices.transpose(0, 2, 1)
        with one_blas_thread():
            logarithms = over_ranges(partial(_log_traces, (matrices, abs(matrices))), 2, matrices.size)
        traces, first = np.logaddexp(traces, np.concatenate(logarithms)), stop
    return {"walk_balance": min(float(np.exp(traces[0] - traces[1])), 1.0)}


def _log_traces(stacks: tuple[np.ndarray, ...], chosen: slice) -> list[float]:
    """Return, for each chosen stack of matrices, the logarithm of the sum of their exponentials' traces."""
    return [np.logaddexp.reduce(_spectra(each).ravel()) for each in stacks[chosen]]


def _spectra(matrices: np.ndarray) -> np.ndarray:
    """Return the eigenvalues of each matrix of signs. Small ones that are equal are solved once."""
    count, size, _ = matrices.shape
    if count == 1 or size > FEW_VERTICES:
        return np.linalg.eigvalsh(matrices)
    keys = matrices.reshape(count, -1).astype(np.int64) @ 3 ** np.arange(size**2)
    _, first, copy = np.unique(keys, return_index=True, return_inverse=True)
    return np.linalg.eigvalsh(matrices[first])[copy]
