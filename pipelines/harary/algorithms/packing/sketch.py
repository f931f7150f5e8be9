"""A packing for multicut in a few large batches, which a GPU gets through in the time of its launches.

It needs no labels. On a CPU, the rounds of `Packing` reach as much in the same time.
"""

import numpy as np

from harary_kernels.frustration.packing import UNIT, CyclePacker, Cycles, Router
from harary_kernels.runtime.arrays import select
from harary_kernels.runtime.device import to_host

from ...core.deadline import Deadline
from .problem import Problem

# With fewer edges the host is as quick. With more seeds, the batches of `Packing` fill a GPU too.
MIN_EDGES, MAX_SEEDS = 2**13, 2**20
ROUTINGS, ROUTING_REACH = 8, 1024
ROUNDS, BATCHES, REACH, TOLL = 2, 4, 768, UNIT // 100
STIFFNESS, FULL_PRICE, UPDATES, SWEEPS = 1.0, 0.5, 3, 4
ASSURED_SEARCHES = 2**19  # that no time limit forbids


def sketch_packing(problem: Problem, deadline: Deadline) -> Cycles:
    """Route greedily from all negative edges at once, and then improve that with a few rounds of prices."""
    seeds = np.random.default_rng(0).permutation(to_host(select(problem.negative).indices()))
    residual, parts = problem.cost.copy(), [Cycles.empty(problem.device)]
    router, waiting, searches = Router(problem.csr, ~problem.negative, residual, len(seeds)), seeds, 0

    def may_search(edges: np.ndarray) -> bool:
        nonlocal searches
        searches += len(edges)
        return len(edges) > 0 and (searches <= max(ASSURED_SEARCHES, len(seeds)) or not deadline.expired)

    for _ in range(ROUTINGS):
        if may_search(waiting):
            batches = list(router.route(waiting, ROUTING_REACH))
            parts += [batch.cycles for batch in batches]
            waiting = np.concatenate([batch.again for batch in batches])
    routed = Cycles.joined(parts)
    if not may_search(seeds):
        return routed
    packer = CyclePacker(problem.csr, problem.negative, problem.cost, STIFFNESS, one_negative=True)
    packer.start_from(routed, problem.device.xp.where(residual == 0, FULL_PRICE, 0.0))
    for done in range(1, ROUNDS + 1):
        for _ in packer.add_cycles(seeds, TOLL, REACH, -(-len(seeds) // BATCHES)):
            pass
        for _ in range(UPDATES):
            packer.update_multipliers(SWEEPS)
        packer.tidy()
        if done < ROUNDS and not may_search(seeds):
            break
    return max(routed, packer.packing(), key=lambda cycles: to_host(cycles.amounts).sum())
