"""`--set KEY=VALUE`."""

from pathlib import Path
from typing import Any

from ...core.errors import UsageError
from ..registry import ANALYSES
from .document import Place, Section, parse_yaml
from .validation import analyses_of, inputs_of


def apply_override(document: Section, text: str) -> None:
    """Set one key. A dotted key reaches one place; a plain key wins wherever the config gives it.

    Paths are relative to the working directory, as on the rest of the command line.
    """
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise UsageError(f"--set {text}: expected KEY=VALUE, as in trees=5000 or balance.trees=5000")
    place = Place(f"--set {text}", Path())
    *path, last = key.strip().replace("-", "_").split(".")
    spelt = {name.replace("-", "_"): name for name in ANALYSES}
    *path, last = (spelt.get(step, step) for step in [*path, last])
    if path[:1] and path[0] in ANALYSES:
        path.insert(0, "analyses")

    section = document
    if path[:1] == ["analyses"]:
        analyses_of(document)
    elif path[:1] == ["input"] and isinstance(document.get("input"), str):
        document["input"] = inputs_of(document)[0]
    elif not path:
        _drop_narrower(document, last)
    for step in path:
        if step not in section:
            section.set(step, None, place)
        section = section.section(step)
    section.set(last, _value(value, place), place)


def _drop_narrower(document: Section, key: str) -> None:
    if key in ("input", "inputs"):
        document.pop("input", None)
        document.pop("inputs", None)
    for section in [*analyses_of(document).values(), *inputs_of(document), document.get("sweep")]:
        if isinstance(section, Section):
            section.pop(key, None)


def _value(text: str, place: Place) -> Any:
    if text.startswith(("[", "{")):
        return parse_yaml(text, place.label, place.folder)
    return None if text in ("", "null") else text
