"""`Job`: a validated description of what to read, what to compute and where to put it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..core.errors import UsageError
from ..core.options.base import Options, reject_unknown
from ..core.options.generate import GenerateOptions
from ..core.options.output import AttributeOptions, OutputOptions
from ..core.options.reading import ReadOptions
from ..core.options.running import ClusterOptions, RunOptions
from ..core.paths import user_path
from .registry import ANALYSES


@dataclass(frozen=True)
class Input:
    """One graph of a job."""

    source: Any  # anything that `harary.read` takes, a SignedGraph, or GenerateOptions
    reading: ReadOptions
    attributes: AttributeOptions = field(default_factory=AttributeOptions)
    name: str | None = None  # in a batch: its folder within the output folder

    @property
    def is_path(self) -> bool:
        return isinstance(self.source, str | os.PathLike)

    def resolved(self) -> dict[str, Any]:
        """This input as a config would give it, with every default filled in."""
        if isinstance(self.source, GenerateOptions):
            where: dict[str, Any] = {"generate": self.source.model_dump(mode="json")}
        else:
            where = {"path": str(Path(self.source).absolute()) if self.is_path else None}
        return where | self.reading.model_dump(mode="json") | self.attributes.model_dump(mode="json")


@dataclass(frozen=True)
class Job:
    inputs: tuple[Input, ...]
    analyses: dict[str, Options]  # by name, in the order of the catalog
    output: Path | None
    running: RunOptions
    cluster: ClusterOptions
    writing: OutputOptions
    batch: bool = False  # each input has a folder of its own within the output folder

    @classmethod
    def single(cls, name: str, sources: Sequence[Any], output: Any, values: Mapping[str, Any]) -> "Job":
        """The job of one command or Python call. `values` holds its flags or keywords."""
        analysis = ANALYSES[name]
        reject_unknown(values, [key for group in analysis.groups.values() for key in group.model_fields])
        reading, attributes = _parse(ReadOptions, values), _parse(AttributeOptions, values)
        writing = _parse(OutputOptions, values)
        if output is None and writing.extras:
            raise UsageError("report and export write files, so they need output, the folder for them")
        return cls(
            inputs=tuple(Input(source, reading, attributes) for source in sources),
            analyses={name: _parse(analysis.options, values)},
            output=None if output is None else user_path(output),
            running=_parse(RunOptions, values),
            cluster=_parse(ClusterOptions, values),
            writing=writing,
        )

    @property
    def graph_analyses(self) -> dict[str, Options]:
        """The analyses that run on each input by itself."""
        return {name: options for name, options in self.analyses.items() if not ANALYSES[name].compares}

    @property
    def comparisons(self) -> dict[str, Options]:
        """The analyses that take all inputs at once."""
        return {name: options for name, options in self.analyses.items() if ANALYSES[name].compares}

    def folder_of(self, entry: Input) -> Path | None:
        return self.output / entry.name if self.output and entry.name else self.output

    def resolved(self, only: Input | None = None) -> dict[str, Any]:
        """This job as a config with every default filled in, or the part of it that analyses `only`."""
        output = self.output if only is None else self.folder_of(only)
        if only is None and (self.batch or len(self.inputs) > 1):
            config: dict[str, Any] = {
                "inputs": [{"name": each.name} | each.resolved() for each in self.inputs]
            }
        else:
            config = {"input": (only or self.inputs[0]).resolved()}
        config["output"] = None if output is None else str(output.absolute())
        analyses = self.analyses if only is None else self.graph_analyses
        config["analyses"] = {name: options.model_dump(mode="json") for name, options in analyses.items()}
        for group in (self.running, self.cluster, self.writing):
            config |= group.model_dump(mode="json")
        return config


def _parse(group: type[Options], values: Mapping[str, Any]) -> Any:
    return group.parse(group.pick(values))
