"""`Job`: what to read, what to compute and where to put it."""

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
# The steps that add to the tables of a graph, beside the analyses.
ATTRIBUTES, ROW_MAP = "attributes", "row_map"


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
        for entry in () if self.batch and self.compares else self.inputs:
            self._check_time(entry, combinations(self.sweep, entry.reading, self.graph_analyses))
            if entry.reading.project and self.rows.row_map:
                raise UsageError("row_map gives each row its edge, and with project a row is part of many")

    def _check_time(self, entry: Input, settings: Sequence[Combination]) -> None:
        """Refuse a time that is missing or idle. One that a graph or a folder has may serve other jobs."""
        reading, analyses = (
            entry.reading,
            [options for each in settings for options in each.analyses.values()],
        )
        cuts = {getattr(options, "holdout_after", None) for options in analyses} - {None}
        if reading.time is None and (self.split.window or cuts):
            raise UsageError(
                f"{'holdout_after' if cuts else 'window'} needs time, the column of each row's time"
            )
        if cuts and reading.project:
            raise UsageError("holdout_after needs ties with times, and those of a projection have none")
        for cut in cuts:
            from ..analyses.predict.periods import moment_of

            moment_of(str(cut), reading.time_format)
        is_used = self.split.window or cuts or any(each.reading.duplicates == "latest" for each in settings)
        is_inherited = not self.analyses or getattr(entry.source, "options", None) is reading
        if reading.time and not (is_used or is_inherited or _holds_results(self.output)):
            raise UsageError("time has no effect without window, holdout_after, or duplicates = 'latest'")

    @property
    def is_split(self) -> bool:
        """Whether each input gives many graphs."""
        return bool(self.split.by or self.split.window or self.sweep)

    @classmethod
    def single(
        cls, name: str | None, sources: Sequence[Any], output: Any, values: Mapping[str, Any]
    ) -> "Job":
        """The job of one command or Python call. `values` holds its flags or keywords.

        Without the `name` of an analysis, it only reads.
        """
        return cls(
            inputs=tuple(input_of(source, values) for source in sources),
            analyses={name: ANALYSES[name].options.parse_own(values)} if name else {},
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

    @property
    def compares(self) -> bool:
        """Whether its analyses take all inputs at once."""
        return bool(self.analyses) and not self.graph_analyses

    @property
    def keeps_repeats(self) -> bool:
        """Whether all its analyses take the rows as they are, unless a rule for duplicates is given."""
        return self.compares or {ANALYSES[name].keeps_repeats for name in self.analyses} == {True}

    @property
    def steps(self) -> dict[str, Options]:
        """Its analyses, and the join of attributes and the row map if it has them."""
        joined, steps = self.inputs[0].attributes, dict(self.analyses)
        if joined.attributes and not self.compares:
            steps[ATTRIBUTES] = joined
        return steps | ({ROW_MAP: self.rows} if self.rows.row_map else {})

    def named_files(self) -> list[Location]:
        """The files that the options of its steps name."""
        return [
            file for options in self.steps.values() for files in options.files().values() for file in files
        ]

    def by_input(self) -> dict[str, "Job"]:
        """For each input of a batch, by name, the job that writes its folder."""
        assert self.output is not None
        own = replace(self, analyses=self.graph_analyses, batch=False)
        return {
            str(entry.name): replace(own, inputs=(entry,), output=self.output / str(entry.name))
            for entry in self.inputs
        }

    def comparisons(self) -> list["Job"]:
        """A job for each comparison, since each reads the inputs in its own way."""
        whole: dict[str, Any] = {"split": SplitOptions(), "sweep": {}, "rows": RowMapOptions()}
        if self.graph_analyses and self.writing.export in ("graphml", "both"):  # GraphML is for those alone
            export = "csv" if self.writing.export == "both" else None
            whole["writing"] = self.writing.model_copy(update={"export": export})
        return [
            replace(self, analyses={name: options}, **whole)
            for name, options in self.analyses.items()
            if name not in self.graph_analyses
        ]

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


def _holds_results(folder: Location | None) -> bool:
    from ..storage.saved import SUMMARY

    return folder is not None and (folder / SUMMARY).exists()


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


def options_class(step: str) -> type[Options]:
    others: dict[str, type[Options]] = {ATTRIBUTES: AttributeOptions, ROW_MAP: RowMapOptions}
    return others.get(step) or ANALYSES[step].options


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
