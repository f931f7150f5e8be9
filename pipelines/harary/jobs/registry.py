"""The analyses that a job can run. Commands, config keys, the schema and the report come from this table."""

from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from ..core.analysis import Analysis

_MODULES = {
    "help": "",
    "question": "",
    "cpu_seconds": ".compute",
    "run": ".compute",
    "run_many": ".compute",
    "verify": ".verify",
    "sections": ".section",
    "sections_across": ".section",
}


@cache
def _module_of(analysis: str, part: str) -> ModuleType:
    return import_module(f"..analyses.{analysis.replace('-', '_')}{_MODULES.get(part, '.spec')}", __package__)


class _Folder:
    """An analysis in `harary.analyses`. Each part is imported at its first use, so that `--help` is quick."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __getattr__(self, part: str) -> Any:
        module = _module_of(self.name, part)
        if hasattr(module, part):
            return getattr(module, part)
        from ..core.analysis import Analysis

        return getattr(Analysis, part)


ANALYSES = {
    name: cast("Analysis", _Folder(name))
    for name in (
        "balance",
        "frustration",
        "match",
        "cluster",
        "triangles",
        "centrality",
        "predict",
        "poles",
        "balanced-subgraph",
        "isomorphic",
        "classes",
        "canonical",
    )
}


def is_distributed(name: str, options: Any) -> bool:
    """Whether this step is an analysis that spreads samples, given its options."""
    return name in ANALYSES and _holds(ANALYSES[name].distributed, options)


def reads_rows(name: str, options: Any) -> bool:
    """Whether this analysis needs a graph's rows as well as its edges, given its options."""
    return _holds(ANALYSES[name].reads_rows, options)


def _holds(declared: Any, options: Any) -> bool:
    return bool(declared(options) if callable(declared) else declared)
