"""`multicut`: the solver of `cluster` on plain arrays, with no tables or files on the way."""

import math
import sys
from contextlib import nullcontext
from typing import Any, Literal, NamedTuple

import numpy as np

from harary_kernels.runtime.device import GPU, Array, Device, device_of

from ..algorithms.multicut.multilevel import number_groups
from ..algorithms.multicut.problem import Pairs, Problem
from ..algorithms.multicut.solver import cpu_seconds, place_for, solve
from ..core.deadline import TimeLimit
from ..core.devices import choose_device, require_gpu
from ..core.errors import UsageError
from ..core.options.multicut import MOST_VERTICES, Effort, MulticutOptions

MOST_EDGES = 2**30 - 1  # an edge is two arcs, which are counted in int32


class Multicut(NamedTuple):
    """What `multicut` found.

    `labels` has each vertex's cluster as int32, numbered from 0 in the order of their first vertices.
    `energy` is the sum of the costs of the cut edges, and no clustering has less than `lower`.
    """

    labels: Any
    energy: float
    lower: float | None
    time_limit_reached: bool


def multicut(
    ends: Any,
    costs: Any,
    *,
    n: int | None = None,
    init: Any = None,
    must_link: Any = None,
    cannot_link: Any = None,
    effort: Effort = "default",
    lower_bound: bool = False,
    time_limit: float = 60.0,
    seed: int = 0,
    device: Literal["auto", "cpu", "gpu"] = "auto",
) -> Multicut:
    """Clusters that minimise the sum of the costs of the edges between them: arrays in, a `Multicut` out.

    `ends` has a row of two vertices, from 0 to `n - 1`, for each of the `costs`. A positive cost attracts,
    and repeated pairs add up. Arrays are NumPy's, CuPy's or PyTorch's, and the labels are of the kind of
    `ends` and on its device. `init` has a label for each vertex, and is never made worse. `must_link` and
    `cannot_link` have a row for each pair of vertices, and always hold. `effort` is `fast`, `default` or
    `best`. With `lower_bound` or `best`, the result has a `lower`.
    """
    given = {"n": n, "effort": effort, "lower_bound": lower_bound, "time_limit": time_limit, "seed": seed}
    options = MulticutOptions.parse(given | {"device": device})
    with _on_gpu_of(ends):
        pairs = _array("ends", ends)
        home, edges = device_of(pairs), len(pairs) if pairs.ndim else 0
        stays = home == GPU and device == "auto"
        place = place_for(edges, GPU if stays else choose_device(device, cpu_seconds(edges, effort)))
        with place.pooled():
            problem = _problem(place, pairs, costs, options.n, init, must_link, cannot_link)
            found = solve(problem, effort, options.seed, TimeLimit(options.time_limit), options.lower_bound)
            energy = float((problem.cost * problem.is_cut(found.labels)).sum())
            labels = home.put(number_groups(found.labels)[0])
        if _is_tensor(ends):
            labels = sys.modules["torch"].from_dlpack(labels).to(ends.device)
    return Multicut(labels, energy, None if found.gap is None else energy - found.gap, found.cut_short)


def _problem(
    device: Device, ends: Array, costs: Any, n: int | None, init: Any, must_link: Any, cannot_link: Any
) -> Problem:
    """Return the checked arguments on `device`. Without `n`, `init` or else `ends` says how many vertices."""
    start = None if init is None else _whole_numbers("init", _array("init", init))
    if start is not None and (start.ndim != 1 or n not in (None, len(start))):
        raise UsageError(
            f"init must have one label for each vertex, so shape ({n or 'n'},), not {start.shape}"
        )
    n = n if start is None else len(start)
    (source, target), vertices = _pairs("ends", ends, n, device)
    must, cannot = [
        None if each is None else _pairs(name, _array(name, each), vertices, device)[0]
        for name, each in (("must_link", must_link), ("cannot_link", cannot_link))
    ]
    if start is not None:
        start = device.xp.unique(device.put(start), return_inverse=True)[1].astype(np.int32)
    return Problem(vertices, source, target, _costs(costs, len(source), device), start, must, cannot)


def _pairs(name: str, pairs: Array, n: int | None, device: Device) -> tuple[Pairs, int]:
    """Return the two columns of `pairs`, and `n`, which by default is one more than their last vertex."""
    pairs = _whole_numbers(name, pairs.reshape(0, 2) if pairs.shape == (0,) else pairs)
    if pairs.ndim != 2 or pairs.shape[1] != 2:
        hint = "; transpose it" if pairs.ndim == 2 and len(pairs) == 2 else ""
        raise UsageError(
            f"{name} must have a row of two vertices for each pair, not shape {pairs.shape}{hint}"
        )
    if len(pairs) > MOST_EDGES:
        raise UsageError(f"{name} has {len(pairs):,} rows, and the limit is {MOST_EDGES:,}")
    least, most = (int(pairs.min()), int(pairs.max())) if len(pairs) else (0, -1)
    limit = MOST_VERTICES if n is None else n
    if least < 0 or most >= limit:
        row = int(pairs.argmin() if least < 0 else pairs.argmax()) // 2
        raise UsageError(f"{name}[{row}] is {pairs[row].tolist()}, but the vertices are 0 to {limit - 1:,}")
    columns = device.put(pairs[:, 0], np.int32), device.put(pairs[:, 1], np.int32)
    return columns, most + 1 if n is None else n


def _costs(costs: Any, edges: int, device: Device) -> Array:
    cost = _array("costs", costs)
    if cost.shape != (edges,):
        raise UsageError(
            f"costs must have one number for each row of ends, so shape ({edges},), not {cost.shape}"
        )
    if cost.dtype.kind not in "iuf":
        raise UsageError(f"costs must be real numbers, not {cost.dtype}")
    cost = device.put(cost, np.float64)
    with np.errstate(over="ignore"):
        if math.isfinite(abs(cost).sum()):
            return cost
    if (is_finite := device.xp.isfinite(cost)).all():
        raise UsageError("the costs add up to more than 1.8e308; scale them down")
    edge = int(is_finite.argmin())
    hint = ". For a pair that must be together or apart, use must_link or cannot_link"
    raise UsageError(f"costs[{edge}] is {float(cost[edge])}" + hint * math.isinf(cost[edge]))


def _whole_numbers(name: str, values: Array) -> Array:
    if values.dtype.kind not in "iu" and values.size:
        raise UsageError(f"{name} must be integers, not {values.dtype}")
    return values


def _array(name: str, given: Any) -> Array:
    """Return `given` as a NumPy or CuPy array on its own device, without a copy if it is an array."""
    if _is_tensor(given):
        given = given.detach()
        given = given.double() if given.is_floating_point() else given  # NumPy lacks some of its floats
        return GPU.xp.from_dlpack(given) if given.is_cuda else given.cpu().numpy()
    if np.ma.is_masked(given):
        raise UsageError(f"{name} has masked values")
    try:
        return device_of(given).xp.asarray(given)
    except (TypeError, ValueError) as error:
        raise UsageError(f"{name} must be an array: {error}") from None


def _is_tensor(given: Any) -> bool:
    return "torch" in sys.modules and isinstance(given, sys.modules["torch"].Tensor)


def _on_gpu_of(given: Any) -> Any:
    """Return a context in which the GPU that holds `given`, if any does, is the current one."""
    if _is_tensor(given) and given.is_cuda:
        return require_gpu().xp.cuda.Device(given.device.index)
    return GPU.xp.asarray(given).device if device_of(given) == GPU else nullcontext()
