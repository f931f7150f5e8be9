import sys
from contextlib import suppress

import numpy as np
import psutil
import pytest

from analyses.frustration.oracles import brute_force
from execution.jobs import wait_until
from harary.algorithms.packing.problem import Problem
from harary.analyses.frustration import exact
from harary.analyses.frustration.highs import Highs, Program
from harary.core.deadline import Deadline
from harary.core.errors import HararyWarning


def clique(vertices, seed):
    source, target = np.array(np.triu_indices(vertices, 1), np.int32)
    random = np.random.default_rng(seed)
    coupling = random.normal(size=len(source)) if seed % 2 else random.choice([-1.0, 1.0], len(source))
    return Problem(vertices, source, target, coupling)


def program(problem):
    upper, no_cycles = problem.cost.sum(), (np.zeros(1, np.int64), np.zeros(0, np.int32))
    return Program(problem.vertices, problem.source, problem.target, problem.coupling, upper, *no_cycles)


def test_highs_agrees_with_brute_force_and_prints_nothing(monkeypatch, capfd):
    monkeypatch.setattr(exact, "MAX_ENUMERATED_VERTICES", 0)
    cliques = [clique(9, seed) for seed in range(6)]
    union = Problem(
        54,
        np.concatenate([each.source + 9 * place for place, each in enumerate(cliques)]),
        np.concatenate([each.target + 9 * place for place, each in enumerate(cliques)]),
        np.concatenate([each.coupling for each in cliques]),
    )
    start, frozen = np.zeros(54, bool), np.zeros(union.edges, bool)
    camp, doubt = exact.solve_remainders(union, start, frozen, np.random.default_rng(0), Deadline(None))
    expected = [brute_force(9, each.source, each.target, each.coupling) for each in cliques]
    assert union.frustration(camp) == pytest.approx(expected, rel=1e-12)
    assert not doubt.any()
    assert capfd.readouterr() == ("", "")


def test_highs_is_stopped_at_the_deadline_and_leaves_no_process():
    before, problem = set(psutil.Process().children()), clique(70, 0)
    with Highs(Deadline(1.5)) as highs:
        camp, bound = highs.solve(program(problem))
    assert bound < (np.inf if camp is None else problem.frustration(camp).sum())
    assert set(psutil.Process().children()) <= before


def test_a_solver_that_dies_proves_nothing(monkeypatch):
    monkeypatch.setenv("PYTHONHOME", "no such folder")
    with pytest.warns(HararyWarning, match="HiGHS"), Highs(Deadline(None)) as highs:
        assert [highs.solve(program(clique(5, seed))) for seed in range(2)] == [(None, 0)] * 2


HARD_PROGRAM = """
import numpy as np
from harary.analyses.frustration.highs import Highs, Program
from harary.core.deadline import Deadline
source, target = np.triu_indices(60, 1)
coupling = np.random.default_rng(0).choice([-1.0, 1.0], len(source))
with Highs(Deadline(200)) as highs:
    highs.solve(Program(60, source, target, coupling, 1e9, np.zeros(1, int), np.zeros(0, int)))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux ends a child with its parent")
def test_highs_ends_when_its_parent_is_killed():
    def is_gone():
        return not solver.is_running() or solver.status() == psutil.STATUS_ZOMBIE

    with psutil.Popen([sys.executable, "-c", HARD_PROGRAM]) as parent:
        wait_until(parent.children)
        (solver,) = parent.children()
        wait_until(lambda: solver.cpu_times().user > 1.5)
        parent.kill()
    try:
        wait_until(is_gone)
    finally:
        with suppress(psutil.NoSuchProcess):
            solver.kill()
