"""What each command is for. This imports little, so that `harary --help` need not load any option."""

from ..jobs.registry import ANALYSES

_FIRST = {
    "run": "Run the analyses of a config, over one input or many.",
    "inspect": "Show how a file is read, and what cleaning does to it.",
}
_LAST = {
    "graphbplus": "Stand in for graphB+: its arguments, its input rules and its output file.",
    "report": "Write report.html for an output folder.",
    "export": "Export the tables of an output folder.",
    "generate": "Write a seeded graph with planted camps or factions, and the truth beside it.",
    "schema": "Print the JSON Schema of configs, for editors.",
    "doctor": "List the driver, devices and libraries, and run one small kernel.",
}


def help_by_command() -> dict[str, str]:
    return _FIRST | {name: analysis.help for name, analysis in ANALYSES.items()} | _LAST
