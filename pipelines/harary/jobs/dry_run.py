"""`--dry-run`: checks every input of a job, and changes nothing."""

from typing import Any

from .. import io
from ..core.errors import HararyError
from .job import Input, Job
from .rerun import step_settings


def check_job(job: Job) -> tuple[dict[str, Any], list[str]]:
    """The job as a config with every default filled in, and a message for each input that cannot be read."""
    for options in job.comparisons.values():
        step_settings(options)  # opens the tables of labels
    problems = []
    for entry in job.inputs:
        try:
            _check_input(entry)
        except HararyError as error:
            problems.append(str(error))
    return job.resolved(), problems


def _check_input(entry: Input) -> None:
    if entry.is_path:
        io.check(entry.source, entry.reading)
    if entry.attributes.attributes is not None:
        from ..io.attributes import read_attributes

        read_attributes(entry.attributes.attributes, entry.attributes.attributes_key)
