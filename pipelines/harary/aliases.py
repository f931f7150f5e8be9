"""Keeps each public name importable from the module that defined it in release 0.1."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

# Each module of that release, and where its names are now.
ALIASES = {
    "harary.analyses.isomorphism": "harary.core.comparison",
    "harary.analyses.isomorphism.comparison": "harary.core.comparison",
    "harary.analyses.result": "harary.core.result",
    "harary.batch": "harary.jobs.runner",
    "harary.errors": "harary.core.errors",
    "harary.graph": "harary.core.graph",
    "harary.options": "harary.core.options",
    "harary.options.reading": "harary.core.options.reading",
    "harary.output": "harary.storage",
    "harary.output.saved": "harary.storage.saved",
    "harary.synthetic": "harary.jobs.synthetic",
}


class _Importer:
    """Makes a module of `ALIASES` when it is first imported."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name in ALIASES else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        names = vars(importlib.import_module(ALIASES[module.__name__]))
        vars(module).update({name: value for name, value in names.items() if not name.startswith("_")})


sys.meta_path.append(_Importer())  # type: ignore[arg-type]
