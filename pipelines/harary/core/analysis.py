"""`Analysis`: all that commands, configs, the runner and the report know of an analysis."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from .options.base import Options


@dataclass(frozen=True)
class Context:
    """The surroundings of one analysis. Its device is the graph's."""

    executor: Any = None  # the `Executor` that may spread its samples; without one, all stay in this process
    checkpoint: Any = None  # where progress is saved, if there is an output folder
    keeps_partial: bool = False  # a search that a signal stops may return its best so far

    @property
    def draws_here(self) -> bool:
        """Whether this process draws samples itself."""
        return self.executor is None or not self.executor.is_client


@dataclass(frozen=True)
class Findings:
    """What an analysis found. `nodes` and `edges` have a row for each of the graph's, in its order."""

    headline: str  # the answer in a sentence or two
    summary: dict[str, Any]  # the analysis's section of summary.json
    tables: dict[str, dict[str, Any]]  # by table and name: an array on either device, or a `Column`
    timings: dict[str, float] = field(default_factory=dict)  # seconds
    exit_code: int = 0
    stopped_by: int | None = None  # the signal that cut a search short; a rerun computes it again


class Analysis(Protocol):
    """Its `subject` is a `SignedGraph` if `inputs` is "one", and otherwise a list of them."""

    name: str
    help: str
    question: str = "Other analyses"  # the heading under which `--help` lists it
    options: type[Options]
    columns: Mapping[str, Mapping[str, str]]  # by table and name: the description of all that it may give
    inputs: Literal["one", "pair", "many"] = "one"
    # It spreads ranges of samples over a cluster and saves checkpoints: always, or given these options.
    distributed: bool | Callable[[Any], bool] = False
    reads_rows: bool | Callable[[Any], bool] = False  # it needs the graph's rows as well as its edges
    depends_on_signs: bool = True  # it means nothing on ratings that were never turned into signs
    revision: int = 1  # raised when a fault is mended, so that earlier results do not pass as up to date
    keeps_repeats: bool = False  # it merges the rows of a pair only if `duplicates` is set
    text_figures: tuple[str, ...] = ()  # the texts of its summary that an overview lists
    # The column of `nodes` with its groups, which windows track: numbers from 0, and null for no group.
    group_column: str | None = None
    against_figure: str | None = None  # the figure of its summary that counts the edges against those groups
    tolerance: float = 0.0  # the most by which its floats may differ between devices
    slowed_by_depth: bool = False  # on the CPU, a mesh takes far longer than its size suggests
    # Given `ManyGraphs` and the options, the `ManyFindings` that `run` would give one by one, or else None.
    run_many: Callable[[Any, Any], Any] | None = None

    def cpu_seconds(self, edges: int, options: Any) -> float:
        """About how long this host's cores would take, which decides whether a GPU pays."""

    def run(self, subject: Any, options: Any, context: Context) -> Findings: ...

    def verify(self, subject: Any, findings: Findings, options: Any) -> dict[str, Any]:
        """Check `findings` by another `method`, and say which. Raises `RunError` at a difference."""

    def sections(self, contents: Any) -> Iterable[Any]:
        """Its `Section`s of the report, from the `Contents` of a folder that holds it."""

    @staticmethod
    def sections_across(overview: Any) -> Iterable[Any]:
        """Its `Section`s of the report on partitions, from their `Overview`."""
        return ()
