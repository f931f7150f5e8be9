"""A batch's results of inputs that have since been deleted, or have changed and failed."""

import glob
from collections.abc import Collection
from contextlib import suppress

from ..core.errors import HararyError
from ..core.messages import note, warn
from ..core.paths import Location, location
from ..io import Source
from ..storage.folder import open_folder, results_in
from ..storage.saved import SUMMARY, read_summary
from .job import Job

MOST_NAMED = 10


def clear_leftovers(job: Job, failed: Collection[str]) -> list[str]:
    """With `overwrite`, remove them. Otherwise warn, and return the names of their folders.

    The result of a file that is as it was stays, even if this job does not name the file: another job may.
    """
    assert job.output is not None
    current = {entry.name for entry in job.inputs if entry.name not in failed}
    found = sorted((each for each in results_in(job.output) if each.name not in current), key=str)
    stale = [each for each in found if _is_stale(each, each.name in failed)]
    names = [each.name for each in stale]
    listed = ", ".join(names[:MOST_NAMED]) + ", ..." * (len(names) > MOST_NAMED)
    if stale and not job.running.overwrite:
        warn(f"The inputs of these results have changed or gone: {listed}. --overwrite removes them.")
        return names
    for path in stale:
        with open_folder(path, overwrite=True) as folder:
            folder.clear()
    if stale:
        note(f"Removed the results of inputs that have changed and failed, or gone: {listed}")
    return []


def _is_stale(folder: Location, has_failed: bool) -> bool:
    """A file whose whole folder is missing may be on a disk that is not mounted, so it has not gone."""
    with suppress(HararyError, OSError, KeyError, TypeError):
        summary = read_summary(folder / SUMMARY)
        if (given := summary["config"]["input"]["path"]) is None:
            return False
        if not (path := location(given)).exists() and not glob.has_magic(given):
            return path.parent.exists()
        if has_failed:
            with Source(path) as source:
                return bool(source.checksum() != summary["input"]["checksum"])
    return False
