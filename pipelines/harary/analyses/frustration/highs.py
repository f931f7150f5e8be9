"""Runs HiGHS in a child process, where it can be stopped at once and cannot write to the user's terminal."""

import os
import pickle
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple, Self

import numpy as np

from ...core.deadline import Deadline
from ...core.messages import warn

POLL_SECONDS = 0.1
GRACE_SECONDS = 0.5  # past the deadline, for HiGHS to hand in what it has


class Program(NamedTuple):
    """A connected problem, and negative cycles of it as in `Cycles`."""

    vertices: int
    source: np.ndarray
    target: np.ndarray
    coupling: np.ndarray
    upper: float  # the cost of the best state known
    cycle_starts: np.ndarray
    cycle_edges: np.ndarray


class Highs:
    """A context in which programs are solved one after another. The process starts with the first."""

    def __init__(self, deadline: Deadline) -> None:
        self._deadline = deadline
        self._process: subprocess.Popen[bytes] | None = None
        self._waiter = ThreadPoolExecutor(1)
        self._warned = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._process is not None:
            self._process.kill()
            self._waiter.shutdown()
            self._process.communicate()

    def solve(self, program: Program) -> tuple[np.ndarray | None, float]:
        """A state, if one was found, and a lower bound: infinite if it or the known state is optimal."""
        if self._process is None:
            command = [
                sys.executable,
                "-P",
                str(Path(__file__).with_name("integer_program.py")),
                str(os.getpid()),
            ]
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
        request = SimpleNamespace(**program._asdict()), time.time() + self._deadline.remaining
        reply = self._waiter.submit(self._exchange, request)
        while not (wait([reply], POLL_SECONDS).done or self._deadline.expired):
            pass
        try:
            return reply.result(GRACE_SECONDS)
        except TimeoutError:
            return None, 0.0
        except (EOFError, OSError, pickle.UnpicklingError):
            if not (self._warned or self._deadline.expired):  # Ctrl-C also ends the child
                warn("The exact solver, SciPy's HiGHS, ended without an answer. The bounds hold without it.")
            self._warned = True
            return None, 0.0

    def _exchange(self, request: object) -> tuple[np.ndarray | None, float]:
        assert self._process and self._process.stdin and self._process.stdout
        pickle.dump(request, self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)
