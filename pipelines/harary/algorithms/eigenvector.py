"""The leading eigenvector of the signs (Bonacich and Lloyd, Social Networks 26, 2004).

It is that of the eigenvalue of the largest magnitude, or of two opposite ones the positive. Lanczos's method
sees a repeated eigenvalue only once, so a tie is looked for in a second run, from another start and with the
first vector projected out.
"""

import functools
import math
from decimal import ROUND_CEILING, Context
from typing import Any, NamedTuple

import numpy as np

from harary_kernels.graph.layout import starts_of
from harary_kernels.runtime.arrays import gather, sorted_order
from harary_kernels.runtime.device import CPU, GPU, Array, Device, device_of, to_host

from ..core.deadline import Deadline
from ..core.graph import SignedGraph
from .matrices import adjacency, solvers

DENSE_VERTICES = 400
TIE = 1e-8  # relative, as are the next two
TOLERANCE = 1e-11
ROUGH_TOLERANCE = 1e-2
BASIS = 20
MOST_PRODUCTS = 6000


class Eigen(NamedTuple):
    value: float
    vector: Array
    is_tied: bool = False
    converged: bool = True


def leading_eigenvector(graph: SignedGraph) -> Eigen:
    """Return the leading eigenpair of the signs, scaled so that its entry of the largest magnitude is 1."""
    device, matrix = graph.device, adjacency(graph, graph.edges.sign.astype(np.float64))
    if not graph.edge_count:
        return Eigen(0.0, device.xp.ones(graph.node_count), graph.node_count > 1)
    found = _leading(matrix, device, math.sqrt(int(graph.degree.max())))
    if found.is_tied and int(graph.component.max()):
        found = _by_component(matrix.get() if device == GPU else matrix, to_host(graph.component), found)
    return found._replace(vector=device.put(found.vector))


def _leading(matrix: Any, device: Device, least: float) -> Eigen:
    is_small = matrix.shape[0] <= DENSE_VERTICES
    found = _dense(to_host(matrix.toarray())) if is_small else _iterated(matrix, device, least)
    if not found.converged:
        return found
    sizes = abs(found.vector)
    largest = int((sizes >= sizes.max() * (1 - 1e-6)).argmax())  # of equal ones, the first
    return found._replace(vector=found.vector / sizes.max() * math.copysign(1, float(found.vector[largest])))


def _by_component(matrix: Any, component: np.ndarray, found: Eigen) -> Eigen:
    """Give each component that has the eigenvalue of `found` the vector that it would get alone.

    A solver mixes such components in any proportions, which would rank equal vertices differently.
    """
    mixed, order = to_host(found.vector), sorted_order(component)
    norm, form = (np.bincount(component, mixed * each) for each in (mixed, matrix @ mixed))
    candidates = np.flatnonzero(abs(form - found.value * norm) < ROUGH_TOLERANCE * abs(found.value) * norm)
    if len(candidates) < 2:
        return found

    @functools.cache
    def solved(offsets: bytes, heads: bytes, signs: bytes) -> np.ndarray:
        from scipy.sparse import csr_array

        starts = np.frombuffer(offsets, blocks.indptr.dtype)
        arrays = np.frombuffer(signs), np.frombuffer(heads, blocks.indices.dtype), starts
        own = _leading(csr_array(arrays, (len(starts) - 1,) * 2), CPU, math.sqrt(np.diff(starts).max()))
        # Where both signs reach the largest magnitude, the numbering must not choose between them.
        is_reversed = own.vector.min() < 1e-6 - 1 and (own.vector**3).sum() < -1e-6
        leads = own.converged and abs(own.value - found.value) <= TIE * abs(found.value)
        return own.vector * (-1 if is_reversed else 1) if leads else np.zeros(len(own.vector))

    blocks, starts, vector = matrix[order][:, order], starts_of(np.bincount(component)), np.zeros(len(order))
    for first, end in zip(starts[candidates].tolist(), starts[candidates + 1].tolist(), strict=True):
        offsets = blocks.indptr[first : end + 1]
        arcs = slice(offsets[0], offsets[-1])
        arrays = offsets - offsets[0], blocks.indices[arcs] - first, blocks.data[arcs]
        vector[order[first:end]] = solved(*(each.tobytes() for each in arrays))
    return found._replace(vector=vector) if vector.any() else found


