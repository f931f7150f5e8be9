"""Walk balance, tr exp(A) / tr exp(|A|) (Estrada and Benzi, Physical Review E 90, 2014)."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from harary_kernels.graph.layout import starts_of
from harary_kernels.runtime.arrays import sorted_order
from harary_kernels.runtime.device import to_host
from harary_kernels.runtime.jit import in_threads

from ...algorithms.blas import one_blas_thread
from ...core.graph import SignedGraph

MAX_VERTICES = 4000  # of a component, since every eigenvalue is needed
FEW_VERTICES = 6  # such components are mostly alike, and a matrix of theirs fits an int64 in base 3
STACK_CELLS = 2**22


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
    owner = component[source[order]]
    starts = starts_of(np.bincount(owner, minlength=len(sizes)))
    low, high, signs = place[source[order]], place[target[order]], (sign[order], abs(sign[order]))

    def log_trace(task: tuple[range, np.ndarray]) -> float:
        """Return the logarithm of the sum of the exponentials' traces, for some components and signs."""
        stack, values = task
        own, size = slice(starts[stack.start], starts[stack.stop]), sizes[stack.start]
        matrices, which = np.zeros((len(stack), size, size)), owner[own] - stack.start
        matrices[which, low[own], high[own]] = matrices[which, high[own], low[own]] = values[own]
        return float(np.logaddexp.reduce(_spectra(matrices).ravel()))

    tasks = list(product(_stacks(sizes), signs))
    with one_blas_thread():
        logarithms = in_threads(log_trace, tasks, work=int(sizes @ sizes) // len(tasks))
    signed, unsigned = np.logaddexp.reduce(np.reshape(logarithms, (-1, 2)))
    return {"walk_balance": min(float(np.exp(signed - unsigned)), 1.0)}


def _stacks(sizes: np.ndarray) -> Iterator[range]:
    """Yield runs of components of one size, whose matrices fit `STACK_CELLS` if there are several."""
    first = 0
    while first < len(sizes):
        size = int(sizes[first])
        stop = first + int((sizes[first : first + max(STACK_CELLS // size**2, 1)] == size).sum())
        yield range(first, stop)
        first = stop


def _spectra(matrices: np.ndarray) -> np.ndarray:
    """Return the eigenvalues of each matrix of signs. Small ones that are equal are solved once."""
    count, size, _ = matrices.shape
    if count == 1 or size > FEW_VERTICES:
        return np.linalg.eigvalsh(matrices)
    keys = matrices.reshape(count, -1).astype(np.int64) @ 3 ** np.arange(size**2)
    _, first, copy = np.unique(keys, return_index=True, return_inverse=True)
    return np.linalg.eigvalsh(matrices[first])[copy]
