"""The one way from an input to its tables: read, regroup, find what is missing, compute, and join."""

from typing import NamedTuple

from harary_kernels.runtime.device import Device

from ..core.graph import SignedGraph
from ..core.messages import note
from ..execution.executor import Executor
from ..storage.format_1 import GRAPH
from ..storage.saved import UnsavedResult
from .attributes import attribute_result, read_table
from .computing import compute
from .job import ATTRIBUTES
from .planning import Results, Wanted
from .rerun import Plan, Rerun
from .sources import read_input
from .steps import timing
from .summary import summarised
from .tables import join


class Analysed(NamedTuple):
    """What the pipeline gives for one input."""

    result: UnsavedResult  # all that its folder is to hold
    graphs: list[SignedGraph]  # none if it has partitions
    plan: Plan
    is_stored: bool  # the folder has these tables already
    stopped_by: int | None  # the signal that cut a search short
    device: Device


def analyse_input(rerun: Rerun, executor: Executor, keep_rows: bool) -> Analysed:
    """Bring the results of a job's one input up to date, in memory. `keep_rows` is for a caller of Python."""
    job, results = rerun.job, Results()
    attributes = read_table(rerun.plan().steps.get(ATTRIBUTES))  # mistakes that need no reading come first
    read = read_input(job, executor, keep_rows, results.timings)
    with timing("plan", results.timings):
        wanted = Wanted(rerun, read)
        wanted.load_into(results)
        missing = wanted.missing_from(results)
    compute(wanted, missing, executor, results)
    joined, plan = join(wanted, results), wanted.plan
    for name, found in joined.steps.items():
        if job.running.verify and name in job.analyses and found.verified:
            note(f"Verified {name}: {found.verified['method']}")
    if ATTRIBUTES in plan.steps:
        joined.steps[ATTRIBUTES] = attribute_result(wanted, attributes, joined.steps[GRAPH])
    rerun.check_unchanged(plan)
    computed = sum(len(each.partitions) for each in missing)
    result = summarised(wanted, joined, computed, results.timings, executor.device_name(read.device))
    is_stored = wanted.is_stored() and not (job.is_split and missing)
    return Analysed(result, read.subjects, plan, is_stored, results.stopped_by, read.device)
