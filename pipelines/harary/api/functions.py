"""The functions that `harary` exports."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, Unpack

from ..analyses.balance.spec import BalanceOptions
from ..core.comparison import Classes, Comparison, Verdict
from ..core.graph import SignedGraph
from ..core.options.base import reject_unknown
from ..core.options.generate import GenerateOptions
from ..core.options.output import ExportFormat, FigureFormat, OutputOptions
from ..core.options.reading import ReadOptions
from ..core.options.running import RunOptions
from ..core.paths import Location, user_path
from ..jobs.config import load_config
from ..jobs.job import Job, option_groups
from ..jobs.many_inputs import JobOutcome, run_job
from ..jobs.sources import read_input
from ..jobs.warming import warm_caches
from ..storage.saved import SavedResult
from . import keywords as types
from .calls import analyse, compare, write_extra
from .keywords import PathLike
from .result import Result
from .signatures import with_options

if TYPE_CHECKING:
    from ..jobs.generated import Generated

Results = PathLike | Result | Comparison | SavedResult


@with_options(RunOptions, ReadOptions)
def read(source: Any, **keywords: Unpack[types.ReadKeywords]) -> SignedGraph:
    """Read and clean a signed graph.

    `source` is a file, folder or glob; a pandas, Polars, Arrow or cuDF frame; a SciPy matrix; or a NetworkX,
    igraph or cuGraph graph.
    """
    return read_input(Job.single(None, [source], None, keywords), None, True, {}).subjects[0]


@with_options(*option_groups("balance").values())
def balance(
    graph: Any,
    trees: int = BalanceOptions.model_fields["trees"].default,
    **keywords: Unpack[types.BalanceKeywords],
) -> Result:
    """Who stands with the majority, and which ties are contested: `nodes`, `edges` and `trees`.

    `graph` is a `SignedGraph` or anything that `read` takes. With `output`, an interrupted run resumes.
    """
    return analyse("balance", graph, {"trees": trees, **keywords})


@with_options(*option_groups("frustration").values())
def frustration(graph: Any, **keywords: Unpack[types.FrustrationKeywords]) -> Result:
    """Proved bounds on the fewest signs whose change balances the graph: `nodes`, `edges` and `cycles`.

    `graph` is a `SignedGraph` or anything that `read` takes.
    """
    return analyse("frustration", graph, keywords)


@with_options(*option_groups("match").values())
def match(graph: Any, **keywords: Unpack[types.MatchKeywords]) -> Result:
    """Pairs of vertices along heavy positive edges: `nodes` and `edges`.

    `graph` is a `SignedGraph` or anything that `read` takes.
    """
    return analyse("match", graph, keywords)


@with_options(*option_groups("cluster").values())
def cluster(graph: Any, **keywords: Unpack[types.ClusterKeywords]) -> Result:
    """Factions of any number, or a set number of blocks: `nodes`, `edges` and `clusters`.

    `graph` is a `SignedGraph` or anything that `read` takes.
    """
    return analyse("cluster", graph, keywords)


@with_options(*option_groups("triangles").values())
def triangles(graph: Any, **keywords: Unpack[types.TrianglesKeywords]) -> Result:
    """Triangles by their signs: `nodes` and `edges`, and if asked for `triads` and `triangles_null`.

    `graph` is a `SignedGraph` or anything that `read` takes.
    """
    return analyse("triangles", graph, keywords)


@with_options(*option_groups("centrality").values())
def centrality(graph: Any, **keywords: Unpack[types.GraphKeywords]) -> Result:
    """Signed degrees, the PN index, the eigenvector, and fairness and goodness: `nodes`.

    `graph` is a `SignedGraph` or anything that `read` takes.
    """
    return analyse("centrality", graph, keywords)


@with_options(*option_groups("predict").values())
def predict(graph: Any, **keywords: Unpack[types.PredictKeywords]) -> Result:
    """The probability that each of `pairs`, or each hidden or later tie, is positive: `predictions`.

    `graph` is a `SignedGraph` or anything that `read` takes.
    """
    return analyse("predict", graph, keywords)


@with_options(*option_groups("poles").values())
def poles(graph: Any, **keywords: Unpack[types.PolesKeywords]) -> Result:
    """The two opposed groups at the heart of a conflict: `nodes`.

    `graph` is a `SignedGraph` or anything that `read` takes.
    """
    return analyse("poles", graph, keywords)


@with_options(*option_groups("balanced-subgraph").values())
def balanced_subgraph(graph: Any, **keywords: Unpack[types.BalancedSubgraphKeywords]) -> Result:
    """A largest connected set of vertices whose subgraph is balanced: `nodes`.

    `graph` is a `SignedGraph` or anything that `read` takes.
    """
    return analyse("balanced-subgraph", graph, keywords)


@with_options(*option_groups("canonical").values())
def canonical(graph: Any, **keywords: Unpack[types.CanonicalKeywords]) -> Result:
    """A canonical order, its hash, and the symmetries: `nodes` and `generators`.

    `graph` is a `SignedGraph` or anything that `read` takes.
    """
    return analyse("canonical", graph, keywords)


@with_options(*option_groups("isomorphic").values())
def isomorphic(a: Any, b: Any, **keywords: Unpack[types.IsomorphicKeywords]) -> Verdict:
    """Whether two graphs are the same up to relabelling: `answer`, `reason`, and for a yes, `mapping`.

    Each is a `SignedGraph` or anything that `read` takes.
    """
    return compare("isomorphic", [a, b], keywords, Verdict)


@with_options(*option_groups("classes").values())
def classes(graphs: Iterable[Any] | PathLike, **keywords: Unpack[types.ClassesKeywords]) -> Classes:
    """Sort graphs, or files of many graphs, into isomorphism classes: `classes`.

    Each is a `SignedGraph` or anything that `read` takes.
    """
    sources = [graphs] if isinstance(graphs, str | os.PathLike | SignedGraph) else list(graphs)
    return compare("classes", sources, keywords, Classes)


def run(
    config: PathLike | Mapping[str, Any], overrides: Mapping[str, Any] | None = None, *, client: Any = None
) -> JobOutcome:
    """Run a config: a YAML file, or a dict with the same keys.

    `overrides` are as `--set`. `client` is a Dask client to run on. In a batch, the outcome lists the inputs
    that failed.
    """
    texts = [f"{key}={_as_text(value)}" for key, value in (overrides or {}).items()]
    return run_job(load_config(config, texts), client)


@with_options(GenerateOptions)
def generate(**keywords: Unpack[types.GenerateKeywords]) -> "Generated":
    """A seeded signed graph with planted factions: `edges`, and the `truth`."""
    options = GenerateOptions.parse(keywords)
    from ..graphs import synthetic
    from ..jobs.generated import Generated

    return Generated(*synthetic.generate(options))


def write_report(
    results: Results,
    output: PathLike | None = None,
    *,
    overwrite: bool = False,
    figures: FigureFormat | None = None,
) -> Location:
    """Write `report.html` for a result or an output folder, and return its path.

    It goes into the folder `output`, or else the results' own folder, or else the working directory.
    `overwrite` replaces a file that is not the folder's own. `figures` also saves each chart in that format.
    """
    if OutputOptions.parse({"figures": figures}).figures:
        write_extra(str(figures), results, output, overwrite)
    return write_extra("report", results, output, overwrite)[0]


def export(
    results: Results, to: ExportFormat = "csv", output: PathLike | None = None, *, overwrite: bool = False
) -> list[Location]:
    """Export a result or an output folder `to` CSV or GraphML, and return the files.

    `output` and `overwrite` are as for `write_report`.
    """
    reject_unknown([to], OutputOptions(export="both").extras, kind="format")
    return write_extra(to, results, output, overwrite)


def warm(*analyses: str | Iterable[str], device: Literal["auto", "cpu", "gpu"] = "auto") -> list[str]:
    """Compile the kernels of `analyses`, or of all, on all cores, and return the devices that they are for.

    Later jobs on such a host find them in the caches. `auto` is the CPU, and also the GPU if there is one.
    """
    names = [name for each in analyses for name in ([each] if isinstance(each, str) else each)]
    return warm_caches(names, RunOptions.parse({"device": device}).device)


def _as_text(value: Any) -> str:
    if isinstance(value, Mapping | list | tuple):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, os.PathLike):
        return str(user_path(value).absolute())  # so that a leading bracket starts no list
    return "null" if value is None else str(value)
