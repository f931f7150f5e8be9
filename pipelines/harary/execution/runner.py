"""Draws a problem's trees, here or on a cluster, and keeps the checkpoint up to date."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Protocol

from harary_kernels.runtime.device import Device

from ..core.errors import RunError
from ..core.messages import note, progress
from .batches import LocalSampler
from .checkpoint import Checkpoint, Progress
from .signals import HeldSignals
from .tally import Tally
from .work import Problem

if TYPE_CHECKING:
    from ..core.result import Context

# Without a checkpoint the workers' totals are still fetched this often, which bounds what dies with one.
COLLECT_SECONDS = 60.0

# Saves are put off so that the work between two of them lasts at least this many times as long as one.
WORK_PER_SAVE = 10

# This much unsaved work is saved when the last tree is drawn, in case the results cannot be written.
FINAL_SAVE_SECONDS = 10.0


class Source(Protocol):
    """Where trees are drawn: `LocalSampler` in this process, or `Dispatcher` on a cluster."""

    tally: Tally

    @property
    def workers(self) -> int: ...

    def draw(self, trees: int) -> Iterator[int]:
        """Complete the tally of the first `trees` trees. Yield often, with the number drawn so far."""

    def collect(self, last: bool) -> None:
        """Bring the trees drawn so far into the tally. `last` says that the run is about to stop."""


class Runner:
    """Keeps the tally of one problem."""

    def __init__(self, source: Source, device: Device, checkpoint: Checkpoint | None, goal: int) -> None:
        self.goal = goal  # the total that the latest `draw` asked for, in this run or the one it resumes
        self.resumed_trees = source.tally.trees
        self._source, self._device, self._checkpoint = source, device, checkpoint
        self._every = checkpoint.every if checkpoint else COLLECT_SECONDS
        self._saved_trees, self._saved_at, self._wait = self.resumed_trees, time.monotonic(), self._every

    @property
    def workers(self) -> int:
        """The most Dask workers that the job had at once."""
        return self._source.workers

    @property
    def unsaved_seconds(self) -> float:
        return time.monotonic() - self._saved_at

    def draw(self, trees: int) -> Tally:
        """The tally of trees 0 to `trees - 1`, on the problem's device. A later call may ask for more."""
        if trees < self.goal:
            raise ValueError(f"cannot go back from {self.goal:,} trees to {trees:,}")
        self.goal, tally = trees, self._source.tally
        with HeldSignals() as signals, progress("Balancing", trees, "trees", tally.trees) as advance:
            for drawn in self._source.draw(trees):
                advance(drawn)
                if signals.pending:
                    self.save_before_stopping()
                    signals.deliver()
                elif self.unsaved_seconds >= self._wait:
                    self._source.collect(last=False)
                    self.save()
        return tally.to(self._device)

    def save(self) -> None:
        """Write the checkpoint, if there is one and the tally is whole and has grown."""
        start, tally = time.monotonic(), self._source.tally
        if self._checkpoint and tally.trees > self._saved_trees and not tally.torn:
            self._checkpoint.save(Progress(tally, self.goal))
            self._saved_trees = tally.trees
        self._saved_at = time.monotonic()
        self._wait = max(self._every, WORK_PER_SAVE * (self._saved_at - start))

    def save_before_stopping(self) -> None:
        """Save all that can still be had."""
        if self._checkpoint:
            before = self._saved_trees
            with suppress(RunError):  # workers that fail now are no reason to lose what is here
                self._source.collect(last=True)
            self.save()
            if self._saved_trees > before:
                note(f"Saved {self._saved_trees:,} of {self.goal:,} trees. The same command resumes.")


@contextmanager
def open_runner(problem: Problem, context: "Context") -> Iterator[Runner]:
    """A runner that starts from the context's checkpoint, and saves to it however the run ends."""
    tally, goal = context.checkpoint.load() if context.checkpoint else Progress(Tally(), 0)
    if tally.trees:
        note(f"Resuming with {tally.trees:,} trees from the checkpoint")
    with ExitStack() as stack:
        if context.client is None:
            source: Source = LocalSampler(problem, problem.device, tally)
        else:
            from .dispatcher import open_dispatcher

            source = stack.enter_context(open_dispatcher(problem, context, tally))
        runner = Runner(source, problem.device, context.checkpoint, goal)
        try:
            yield runner
        except (KeyboardInterrupt, SystemExit):
            runner.save()
            raise
        except RunError:
            with suppress(RunError):  # the first failure is the one to report
                runner.save_before_stopping()
            raise
        if runner.unsaved_seconds >= FINAL_SAVE_SECONDS:
            runner.save()
