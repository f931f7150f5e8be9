"""The child process of `highs.py`: it answers each pickled request on standard input with a pickled reply.
Its argument is the parent's process id.

The program has a 0/1 camp for each vertex, and a frustration for each edge that its ends' camps force up to 1
(Aref, Mason and Wilson, Networks 75, 2020). Each given negative cycle needs a frustrated edge.
"""

import ctypes
import os
import pickle
import signal
import sys
import time
from types import SimpleNamespace

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

# HiGHS has absolute tolerances of about a millionth, so costs that are not small integers get this total.
TOTAL_COST = 1e7
PR_SET_PDEATHSIG = 1
OPTIMAL, OUT_OF_TIME, INFEASIBLE = range(3)


def solve(program: SimpleNamespace, end_time: float) -> tuple[np.ndarray | None, float]:
    """See `Highs.solve`. `program` has the fields of a `Program`, and `end_time` is on `time.time`."""
    cost = np.abs(program.coupling)
    whole = (cost == np.rint(cost)).all() and cost.sum() <= TOTAL_COST
    scale = 1 if whole else TOTAL_COST / cost.sum()
    cutoff = program.upper - 0.99 if whole else program.upper * scale
    is_camp = np.arange(program.vertices + len(cost)) < program.vertices
    highest = np.ones(len(is_camp))
    highest[np.bincount(np.r_[program.source, program.target]).argmax()] = 0  # the camps can be swapped
    answer = milp(
        np.r_[np.zeros(program.vertices), scale * cost],
        integrality=is_camp,
        bounds=Bounds(0, highest),
        constraints=_constraints(program),
        # SciPy passes objective_bound on with a warning. HiGHS then prunes whatever cannot get below it.
        options={"time_limit": max(end_time - time.time(), 0), "mip_rel_gap": 0, "objective_bound": cutoff},
    )
    camp = None if answer.x is None else answer.x[is_camp] > 0.5
    if answer.status in (OPTIMAL, INFEASIBLE):
        return camp, np.inf
    if answer.status == OUT_OF_TIME and camp is not None:
        return camp, float(np.clip(answer.mip_dual_bound, 0, cutoff)) / scale
    return camp, 0.0


def _constraints(program: SimpleNamespace) -> LinearConstraint:
    edges, cycles = len(program.coupling), len(program.cycle_starts) - 1
    camps, frustration = sparse.eye_array(program.vertices, format="csr"), sparse.eye_array(edges)
    # An edge is satisfied when the difference, or for a negative edge the sum, of its camps equals `wanted`.
    relation = camps[program.source] - sparse.diags_array(np.sign(program.coupling)) @ camps[program.target]
    wanted = 1.0 * (program.coupling < 0)
    steps = np.ones(len(program.cycle_edges)), program.cycle_edges, program.cycle_starts
    rows = [
        [relation, frustration],
        [-relation, frustration],
        [None, sparse.csr_array(steps, (cycles, edges))],
    ]
    return LinearConstraint(sparse.block_array(rows), np.r_[wanted, -wanted, np.ones(cycles)])


def main() -> None:
    if sys.platform == "linux":  # HiGHS would go on to its time limit after the parent is killed
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != int(sys.argv[1]):
        return
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # HiGHS sometimes prints, whatever its options say
    while True:
        pickle.dump(solve(*pickle.load(sys.stdin.buffer)), replies)
        replies.flush()


if __name__ == "__main__":
    main()
