"""What each command is for. This imports little, so that `harary --help` need not load any option."""

from typing import Any

import typer

from ..jobs.registry import ANALYSES

_JOBS = {
    "run": "Run the analyses of a config, over one input or many.",
    "inspect": "Show how a file is read, and what cleaning does to it.",
    "graphbplus": "Stand in for graphB+: its arguments, its input rules and its output file.",
    "diff": "Compare two output folders: ties added, removed and flipped, and who changed group or status.",
    "report": "Write report.html for an output folder.",
    "export": "Export the tables of an output folder.",
}
_TOOLS = {
    "generate": "Write a seeded graph with planted camps or factions, and the truth beside it.",
    "schema": "Print the JSON Schema of configs, for editors.",
    "warm": "Compile the kernels ahead of their first use, on all cores, for an image or a cluster.",
    "doctor": "List the driver, devices and libraries, and run one small kernel.",
}


def help_by_command() -> dict[str, dict[str, Any]]:
    """The arguments with which Typer describes each command, and puts it under a heading."""
    groups: dict[str, dict[str, str]] = {}
    for name, analysis in ANALYSES.items():
        groups.setdefault(analysis.question, {})[name] = analysis.help
    return {
        name: {"help": purpose, "rich_help_panel": heading}
        for heading, commands in (groups | {"Jobs and their files": _JOBS, "Tools": _TOOLS}).items()
        for name, purpose in commands.items()
    }


class _PlainSwitches:
    """A switch takes no value, so its help names no type."""

    def get_params(self, context: Any) -> list[Any]:
        parameters: list[Any] = super().get_params(context)  # type: ignore[misc]
        for each in parameters:
            each.metavar = "" if getattr(each, "is_flag", False) else each.metavar
        return parameters


class PlainCommand(_PlainSwitches, typer.core.TyperCommand):
    pass


class PlainGroup(_PlainSwitches, typer.core.TyperGroup):
    pass
