"""`--dry-run`: finds what would stop a job in its inputs and its folders, and changes nothing."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..core.errors import HararyError, UsageError
from ..io import Source
from ..io.attributes import read_attributes
from ..storage.folder import OutputFolder, check_folder
from ..storage.saved import OVERVIEW
from .job import Job
from .rerun import Rerun


def check_inputs(job: Job) -> list[str]:
    """A message for each input that cannot be read."""
    problems: list[str] = []
    for entry in job.inputs:
        with _noting(problems):
            if entry.is_path:
                with Source(entry.source) as source:
                    source.check(entry.reading, job.split.keys)
            if entry.attributes.attributes is not None:
                read_attributes(entry.attributes.attributes, entry.attributes.attributes_key)
    return problems


def check_outputs(job: Job) -> list[str]:
    """A message for each folder that the job would refuse to write."""
    problems: list[str] = []
    if job.output and job.batch and job.graph_analyses:
        with _noting(problems):
            OutputFolder(job.output, job.running.overwrite).claim([OVERVIEW], replaceable=True)
    of_graphs = list(job.by_input().values()) if job.batch else [job]
    for each in [*(of_graphs if job.graph_analyses else ()), *job.comparisons()]:
        with _noting(problems):
            _check_output(each)
    return list(dict.fromkeys(problems))


def _check_output(job: Job) -> None:
    assert job.output is not None
    check_folder(job.output)
    for entry in (entry for entry in job.inputs if entry.problem):
        raise UsageError(entry.problem)
    rerun = Rerun(job, OutputFolder(job.output, job.running.overwrite))
    are_files = all(entry.is_path for entry in job.inputs)
    rerun.plan(rerun.file_checksum() if are_files and job.output.exists() else None)


@contextmanager
def _noting(problems: list[str]) -> Iterator[None]:
    try:
        yield
    except HararyError as error:
        problems.append(str(error))
