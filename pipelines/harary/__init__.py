"""Harary: signed-graph analysis on GPUs and CPUs.

    graph = harary.read("soc-sign-epinions.txt.gz")
    result = harary.balance(graph, trees=1000)
    result.nodes, result.edges, result.trees  # pyarrow tables

Importing the package is quick: each name loads its libraries at first use.
"""

import importlib
from typing import TYPE_CHECKING, Any

from harary_kernels import __version__

from .core.errors import HararyError, HararyWarning, InputError, RunError, UsageError

if TYPE_CHECKING:
    from .api.diffing import Diff, diff
    from .api.functions import (
        balance,
        balanced_subgraph,
        canonical,
        centrality,
        classes,
        cluster,
        export,
        frustration,
        generate,
        isomorphic,
        match,
        poles,
        predict,
        read,
        run,
        triangles,
        warm,
        write_report,
    )
    from .api.multicut import Multicut, multicut
    from .api.result import Result
    from .core.comparison import UndecidedError
    from .core.graph import SignedGraph
    from .storage.saved import load

__all__ = [
    "Diff",
    "HararyError",
    "HararyWarning",
    "InputError",
    "Multicut",
    "Result",
    "RunError",
    "SignedGraph",
    "UndecidedError",
    "UsageError",
    "__version__",
    "balance",
    "balanced_subgraph",
    "canonical",
    "centrality",
    "classes",
    "cluster",
    "diff",
    "export",
    "frustration",
    "generate",
    "isomorphic",
    "load",
    "match",
    "multicut",
    "poles",
    "predict",
    "read",
    "run",
    "triangles",
    "warm",
    "write_report",
]

_HOMES = {
    "Diff": ".api.diffing",
    "Multicut": ".api.multicut",
    "Result": ".api.result",
    "SignedGraph": ".core.graph",
    "UndecidedError": ".core.comparison",
    "diff": ".api.diffing",
    "load": ".storage.saved",
    "multicut": ".api.multicut",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'harary' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES.get(name, ".api.functions"), __name__), name)


def __dir__() -> list[str]:
    return __all__
