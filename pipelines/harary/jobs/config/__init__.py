"""Configs: a YAML file and `--set` overrides, validated into a `Job` before any work."""

import os
from collections.abc import Iterable
from pathlib import Path

from ..job import Job
from .document import read_document
from .overrides import apply_override
from .validation import make_job


def load_config(file: str | os.PathLike[str], overrides: Iterable[str] = ()) -> Job:
    """The job that `file` describes, after the `KEY=VALUE` texts in `overrides`."""
    document = read_document(Path(file))
    for override in overrides:
        apply_override(document, override)
    return make_job(document)
