"""Runs the job of one input: locks its folder, has the pipeline bring it up to date, and commits."""

import signal
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ..core.columns import Columns
from ..core.errors import UsageError
from ..core.graph import SignedGraph
from ..core.messages import note, warn
from ..core.paths import Location
from ..execution.cluster import open_executor
from ..execution.executor import Executor
from ..execution.lazy import Lazy, itself
from ..execution.signals import pass_on, stop_if_asked
from ..io.objects.dask_frames import is_dask_frame
from ..storage.folder import OutputFolder, Summary, open_folder
from ..storage.saved import SavedResult
from ..storage.tables import Entry, Layout, write_file
from .extras import add_extras, file_names
from .job import Job
from .outcome import warn_of_outcome
from .pipeline import Analysed, analyse_input
from .registry import is_distributed
from .rerun import Rerun
from .visibility import View


class Outcome(NamedTuple):
    """What the job of one input has left."""

    saved: SavedResult  # its folder or, for a caller that wants the graphs, the same tables in memory
    graphs: list[SignedGraph]


class Staged(NamedTuple):
    """What waits in a folder to be published."""

    draft: str
    summary: Summary | None  # None if the folder is up to date
    computed: Sequence[str] = ()  # the steps whose checkpoints are now obsolete


def run_input(job: Job, client: Any = None, wants_graphs: bool = False) -> Outcome:
    """Run a job of one input, or one comparison. `client` is a Dask client or an executor that is open.

    With `wants_graphs`, an input without partitions is read in this process, even if nothing is to compute.
    """
    for entry in (entry for entry in job.inputs if entry.problem):
        raise UsageError(entry.problem)
    wants_graphs = wants_graphs and not job.is_split
    if job.output is None:
        with open_executor(job.cluster, job.running.device, client) as executor:
            analysed = analyse_input(Rerun(job, None), executor, wants_graphs)
        return _finished(job, analysed.result, analysed, wants_graphs)
    with open_folder(job.output, job.running.overwrite) as folder:
        rerun, staged, done = Rerun(job, folder), Staged(folder.draft, None), None
        if wants_graphs or not rerun.is_complete():
            with open_executor(job.cluster, job.running.device, client) as executor:
                if wants_graphs or not (led := _stage_on_a_worker(job, folder, executor)):
                    done = analyse_input(rerun, executor, wants_graphs)
                staged = _stage(rerun, done, executor) if done else led[0]
        if staged.summary is None:
            note(f"{folder.path} is complete and up to date, so nothing is computed.")
        else:
            folder.draft = staged.draft
            folder.publish(staged.summary)
        if not (done and done.stopped_by):
            rerun.remove_progress(staged.computed, staged.summary is not None)
        add_extras(folder, rerun.extras, job.running.overwrite)
        return _finished(job, done.result if done and wants_graphs else folder.saved, done, wants_graphs)


def _finished(job: Job, saved: SavedResult, done: Analysed | None, wants_graphs: bool) -> Outcome:
    """Warn of the outcome, and pass on a signal that cut a search short, unless Ctrl-C ended a call."""
    warn_of_outcome(job, saved)
    if done and done.stopped_by == signal.SIGINT and wants_graphs:
        warn("Interrupted. The result is the best so far.")
    elif done and done.stopped_by:
        if job.output and not wants_graphs:
            said = [
                each["headline"] for each in saved.summary["analyses"].values() if each.get("interrupted")
            ]
            warn(f"{' '.join(said)} {saved.path} holds that, and the same command searches again.")
        pass_on(done.stopped_by)
    return Outcome(saved, done.graphs if done and wants_graphs else [])


def _stage(rerun: Rerun, analysed: Analysed, executor: Executor) -> Staged:
    """Write new tables to the folder's draft."""
    folder, summary, start = rerun.folder, analysed.result.summary, time.perf_counter()
    assert folder is not None
    if analysed.is_stored:
        checked = {key: summary[key] for key in ("analyses", "timings")}
        return Staged(folder.draft, rerun.summary | checked if analysed.plan.unchecked else None)

    def elsewhere(parts: Sequence[tuple[Columns, Location]]) -> Iterable[tuple[Location, Entry]]:
        is_shared = parts and executor.other_workers
        return (
            executor.map(_write_part, ((Lazy(itself, each), rerun.probe) for each in parts))
            if is_shared
            else ()
        )

    layout = Layout(rerun.job.writing.parts, analysed.device, elsewhere)
    tables = folder.stage(analysed.result.unread, layout)
    summary["timings"]["write"] = time.perf_counter() - start
    extras = {kind: file_names(kind, tables) for kind in sorted(rerun.extras)}
    summary = summary | {"tables": tables} | ({"extras": extras} if extras else {})
    return Staged(folder.draft, summary, analysed.plan.new)


def _write_part(
    part: tuple[Columns, Location], probe: Location, executor: Executor
) -> Iterator[tuple[Location, Entry]]:
    """On a worker that does not see the folder, it gives nothing."""
    columns, file = part
    if executor.device and probe.exists():
        yield file, write_file(columns, file, executor.device, lambda rows: stop_if_asked())


def _stage_on_a_worker(job: Job, folder: OutputFolder, executor: Executor) -> list[Staged]:
    """Have a worker read, compute and write. A comparison is read here, as the names of its files count.

    A Dask frame is on the workers already, and this process leads its job.
    """
    if not executor.is_client or job.compares or is_dask_frame(job.inputs[0].source):
        return []
    saves = job.is_split or any(is_distributed(*each) for each in job.analyses.items())
    if not (staged := executor.lead(_lead, job, View.of(job, folder.new_probe()), saves)):
        note(
            "The workers do not see the input and the output as this process does. So it reads and writes "
            "them itself, on its CPU, and sends the graph, which is slower."
        )
    return staged


def _lead(job: Job, view: View, executor: Executor) -> Iterator[Staged]:
    if (here := view.shared(job)) and here.output:
        rerun = Rerun(here, OutputFolder(here.output, job.running.overwrite))
        yield _stage(rerun, analyse_input(rerun, executor, False), executor)
