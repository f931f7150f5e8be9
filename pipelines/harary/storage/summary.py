"""The sections of `summary.json` that do not come from an analysis."""

import platform
import sys
from importlib import import_module
from typing import Any

from harary_kernels import __version__

from ..core.graph import Origin
from .saved import FORMAT_VERSION

_LIBRARIES = (
    "numpy",
    "pyarrow",
    "numba",
    "scipy",
    "cupy",
    "pylibcudf",
    "cudf",
    "cugraph",
    "distributed",
    "dask_cuda",
)


def base_summary(config: dict[str, Any], device: str) -> dict[str, Any]:
    """What every summary starts with."""
    used = {name: _version_of(name) for name in _LIBRARIES if name in sys.modules}
    versions = {"harary": __version__, "python": platform.python_version(), **used}
    return {"format_version": FORMAT_VERSION, "versions": versions, "device": device, "config": config}


def _version_of(library: str) -> str:
    module = import_module("pylibcudf._version") if library == "pylibcudf" else sys.modules[library]
    return str(module.__version__)


def input_summary(origin: Origin, checksum: str | None) -> dict[str, Any]:
    read = {"path": origin.name, "checksum": checksum, "detected": origin.detected, "counts": origin.counts}
    return read | {"warnings": list(origin.warnings)}
