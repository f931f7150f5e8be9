"""Decides how many trees a job draws."""

import math

import numpy as np

from harary_kernels.runtime.device import CPU

from ...core.errors import UsageError
from ...execution.sampling import Sampling
from ...execution.tally import Tally
from .measures import cloud_of
from .problem import BalanceProblem
from .spec import MAX_TREES, BalanceOptions

# With a precision, the totals at which the errors are looked at are multiples of this.
PRECISION_STEP = 1024

# What a row of the tree table takes of the host's memory while the table is made.
BYTES_PER_ROW = 50
MAX_TREE_ROWS = 200_000_000


def first_total(problem: BalanceProblem) -> int:
    """The trees to draw before anything is known of the states."""
    options = problem.options
    if options.sampler == "exhaustive":
        return _checked(problem, int(problem.totals.max()))
    return _checked(problem, max(options.trees, PRECISION_STEP) if options.precision else options.trees)


def likely_total(options: BalanceOptions) -> float:
    """About how many trees a job draws. A status of one half, which has the largest error, is usual."""
    needed = 0 if options.precision is None else min(0.5 / options.precision, math.sqrt(MAX_TREES)) ** 2
    return max(options.trees, needed)


def draw(sampling: Sampling, problem: BalanceProblem, total: int) -> Tally:
    """Draw `total` trees, and then as many more as the precision needs.

    Each total follows from the counts at the one before it, and a resumed run goes on to the total that it
    was drawing toward. So batches, workers and interruptions cannot change where the drawing stops.
    """
    precision, total = problem.options.precision, max(total, sampling.goal)
    while True:
        tally = sampling.draw(total)
        if precision is None:
            return tally
        error = float(cloud_of(tally, problem).status_error().max())
        if error < precision:
            return tally
        if error * math.sqrt(total / MAX_TREES) >= precision:
            raise UsageError(
                f"precision = {precision!r} needs more than the limit of {MAX_TREES:,} trees: after "
                f"{total:,}, the largest error is {error:.2g}, and halving it takes four times as many."
            )
        needed = max(total, total * (error / precision) ** 2)
        total = _checked(problem, min((int(needed) // PRECISION_STEP + 1) * PRECISION_STEP, MAX_TREES))


def _checked(problem: BalanceProblem, total: int) -> int:
    rows = int(np.minimum(problem.totals, total).sum())
    if problem.components > 1 and rows > MAX_TREE_ROWS:
        raise UsageError(
            f"{problem.components:,} components with up to {total:,} trees each would give the tree table "
            f"{rows:,} rows, and the limit is {MAX_TREE_ROWS:,}. Draw at most "
            f"{MAX_TREE_ROWS // problem.components:,} trees, or balance only the largest component."
        )
    if rows * BYTES_PER_ROW > 2**30 and rows * BYTES_PER_ROW > CPU.free_bytes():
        raise UsageError(
            f"a table of {total:,} trees needs about {rows * BYTES_PER_ROW / 2**30:,.0f} GiB of memory, and "
            f"{CPU.free_bytes() / 2**30:,.0f} GiB are free. Draw fewer trees, or use a larger host."
        )
    return total
