"""What a user must hear of a job's results, however they came about: computed now, or found in the folder."""

import numpy as np

from ..core.arrays import filled
from ..core.comparison import EXIT_CODES
from ..core.messages import warn
from ..storage.saved import SavedResult
from ..storage.step_results import FIGURES
from .job import Job
from .keys import listed_names
from .overview import column_name

MOST_NAMED = 10


def warn_of_outcome(job: Job, saved: SavedResult) -> None:
    """Warn of searches that a time limit cut short, and of stored partitions that the input no longer has."""
    for name in job.graph_analyses.keys() & saved.summary["analyses"].keys():
        if message := cut_short(saved, name):
            warn(f"{message} For more time, raise --time-limit{' and add --overwrite' * bool(job.output)}.")
    if saved.summary.get("partitions", {}).get("gone"):
        gone = _named(saved, filled(saved.table(FIGURES, ["gone"])["gone"]) == 1)
        warn(f"Stored partitions that the job no longer has: {gone}. --overwrite removes them.")


def cut_short(saved: SavedResult, name: str) -> str:
    """A sentence on where the time limit stopped the analysis `name`, or nothing if it never did."""
    stopped = (_figure(saved, name, "time_limit_reached") == 1) | (_figure(saved, name, "decided") == 0)
    where = (
        f" in partitions: {_named(saved, stopped)}" if stopped.any() and "partitions" in saved.summary else ""
    )
    return f"The time limit cut {name} short{where}." * bool(stopped.any())


def exit_code(saved: SavedResult, name: str) -> int:
    """The exit code of the analysis `name`. It is undecided if it is so for any partition."""
    if (_figure(saved, name, "decided") == 0).any():
        return EXIT_CODES["undecided"]
    return int(saved.summary["analyses"][name].get("exit_code", 0))


def _figure(saved: SavedResult, name: str, flag: str) -> np.ndarray:
    """A flag of an analysis's summary for each graph: 1, 0, or -1 where it has none."""
    if (held := saved.summary.get("partitions")) is None:
        return np.array([int(saved.summary[name].get(flag, -1))])
    if (column := column_name(f"{name}.{flag}")) not in held["columns"][name].get(FIGURES, ()):
        return np.full(held["count"], -1)
    return filled(saved.table(FIGURES, [column])[column])


def _named(saved: SavedResult, flags: np.ndarray) -> str:
    """How many partitions are flagged, and the keys of the first few."""
    held, chosen = saved.summary["partitions"], np.flatnonzero(flags)
    names = listed_names(saved.table(FIGURES, held["keys"]), chosen[:MOST_NAMED])
    return f"{len(chosen):,} of {len(flags):,} ({'; '.join(names)}{'; ...' * (len(chosen) > MOST_NAMED)})"