def eigenpair(operator: Any, start: Array, which: str, tolerance: float, least: float) -> Eigen:
    """`least` is a lower bound of the operator's norm.

    CuPy's tolerance is absolute, and it never says that it failed.
    """
    device, size = device_of(start), len(start)
    limits = (
        {"tol": tolerance * least, "maxiter": MOST_PRODUCTS}
        if device == GPU
        else {"tol": tolerance, "maxiter": MOST_PRODUCTS // BASIS * 2}
    )
    try:
        values, vectors = solvers(device).eigsh(
            operator, 1, which=which, v0=start.copy(), ncv=BASIS, **limits
        )
    except (RuntimeError, np.linalg.LinAlgError):
        return Eigen(math.nan, device.xp.zeros(size), converged=False)
    value, vector = float(values[0]), device.xp.ascontiguousarray(vectors[:, 0])
    error = float(device.xp.linalg.norm(operator @ vector - value * vector))
    is_unit = abs(float(device.xp.linalg.norm(vector)) - 1) < 1e-6
    return Eigen(value, vector, converged=is_unit and error <= 100 * tolerance * max(abs(value), least))


def start_vector(device: Device, size: int, number: int) -> Array:
    """The same on both devices, and like none of a graph's own."""
    words = (device.xp.arange(size, dtype=np.uint64) + np.uint64(1 + (number << 32))) * np.uint64(
        0x9E3779B97F4A7C15
    )
    words = (words ^ words >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
    return (words >> np.uint64(40)).astype(np.float64) / 2**24 - 0.25


def _dense(matrix: np.ndarray) -> Eigen:
    values, vectors = np.linalg.eigh(matrix)
    leading = abs(values) >= abs(values).max() * (1 - TIE)
    value = values[leading].max()
    basis = vectors[:, leading & (values * value > 0)]
    return Eigen(float(value), basis @ (start_vector(CPU, len(matrix), 0) @ basis), bool(leading.sum() > 1))


def _iterated(matrix: Any, device: Device, least: float) -> Eigen:
    """Where CuPy's solver breaks down, as with very few distinct eigenvalues, SciPy's takes over."""
    size = matrix.shape[0]
    first = eigenpair(matrix, start_vector(device, size, 0), "LM", TOLERANCE, least)
    if not first.converged:
        return _iterated(matrix.get(), CPU, least) if device == GPU else first

    def deflated(x: Array) -> Array:
        return matrix @ x.ravel() - first.vector * (first.value * (first.vector @ x.ravel()))

    rest = solvers(device).LinearOperator(matrix.shape, deflated, dtype=np.float64)
    second = eigenpair(rest, start_vector(device, size, 1), "LM", ROUGH_TOLERANCE, least)
    if not second.converged or abs(second.value) >= abs(first.value) * (1 - 4 * ROUGH_TOLERANCE):
        second = eigenpair(rest, start_vector(device, size, 1), "LM", TIE / 100, least)
    if not second.converged:
        return _iterated(matrix.get(), CPU, least) if device == GPU else first._replace(is_tied=True)
    is_tied = abs(second.value) >= abs(first.value) * (1 - TIE)
    if is_tied and first.value < 0:
        highest = eigenpair(matrix, start_vector(device, size, 0), "LA", TOLERANCE, least)
        first = highest if highest.converged and highest.value >= -first.value * (1 - TIE) else first
    return first._replace(is_tied=is_tied)


def largest_eigenvalue(graph: SignedGraph, matrix: Any, deadline: Deadline) -> float | None:
    """Return the largest eigenvalue of `matrix`, rounded up, or None if the solver does not converge.

    Raises `TimeoutError` if the `deadline` passes first, as it can on a long path, whose eigenvalues are
    close.
    """

    def solved(matrix: Any, device: Device) -> Eigen:
        def product(x: Array) -> Array:
            deadline.check()
            return matrix @ x

        operator = solvers(device).LinearOperator(matrix.shape, product, dtype=np.float64)
        least = math.sqrt(int(graph.degree.max()))
        return eigenpair(operator, start_vector(device, graph.node_count, 0), "LA", 1e-8, least)

    if graph.node_count <= DENSE_VERTICES or not graph.edge_count:
        return _rounded_up(np.linalg.eigvalsh(to_host(matrix.toarray()))[-1] if graph.edge_count else 0.0)
    found = solved(matrix, graph.device)
    if not found.converged and graph.device == GPU:
        found = solved(matrix.get(), CPU)
    return _rounded_up(found.value) if found.converged else None


def degree_bound(graph: SignedGraph) -> float:
    """Return the largest geometric mean of the degrees at an edge, which bounds every eigenvalue."""
    first, second = (gather(graph.degree, end) for end in graph.edges[:2])
    return _rounded_up(math.sqrt(int((first.astype(np.int64) * second).max())))


def _rounded_up(value: float) -> float:
    """Return `value` rounded up to six digits, which hides the devices' differences."""
    return float(Context(6, ROUND_CEILING).create_decimal(f"{value:.10g}"))
