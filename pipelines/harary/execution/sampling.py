"""Draws a problem's samples, here or on a cluster, and keeps the checkpoint up to date."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ..core.analysis import Context
from ..core.errors import RunError
from ..core.messages import note, progress
from .checkpoint import Checkpoint, Progress
from .executor import Executor
from .signals import STOP_REQUEST, HeldSignals
from .tally import Tally
from .work import Problem, Sampler

# Without a checkpoint the workers' totals are still fetched this often, which bounds what dies with one.
COLLECT_SECONDS = 60.0

# Saves are put off so that the work between two of them lasts at least this many times as long as one.
WORK_PER_SAVE = 10

# This much unsaved work is saved when the last sample is drawn, in case the results cannot be written.
FINAL_SAVE_SECONDS = 10.0
# That save is seldom read, so the work must also have lasted this many times as long as saving it would.
WORK_PER_FINAL_SAVE = 3
SAVE_SECONDS_PER_COUNT = 5e-9  # two counts for each of a billion edges take ten seconds


class Sampling:
    """Keeps the tally of one problem."""

    def __init__(self, source: Sampler, problem: Problem, checkpoint: Checkpoint | None, goal: int) -> None:
        self.goal = goal  # the total that the latest `draw` asked for, in this run or the one it resumes
        self.resumed = source.tally.samples
        self._source, self._problem, self._checkpoint = source, problem, checkpoint
        self._every = checkpoint.every if checkpoint else COLLECT_SECONDS
        self._saved, self._saved_at, self._wait = self.resumed, time.monotonic(), self._every

    @property
    def workers(self) -> int:
        """The most Dask workers that the job had at once."""
        return self._source.workers

    @property
    def unsaved_seconds(self) -> float:
        return time.monotonic() - self._saved_at

    def draw(self, samples: int) -> Tally:
        """The tally of samples 0 to `samples - 1`, on the problem's device. A later call may ask for more."""
        if samples < self.goal:
            raise ValueError(f"cannot go back from {self.goal:,} samples to {samples:,}")
        self.goal, tally, problem = samples, self._source.tally, self._problem
        with (
            STOP_REQUEST.get() or HeldSignals() as signals,
            progress(problem.task, samples, problem.unit, tally.samples) as advance,
        ):
            for drawn in self._source.draw(samples):
                advance(drawn)
                if signals.pending:
                    self.save_before_stopping()
                    signals.deliver()
                elif self.unsaved_seconds >= self._wait:
                    self._source.collect(last=False)
                    self.save()
        return tally.to(problem.device, problem.count_type)

    def save(self) -> None:
        """Write the checkpoint, if there is one and the tally is whole and has grown."""
        start, tally = time.monotonic(), self._source.tally
        if self._checkpoint and tally.samples > self._saved and not tally.torn:
            self._checkpoint.save(Progress(tally, self.goal))
            self._saved = tally.samples
        self._saved_at = time.monotonic()
        self._wait = max(self._every, WORK_PER_SAVE * (self._saved_at - start))

    def save_if_costly_to_redraw(self) -> None:
        """Save at the end of the drawing, unless drawing the unsaved samples again would cost little more."""
        counts = sum(each.size for each in self._source.tally.counts.values())
        saving_seconds = SAVE_SECONDS_PER_COUNT * counts
        if self.unsaved_seconds >= max(FINAL_SAVE_SECONDS, WORK_PER_FINAL_SAVE * saving_seconds):
            self.save()

    def save_before_stopping(self) -> None:
        """Save all that can still be had."""
        if self._checkpoint:
            before = self._saved
            with suppress(RunError):  # workers that fail now are no reason to lose what is here
                self._source.collect(last=True)
            self.save()
            if self._saved > before:
                note(
                    f"Saved {self._saved:,} of {self.goal:,} {self._problem.unit}. The same command resumes."
                )


@contextmanager
def open_sampling(problem: Problem, context: Context) -> Iterator[Sampling]:
    """A sampling that starts from the context's checkpoint, and saves to it however the run ends."""
    tally, goal = context.checkpoint.load() if context.checkpoint else Progress(Tally(), 0)
    if tally.samples:
        note(f"Resuming with {tally.samples:,} {problem.unit} from the checkpoint")
    with (context.executor or Executor()).sampler(problem, tally) as source:
        sampling = Sampling(source, problem, context.checkpoint, goal)
        try:
            yield sampling
        except (KeyboardInterrupt, SystemExit):
            sampling.save()
            raise
        except RunError:
            with suppress(RunError):  # the first failure is the one to report
                sampling.save_before_stopping()
            raise
        sampling.save_if_costly_to_redraw()
