"""The JSON Schema of a config, for editors."""

from typing import Any

from ...core.options.base import Options
from ...core.options.generate import GenerateOptions
from ..registry import ANALYSES
from .validation import INPUT_GROUPS, JOB_GROUPS

_TEXT = {"type": "string"}
_NOTHING = {"type": "null"}


def config_schema() -> dict[str, Any]:
    entry = {
        "path": _TEXT | {"description": "A file, folder or glob, relative to the config."},
        "generate": _mapping(_properties(GenerateOptions)),
        "name": _TEXT | {"description": "The input's folder within the output folder."},
    }
    by_name = {
        name: _either(_mapping(_properties(analysis.options)), _NOTHING) | {"description": analysis.help}
        for name, analysis in ANALYSES.items()
    }
    one_input, analyses = {"$ref": "#/$defs/input"}, {"$ref": "#/$defs/analyses"}
    properties = {
        "input": one_input | {"description": "One graph. A glob is read as one graph."},
        "inputs": _one_or_more(one_input)
        | {"description": "Several graphs. A glob gives one for each file."},
        "output": _TEXT | {"description": "The folder for the results."},
        "analyses": _one_or_more(analyses) | {"description": "What to compute. The default is balance."},
        "sweep": {
            "type": "object",
            "additionalProperties": {"type": ["array", "object"]},
            "description": "Lists of values for options. Each combination is a partition.",
        },
    }
    properties |= _properties(
        *JOB_GROUPS, *INPUT_GROUPS, *(each.options for each in reversed(ANALYSES.values()))
    )
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Harary job",
        **_mapping(properties),
        "required": ["output"],
        "oneOf": [{"required": ["input"]}, {"required": ["inputs"]}],
        "$defs": {
            "input": _either(_TEXT, _mapping(entry | _properties(*INPUT_GROUPS))),
            "analyses": _either({"enum": list(ANALYSES)}, _mapping(by_name)),
        },
    }


def _properties(*groups: type[Options]) -> dict[str, Any]:
    properties = {
        key: value for group in groups for key, value in group.model_json_schema()["properties"].items()
    }
    for key, also in (
        ("sign_map", "object"),
        ("columns", "array"),
        ("by", "array"),
        ("by", "integer"),
        ("time", "integer"),
        ("holdout_after", "number"),
    ):
        if key in properties:
            properties[key]["anyOf"].append({"type": also})
    return {
        key: {name: each for name, each in value.items() if name != "title"}
        for key, value in properties.items()
    }


def _mapping(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _either(*choices: dict[str, Any]) -> dict[str, Any]:
    return {"anyOf": list(choices)}


def _one_or_more(item: dict[str, Any]) -> dict[str, Any]:
    return _either(item, {"type": "array", "items": item})
