"""The sections of `summary.json` that do not come from an analysis."""

import platform
import sys
from typing import Any

from harary_kernels import __version__

from ..core.graph import SignedGraph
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
    used = {name: sys.modules[name].__version__ for name in _LIBRARIES if name in sys.modules}
    versions = {"harary": __version__, "python": platform.python_version(), **used}
    return {"format_version": FORMAT_VERSION, "versions": versions, "device": device, "config": config}


def graph_summary(graph: SignedGraph, checksum: str | None) -> dict[str, Any]:
    """The `input` and `graph` sections."""
    origin = graph.origin
    read = {"path": origin.name, "checksum": checksum, "detected": origin.detected, "counts": origin.counts}
    return {"input": read | {"warnings": list(origin.warnings)}, "graph": graph.summary}
