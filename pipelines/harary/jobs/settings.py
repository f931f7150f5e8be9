"""What fixes a result: the identity of the graphs, the settings of each step, and their fingerprints."""

from collections.abc import Sequence
from typing import Any

from ..core.options.base import Options
from ..core.options.reading import ReadOptions
from ..graphs.cleaning import rule_for
from ..io import Source
from ..storage.fingerprint import CHECKSUM, NAMES, Identity, fingerprint
from ..storage.format_1 import GRAPH, abridged
from .job import Job
from .registry import ANALYSES
from .sweeps import CLEANING, PROJECTING


def identity_of(job: Job, checksum: str | None, format: str | None) -> Identity:
    """What fixes the graphs of a job whose input has this checksum and format."""
    sweep = {"sweep": ", ".join(job.sweep) or None}
    identity = {CHECKSUM: checksum} | job.inputs[0].reading.settings() | job.split.settings() | sweep
    if not job.compares:
        return identity | cleaning_of(job.inputs[0].reading, format)
    # Names count too, because the table of classes lists them.
    inputs = [
        [str(entry.source) if entry.is_path else None, abridged(entry.reading.settings(), GRAPH)]
        for entry in job.inputs
    ]
    return identity | {NAMES: fingerprint({"inputs": inputs})[:12]}


def cleaning_of(reading: ReadOptions, format: str | None) -> dict[str, Any]:
    """The settings that turn rows into edges, with the rule for duplicates that is in force."""
    settings = reading.settings() | {"duplicates": rule_for(reading, format)}
    return abridged({key: settings[key] for key in (*CLEANING, *PROJECTING)}, GRAPH)


def settings_of(step: str, options: Options, reading: ReadOptions) -> dict[str, Any]:
    """What fixes one step's result on a given graph, with its files by name."""
    settings, analysis = options.settings(), ANALYSES.get(step)
    if analysis and analysis.keeps_repeats:
        settings["merges_repeats"] = reading.duplicates is not None
    if analysis and (analysis.keeps_repeats or analysis.inputs != "one") and reading.duplicates == "latest":
        settings["revision"] = 2  # at first these took a pair's first row under that rule
    if analysis and analysis.revision > 1:
        settings["revision"] = analysis.revision
    return settings


def settings_with_contents(step: str, options: Options, reading: ReadOptions) -> dict[str, Any]:
    """The settings of one step, in which a file counts by its contents and not by its name."""
    contents = {key: list(map(checksum_of_input, files)) for key, files in options.files().items()}
    return settings_of(step, options, reading) | contents


def step_fingerprint(step: str, cleaning: Identity, settings: Identity) -> str:
    """The end of a result's fingerprint. Its start is the checksum of the partition's rows."""
    return fingerprint({"step": step, "graph": cleaning, "settings": abridged(settings, step)})[:16]


def joint_checksum(job: Job, checksums: Sequence[str]) -> str:
    """The checksum of a job's input, given that of each of its entries."""
    return fingerprint({"inputs": checksums}) if job.compares else checksums[0]


def checksum_of_input(path: Any) -> str:
    with Source(path) as source:
        return source.checksum()
