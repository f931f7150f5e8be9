"""What folders and checkpoints of format 1 mean by a setting that they leave out.

Their writers left out some options at their defaults. These values are part of the format: they never follow
a change of a default, and an option that is added later gets the value that describes results from before it.
"""

from typing import Any

from .fingerprint import Identity

GRAPH = "graph"  # the step that cleans the rows, and gives the columns with which the tables start

CLEANING_DEFAULTS = {"duplicates": "first", "zeros": "positive"}  # of the releases that left settings out

_NULL = {"null": 0, "null_model": "shuffle"}
_SEARCH = {"time_limit": 60.0, "seed": 0}
_IMPLIED: dict[str, dict[str, Any]] = {
    GRAPH: dict.fromkeys(["relation", "time", "time_format", "by", "window", "step", "sweep"])
    | {"cumulative": False, "min_abs": 0.0, "project": None, "backbone": None}
    | {"min_common": 1, "agreement_threshold": 0.0, "significance": 0.05},
    "frustration": _NULL | {"directed": False},
    "cluster": {"clusters": None, "alpha": 0.5, "lower_bound": False, "effort": "default"}
    | dict.fromkeys(["init", "must_link", "cannot_link"]),
    "triangles": _NULL | {"directed": False, "seed": 0},
    "predict": {"pairs": None, "holdout": None, "holdout_after": None, "seed": 0, "revision": 1},
    "poles": _SEARCH | {"min_share": 0.1},
    "balanced-subgraph": _SEARCH,
    "classes": {"hash": False},
    "canonical": {"merges_repeats": False},
}


def completed(settings: Identity, *steps: str) -> dict[str, Any]:
    """Stored `settings` of these steps, with those that they imply."""
    return {key: value for step in steps for key, value in _IMPLIED.get(step, {}).items()} | dict(settings)


def abridged(settings: Identity, step: str) -> dict[str, Any]:
    """`settings` without those that would be implied. Stored hashes of settings are hashes of this form."""
    implied = _IMPLIED.get(step, {})
    return {key: value for key, value in settings.items() if key not in implied or implied[key] != value}
