"""Configs: a YAML file and `--set` overrides, validated into a `Job` before any work."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from ...core.paths import user_path
from ..job import Job
from .document import from_python, read_document
from .overrides import apply_override
from .validation import make_job


def load_config(config: str | os.PathLike[str] | Mapping[str, Any], overrides: Iterable[str] = ()) -> Job:
    """The job that a file or a mapping describes, after the `KEY=VALUE` texts in `overrides`."""
    document = from_python(config) if isinstance(config, Mapping) else read_document(user_path(config))
    for override in overrides:
        apply_override(document, override)
    return make_job(document)
