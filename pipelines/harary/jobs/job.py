"""`Job`: what to read, what to compute and where to put it; and the partitions that it is planned into."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..core.errors import UsageError
from ..core.options.base import Options
from ..core.options.generate import GenerateOptions
from ..core.options.output import AttributeOptions, OutputOptions, RowMapOptions
from ..core.options.reading import ReadOptions
from ..core.options.running import ClusterOptions, MessageOptions, RunOptions
from ..core.options.splitting import SplitOptions
from ..core.paths import Location, is_address, is_location, location
from .registry import ANALYSES
from .sweeps import Combination, Sweep, combinations

# In a job's outcome: the only input, and the comparisons, which belong to no single input.
ONLY_INPUT, COMPARISON = "input", "."


@dataclass(frozen=True)
class Input:
    """One graph of a job."""

    source: Any  # anything that `harary.read` takes, a SignedGraph, or GenerateOptions
    reading: ReadOptions
    attributes: AttributeOptions = field(default_factory=AttributeOptions)
    name: str | None = None  # in a batch: its folder within the output folder
    problem: str | None = None  # in a batch: why it is known to fail, such as a glob that matches nothing

    @property
    def is_path(self) -> bool:
        return is_location(self.source)

    def resolved(self) -> dict[str, Any]:
        """This input as a config would give it, with every default filled in."""
        if isinstance(self.source, GenerateOptions):
            where: dict[str, Any] = {"generate": self.source.model_dump(mode="json")}
        else:
            where = {"path": str(location(self.source).absolute()) if self.is_path else None}
        return where | self.reading.model_dump(mode="json") | self.attributes.model_dump(mode="json")


@dataclass(frozen=True)
class Partition:
    """What is read, analysed and committed together: one input with its analyses, or one comparison."""

    name: str
    inputs: tuple[Input, ...]
    analyses: dict[str, Options]
    output: Location | None
    config: dict[str, Any]  # for its summary
    row_map: bool = False

    @property
    def takes(self) -> str:
        """Its analyses' `inputs`."""
        return next((ANALYSES[name].inputs for name in self.analyses), "one")


@dataclass(frozen=True)
class Job:
    inputs: tuple[Input, ...]
    analyses: dict[str, Options]  # by name, in the order of the registry
    output: Location | None
    running: RunOptions
    cluster: ClusterOptions
    writing: OutputOptions
    batch: bool = False  # each input has a folder of its own within the output folder
    messages: MessageOptions = field(default_factory=MessageOptions)
    split: SplitOptions = field(default_factory=SplitOptions)
    sweep: Sweep = field(default_factory=dict)
    rows: RowMapOptions = field(default_factory=RowMapOptions)

    def __post_init__(self) -> None:
        if self.output is None and self.writing.extras:
            raise UsageError(
                "report, figures and export write files, so they need output, the folder for them"
            )
        if self.writing.export == "graphml" and not self.graph_analyses:
            raise UsageError("a comparison is not a graph, so it has no GraphML form. Export it as csv")
        if (self.is_split or self.rows.row_map) and not self.graph_analyses:
            raise UsageError(
                "by, window, sweep and row_map are for analyses of one graph, not for comparisons"
            )
        if self.is_split and self.writing.export in ("graphml", "both"):
            raise UsageError("GraphML holds one graph, and this job has many. Export it as csv")
        for entry in self.inputs:
            check_time(entry, self.split, combinations(self.sweep, entry.reading, self.graph_analyses))

    @property
    def is_split(self) -> bool:
        """Whether each input gives many graphs."""
        return bool(self.split.by or self.split.window or self.sweep)

    @classmethod
    def single(cls, name: str, sources: Sequence[Any], output: Any, values: Mapping[str, Any]) -> "Job":
        """The job of one command or Python call. `values` holds its flags or keywords."""
        return cls(
            inputs=tuple(input_of(source, values) for source in sources),
            analyses={name: ANALYSES[name].options.parse_own(values)},
            output=None if output is None else location(output),
            running=RunOptions.parse_own(values),
            cluster=ClusterOptions.parse_own(values),
            writing=OutputOptions.parse_own(values),
            messages=MessageOptions.parse_own(values),
            split=SplitOptions.parse_own(values),
            rows=RowMapOptions.parse_own(values),
        )

    @property
    def graph_analyses(self) -> dict[str, Options]:
        """The analyses that run on each input by itself."""
        return {name: options for name, options in self.analyses.items() if ANALYSES[name].inputs == "one"}

    def graph_partitions(self) -> list[Partition]:
        analyses, partitions = self.graph_analyses, []
        for entry in self.inputs if analyses else ():
            output = self.output / entry.name if self.output and entry.name else self.output
            config = replace(self, inputs=(entry,), analyses=analyses, output=output, batch=False).resolved()
            partitions.append(
                Partition(entry.name or ONLY_INPUT, (entry,), analyses, output, config, self.rows.row_map)
            )
        return partitions

    def comparisons(self) -> list[Partition]:
        """Each has a partition of its own, as each reads the inputs in its own way."""
        return [
            Partition(COMPARISON, self.inputs, {name: options}, self.output, self.resolved())
            for name, options in self.analyses.items()
            if ANALYSES[name].inputs != "one"
        ]

    def partitions(self) -> list[Partition]:
        return self.graph_partitions() + self.comparisons()

    def resolved(self) -> dict[str, Any]:
        """This job as a config with every default filled in."""
        config: dict[str, Any] = (
            {"inputs": [{"name": each.name} | each.resolved() for each in self.inputs]}
            if self.batch or len(self.inputs) > 1
            else {"input": self.inputs[0].resolved()}
        )
        config["output"] = None if self.output is None else str(self.output.absolute())
        config["analyses"] = {
            name: options.model_dump(mode="json") for name, options in self.analyses.items()
        }
        for group in (self.running, self.cluster, self.writing, self.split, self.rows):
            config |= group.model_dump(mode="json")
        return config | (
            {"sweep": {name: list(values) for name, values in self.sweep.items()}} if self.sweep else {}
        )


def check_time(entry: Input, split: SplitOptions, settings: Sequence[Combination]) -> None:
    if split.window and entry.reading.time is None:
        raise UsageError("window needs time, the column of each row's time")
    if (
        entry.reading.time
        and not split.window
        and all(each.reading.duplicates != "latest" for each in settings)
    ):
        raise UsageError("time has no effect without window, or duplicates = 'latest'")


def input_of(source: Any, values: Mapping[str, Any]) -> Input:
    """A graph that is already read keeps the options that it was read with."""
    reading, own = ReadOptions.parse_own(values), getattr(source, "options", None)
    if isinstance(own, ReadOptions):
        for key in reading.model_dump(exclude_defaults=True):
            if getattr(reading, key) != getattr(own, key):
                raise UsageError(f"this graph is already read and cleaned; give {key} to harary.read instead")
        reading = own
    return Input(
        location(source) if is_address(source) else source, reading, AttributeOptions.parse_own(values)
    )


def option_groups(name: str) -> dict[str, type[Options]]:
    """The options of a job that runs only this analysis, by their heading in `--help`."""
    analysis = ANALYSES[name]
    of_one_graph: dict[str, type[Options]] = {
        "Partitions": SplitOptions,
        "Rows": RowMapOptions,
        "Attributes": AttributeOptions,
    }
    return {
        "Analysis": analysis.options,
        "Running": RunOptions,
        **({"Cluster": ClusterOptions} if analysis.inputs == "one" else {}),
        "Output": OutputOptions,
        **(of_one_graph if analysis.inputs == "one" else {}),
        "Reading": ReadOptions,
        "Messages": MessageOptions,
    }
