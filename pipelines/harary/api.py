"""The Python calls. Their keywords are the command line's flags, with underscores."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from .core.comparison import Classes, Comparison, Verdict
from .core.graph import SignedGraph
from .core.options.base import reject_unknown
from .core.options.generate import GenerateOptions
from .core.options.output import ExportFormat, FigureFormat, OutputOptions
from .core.options.reading import ReadOptions
from .core.options.running import RunOptions
from .core.options.splitting import SplitOptions
from .core.paths import Location, user_path
from .core.result import Result
from .jobs.calls import analyse, compare, with_options, write_extra
from .jobs.config import load_config
from .jobs.job import ONLY_INPUT, Partition, check_time, input_of, option_groups
from .jobs.runner import JobOutcome, run_job
from .jobs.sources import read_graphs
from .jobs.sweeps import combinations
from .storage.saved import SavedResult

if TYPE_CHECKING:
    from .jobs.synthetic import Generated

PathLike = str | os.PathLike[str]
Results = PathLike | Result | Comparison | SavedResult


@with_options(RunOptions, ReadOptions)
def read(
    source: Any,
    *,
    device: Literal["auto", "cpu", "gpu"] = "auto",
    duplicates: Literal["first", "last", "latest", "sum", "negative", "drop", "error"] | None = None,
    bipartite: bool = False,
    threshold: float = 0.0,
    sign_map: str | Mapping[Any, Any] | None = None,
    zeros: Literal["positive", "negative", "drop"] = "positive",
    bad_rows: Literal["error", "skip"] = "error",
    format: str | None = None,
    columns: str | Sequence[str | int] | None = None,
    header: bool | None = None,
    skip_lines: int | None = None,
    separator: str | None = None,
    comments: str | None = None,
    quote: Literal["double", "single", "none"] = "double",
    decimal: Literal["point", "comma"] | None = None,
    encoding: str | None = None,
    text_ids: bool = False,
    relation: str | int | None = None,
    time: str | int | None = None,
    time_format: str | None = None,
    reader: Literal["auto", "arrow", "cudf"] = "auto",
) -> SignedGraph:
    """Read and clean a signed graph.

    `source` is a file, folder or glob; a pandas, Polars, Arrow or cuDF frame; a SciPy matrix; or a NetworkX,
    igraph or cuGraph graph.
    """
    entry = input_of(source, locals())
    check_time(entry, SplitOptions(), combinations({}, entry.reading, {}))
    partition = Partition(ONLY_INPUT, (entry,), {}, None, {})
    return read_graphs(partition, RunOptions.parse({"device": device}).device)[0][0]


@with_options(*option_groups("balance").values())
def balance(
    graph: Any,
    trees: int | None = 1000,
    *,
    output: PathLike | None = None,
    client: Any = None,
    sampler: Literal["bfs", "random-bfs", "mst", "uniform", "dfs", "exhaustive"] = "bfs",
    majority: Literal["largest-component", "larger-side"] = "largest-component",
    components: Literal["largest", "all"] = "largest",
    seed: int = 0,
    precision: float | None = None,
    device: Literal["auto", "cpu", "gpu"] = "auto",
    overwrite: bool = False,
    verify: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    tls_ca_file: PathLike | None = None,
    tls_cert: PathLike | None = None,
    tls_key: PathLike | None = None,
    dashboard: bool = False,
    cluster_timeout: float = 30.0,
    checkpoint_every: float = 60.0,
    report: bool = False,
    export: Literal["csv", "graphml", "both"] | None = None,
    figures: Literal["svg", "png", "pdf"] | None = None,
    by: str | int | Sequence[str | int] | None = None,
    window: str | None = None,
    step: str | None = None,
    cumulative: bool = False,
    row_map: bool = False,
    attributes: PathLike | None = None,
    attributes_key: str | None = None,
    duplicates: Literal["first", "last", "latest", "sum", "negative", "drop", "error"] | None = None,
    bipartite: bool = False,
    threshold: float = 0.0,
    sign_map: str | Mapping[Any, Any] | None = None,
    zeros: Literal["positive", "negative", "drop"] = "positive",
    bad_rows: Literal["error", "skip"] = "error",
    format: str | None = None,
    columns: str | Sequence[str | int] | None = None,
    header: bool | None = None,
    skip_lines: int | None = None,
    separator: str | None = None,
    comments: str | None = None,
    quote: Literal["double", "single", "none"] = "double",
    decimal: Literal["point", "comma"] | None = None,
    encoding: str | None = None,
    text_ids: bool = False,
    relation: str | int | None = None,
    time: str | int | None = None,
    time_format: str | None = None,
    reader: Literal["auto", "arrow", "cudf"] = "auto",
    quiet: bool = False,
    log_format: Literal["text", "json"] = "text",
) -> Result:
    """Who stands with the majority, and which ties are contested: `nodes`, `edges` and `trees`.

    `graph` is a `SignedGraph` or anything that `read` takes. With `output`, the tables are written there too.
    An interrupted run then resumes. `client` is a Dask client to spread the trees over.
    """
    return analyse("balance", graph, locals() | {"trees": 1000 if trees is None else trees})


@with_options(*option_groups("frustration").values())
def frustration(
    graph: Any,
    *,
    output: PathLike | None = None,
    client: Any = None,
    null: int = 0,
    null_model: Literal["shuffle", "degree"] = "shuffle",
    time_limit: float = 60.0,
    weighted: bool = False,
    seed: int = 0,
    components: Literal["largest", "all"] = "all",
    device: Literal["auto", "cpu", "gpu"] = "auto",
    overwrite: bool = False,
    verify: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    tls_ca_file: PathLike | None = None,
    tls_cert: PathLike | None = None,
    tls_key: PathLike | None = None,
    dashboard: bool = False,
    cluster_timeout: float = 30.0,
    checkpoint_every: float = 60.0,
    report: bool = False,
    export: Literal["csv", "graphml", "both"] | None = None,
    figures: Literal["svg", "png", "pdf"] | None = None,
    by: str | int | Sequence[str | int] | None = None,
    window: str | None = None,
    step: str | None = None,
    cumulative: bool = False,
    row_map: bool = False,
    attributes: PathLike | None = None,
    attributes_key: str | None = None,
    duplicates: Literal["first", "last", "latest", "sum", "negative", "drop", "error"] | None = None,
    bipartite: bool = False,
    threshold: float = 0.0,
    sign_map: str | Mapping[Any, Any] | None = None,
    zeros: Literal["positive", "negative", "drop"] = "positive",
    bad_rows: Literal["error", "skip"] = "error",
    format: str | None = None,
    columns: str | Sequence[str | int] | None = None,
    header: bool | None = None,
    skip_lines: int | None = None,
    separator: str | None = None,
    comments: str | None = None,
    quote: Literal["double", "single", "none"] = "double",
    decimal: Literal["point", "comma"] | None = None,
    encoding: str | None = None,
    text_ids: bool = False,
    relation: str | int | None = None,
    time: str | int | None = None,
    time_format: str | None = None,
    reader: Literal["auto", "arrow", "cudf"] = "auto",
    quiet: bool = False,
    log_format: Literal["text", "json"] = "text",
) -> Result:
    """Proved bounds on the fewest signs whose change balances the graph: `nodes`, `edges` and `cycles`.

    `graph` is a `SignedGraph` or anything that `read` takes. With `output`, the tables are written there too.
    """
    return analyse("frustration", graph, locals())


@with_options(*option_groups("match").values())
def match(
    graph: Any,
    *,
    output: PathLike | None = None,
    client: Any = None,
    rule: Literal["greedy", "rama"] = "greedy",
    mean_factor: float = 0.0,
    seed: int = 0,
    components: Literal["largest", "all"] = "all",
    device: Literal["auto", "cpu", "gpu"] = "auto",
    overwrite: bool = False,
    verify: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    tls_ca_file: PathLike | None = None,
    tls_cert: PathLike | None = None,
    tls_key: PathLike | None = None,
    dashboard: bool = False,
    cluster_timeout: float = 30.0,
    checkpoint_every: float = 60.0,
    report: bool = False,
    export: Literal["csv", "graphml", "both"] | None = None,
    figures: Literal["svg", "png", "pdf"] | None = None,
    by: str | int | Sequence[str | int] | None = None,
    window: str | None = None,
    step: str | None = None,
    cumulative: bool = False,
    row_map: bool = False,
    attributes: PathLike | None = None,
    attributes_key: str | None = None,
    duplicates: Literal["first", "last", "latest", "sum", "negative", "drop", "error"] | None = None,
    bipartite: bool = False,
    threshold: float = 0.0,
    sign_map: str | Mapping[Any, Any] | None = None,
    zeros: Literal["positive", "negative", "drop"] = "positive",
    bad_rows: Literal["error", "skip"] = "error",
    format: str | None = None,
    columns: str | Sequence[str | int] | None = None,
    header: bool | None = None,
    skip_lines: int | None = None,
    separator: str | None = None,
    comments: str | None = None,
    quote: Literal["double", "single", "none"] = "double",
    decimal: Literal["point", "comma"] | None = None,
    encoding: str | None = None,
    text_ids: bool = False,
    relation: str | int | None = None,
    time: str | int | None = None,
    time_format: str | None = None,
    reader: Literal["auto", "arrow", "cudf"] = "auto",
    quiet: bool = False,
    log_format: Literal["text", "json"] = "text",
) -> Result:
    """Pairs of vertices along heavy positive edges: `nodes` and `edges`.

    `graph` is a `SignedGraph` or anything that `read` takes. With `output`, the tables are written there too.
    """
    return analyse("match", graph, locals())


@with_options(*option_groups("cluster").values())
def cluster(
    graph: Any,
    *,
    output: PathLike | None = None,
    client: Any = None,
    time_limit: float = 60.0,
    weighted: bool = False,
    clusters: int | None = None,
    alpha: float = 0.5,
    lower_bound: bool = False,
    seed: int = 0,
    components: Literal["largest", "all"] = "all",
    device: Literal["auto", "cpu", "gpu"] = "auto",
    overwrite: bool = False,
    verify: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    tls_ca_file: PathLike | None = None,
    tls_cert: PathLike | None = None,
    tls_key: PathLike | None = None,
    dashboard: bool = False,
    cluster_timeout: float = 30.0,
    checkpoint_every: float = 60.0,
    report: bool = False,
    export: Literal["csv", "graphml", "both"] | None = None,
    figures: Literal["svg", "png", "pdf"] | None = None,
    by: str | int | Sequence[str | int] | None = None,
    window: str | None = None,
    step: str | None = None,
    cumulative: bool = False,
    row_map: bool = False,
    attributes: PathLike | None = None,
    attributes_key: str | None = None,
    duplicates: Literal["first", "last", "latest", "sum", "negative", "drop", "error"] | None = None,
    bipartite: bool = False,
    threshold: float = 0.0,
    sign_map: str | Mapping[Any, Any] | None = None,
    zeros: Literal["positive", "negative", "drop"] = "positive",
    bad_rows: Literal["error", "skip"] = "error",
    format: str | None = None,
    columns: str | Sequence[str | int] | None = None,
    header: bool | None = None,
    skip_lines: int | None = None,
    separator: str | None = None,
    comments: str | None = None,
    quote: Literal["double", "single", "none"] = "double",
    decimal: Literal["point", "comma"] | None = None,
    encoding: str | None = None,
    text_ids: bool = False,
    relation: str | int | None = None,
    time: str | int | None = None,
    time_format: str | None = None,
    reader: Literal["auto", "arrow", "cudf"] = "auto",
    quiet: bool = False,
    log_format: Literal["text", "json"] = "text",
) -> Result:
    """Factions of any number, or a set number of blocks: `nodes`, `edges` and `clusters`.

    `graph` is a `SignedGraph` or anything that `read` takes. With `output`, the tables are written there too.
    """
    return analyse("cluster", graph, locals())


@with_options(*option_groups("triangles").values())
def triangles(
    graph: Any,
    *,
    output: PathLike | None = None,
    client: Any = None,
    null: int = 0,
    null_model: Literal["shuffle", "degree"] = "shuffle",
    directed: bool = False,
    seed: int = 0,
    device: Literal["auto", "cpu", "gpu"] = "auto",
    overwrite: bool = False,
    verify: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    tls_ca_file: PathLike | None = None,
    tls_cert: PathLike | None = None,
    tls_key: PathLike | None = None,
    dashboard: bool = False,
    cluster_timeout: float = 30.0,
    checkpoint_every: float = 60.0,
    report: bool = False,
    export: Literal["csv", "graphml", "both"] | None = None,
    figures: Literal["svg", "png", "pdf"] | None = None,
    by: str | int | Sequence[str | int] | None = None,
    window: str | None = None,
    step: str | None = None,
    cumulative: bool = False,
    row_map: bool = False,
    attributes: PathLike | None = None,
    attributes_key: str | None = None,
    duplicates: Literal["first", "last", "latest", "sum", "negative", "drop", "error"] | None = None,
    bipartite: bool = False,
    threshold: float = 0.0,
    sign_map: str | Mapping[Any, Any] | None = None,
    zeros: Literal["positive", "negative", "drop"] = "positive",
    bad_rows: Literal["error", "skip"] = "error",
    format: str | None = None,
    columns: str | Sequence[str | int] | None = None,
    header: bool | None = None,
    skip_lines: int | None = None,
    separator: str | None = None,
    comments: str | None = None,
    quote: Literal["double", "single", "none"] = "double",
    decimal: Literal["point", "comma"] | None = None,
    encoding: str | None = None,
    text_ids: bool = False,
    relation: str | int | None = None,
    time: str | int | None = None,
    time_format: str | None = None,
    reader: Literal["auto", "arrow", "cudf"] = "auto",
    quiet: bool = False,
    log_format: Literal["text", "json"] = "text",
) -> Result:
    """Triangles by their signs: `nodes` and `edges`, and if asked for `triads` and `triangles_null`.

    `graph` is a `SignedGraph` or anything that `read` takes. With `output`, the tables are written there too.
    """
    return analyse("triangles", graph, locals())


@with_options(*option_groups("centrality").values())
def centrality(
    graph: Any,
    *,
    output: PathLike | None = None,
    client: Any = None,
    device: Literal["auto", "cpu", "gpu"] = "auto",
    overwrite: bool = False,
    verify: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    tls_ca_file: PathLike | None = None,
    tls_cert: PathLike | None = None,
    tls_key: PathLike | None = None,
    dashboard: bool = False,
    cluster_timeout: float = 30.0,
    checkpoint_every: float = 60.0,
    report: bool = False,
    export: Literal["csv", "graphml", "both"] | None = None,
    figures: Literal["svg", "png", "pdf"] | None = None,
    by: str | int | Sequence[str | int] | None = None,
    window: str | None = None,
    step: str | None = None,
    cumulative: bool = False,
    row_map: bool = False,
    attributes: PathLike | None = None,
    attributes_key: str | None = None,
    duplicates: Literal["first", "last", "latest", "sum", "negative", "drop", "error"] | None = None,
    bipartite: bool = False,
    threshold: float = 0.0,
    sign_map: str | Mapping[Any, Any] | None = None,
    zeros: Literal["positive", "negative", "drop"] = "positive",
    bad_rows: Literal["error", "skip"] = "error",
    format: str | None = None,
    columns: str | Sequence[str | int] | None = None,
    header: bool | None = None,
    skip_lines: int | None = None,
    separator: str | None = None,
    comments: str | None = None,
    quote: Literal["double", "single", "none"] = "double",
    decimal: Literal["point", "comma"] | None = None,
    encoding: str | None = None,
    text_ids: bool = False,
    relation: str | int | None = None,
    time: str | int | None = None,
    time_format: str | None = None,
    reader: Literal["auto", "arrow", "cudf"] = "auto",
    quiet: bool = False,
    log_format: Literal["text", "json"] = "text",
) -> Result:
    """Signed degrees, the PN index, the eigenvector, and fairness and goodness: `nodes`.

    `graph` is a `SignedGraph` or anything that `read` takes. With `output`, the tables are written there too.
    """
    return analyse("centrality", graph, locals())


@with_options(*option_groups("predict").values())
def predict(
    graph: Any,
    *,
    output: PathLike | None = None,
    client: Any = None,
    pairs: PathLike | None = None,
    holdout: float | None = None,
    seed: int = 0,
    device: Literal["auto", "cpu", "gpu"] = "auto",
    overwrite: bool = False,
    verify: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    tls_ca_file: PathLike | None = None,
    tls_cert: PathLike | None = None,
    tls_key: PathLike | None = None,
    dashboard: bool = False,
    cluster_timeout: float = 30.0,
    checkpoint_every: float = 60.0,
    report: bool = False,
    export: Literal["csv", "graphml", "both"] | None = None,
    figures: Literal["svg", "png", "pdf"] | None = None,
    by: str | int | Sequence[str | int] | None = None,
    window: str | None = None,
    step: str | None = None,
    cumulative: bool = False,
    row_map: bool = False,
    attributes: PathLike | None = None,
    attributes_key: str | None = None,
    duplicates: Literal["first", "last", "latest", "sum", "negative", "drop", "error"] | None = None,
    bipartite: bool = False,
    threshold: float = 0.0,
    sign_map: str | Mapping[Any, Any] | None = None,
    zeros: Literal["positive", "negative", "drop"] = "positive",
    bad_rows: Literal["error", "skip"] = "error",
    format: str | None = None,
    columns: str | Sequence[str | int] | None = None,
    header: bool | None = None,
    skip_lines: int | None = None,
    separator: str | None = None,
    comments: str | None = None,
    quote: Literal["double", "single", "none"] = "double",
    decimal: Literal["point", "comma"] | None = None,
    encoding: str | None = None,
    text_ids: bool = False,
    relation: str | int | None = None,
    time: str | int | None = None,
    time_format: str | None = None,
    reader: Literal["auto", "arrow", "cudf"] = "auto",
    quiet: bool = False,
    log_format: Literal["text", "json"] = "text",
) -> Result:
    """The probability that each of `pairs`, or each hidden tie, is positive: `predictions`.

    `graph` is a `SignedGraph` or anything that `read` takes. With `output`, the tables are written there too.
    """
    return analyse("predict", graph, locals())


@with_options(*option_groups("poles").values())
def poles(
    graph: Any,
    *,
    output: PathLike | None = None,
    client: Any = None,
    min_share: float = 0.1,
    time_limit: float = 60.0,
    seed: int = 0,
    device: Literal["auto", "cpu", "gpu"] = "auto",
    overwrite: bool = False,
    verify: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    tls_ca_file: PathLike | None = None,
    tls_cert: PathLike | None = None,
    tls_key: PathLike | None = None,
    dashboard: bool = False,
    cluster_timeout: float = 30.0,
    checkpoint_every: float = 60.0,
    report: bool = False,
    export: Literal["csv", "graphml", "both"] | None = None,
    figures: Literal["svg", "png", "pdf"] | None = None,
    by: str | int | Sequence[str | int] | None = None,
    window: str | None = None,
    step: str | None = None,
    cumulative: bool = False,
    row_map: bool = False,
    attributes: PathLike | None = None,
    attributes_key: str | None = None,
    duplicates: Literal["first", "last", "latest", "sum", "negative", "drop", "error"] | None = None,
    bipartite: bool = False,
    threshold: float = 0.0,
    sign_map: str | Mapping[Any, Any] | None = None,
    zeros: Literal["positive", "negative", "drop"] = "positive",
    bad_rows: Literal["error", "skip"] = "error",
    format: str | None = None,
    columns: str | Sequence[str | int] | None = None,
    header: bool | None = None,
    skip_lines: int | None = None,
    separator: str | None = None,
    comments: str | None = None,
    quote: Literal["double", "single", "none"] = "double",
    decimal: Literal["point", "comma"] | None = None,
    encoding: str | None = None,
    text_ids: bool = False,
    relation: str | int | None = None,
    time: str | int | None = None,
    time_format: str | None = None,
    reader: Literal["auto", "arrow", "cudf"] = "auto",
    quiet: bool = False,
    log_format: Literal["text", "json"] = "text",
) -> Result:
    """The two opposed groups at the heart of a conflict: `nodes`.

    `graph` is a `SignedGraph` or anything that `read` takes. With `output`, the tables are written there too.
    """
    return analyse("poles", graph, locals())


@with_options(*option_groups("balanced-subgraph").values())
def balanced_subgraph(
    graph: Any,
    *,
    output: PathLike | None = None,
    client: Any = None,
    time_limit: float = 60.0,
    seed: int = 0,
    device: Literal["auto", "cpu", "gpu"] = "auto",
    overwrite: bool = False,
    verify: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    tls_ca_file: PathLike | None = None,
    tls_cert: PathLike | None = None,
    tls_key: PathLike | None = None,
    dashboard: bool = False,
    cluster_timeout: float = 30.0,
    checkpoint_every: float = 60.0,
    report: bool = False,
    export: Literal["csv", "graphml", "both"] | None = None,
    figures: Literal["svg", "png", "pdf"] | None = None,
    by: str | int | Sequence[str | int] | None = None,
    window: str | None = None,
    step: str | None = None,
    cumulative: bool = False,
    row_map: bool = False,
    attributes: PathLike | None = None,
    attributes_key: str | None = None,
    duplicates: Literal["first", "last", "latest", "sum", "negative", "drop", "error"] | None = None,
    bipartite: bool = False,
    threshold: float = 0.0,
    sign_map: str | Mapping[Any, Any] | None = None,
    zeros: Literal["positive", "negative", "drop"] = "positive",
    bad_rows: Literal["error", "skip"] = "error",
    format: str | None = None,
    columns: str | Sequence[str | int] | None = None,
    header: bool | None = None,
    skip_lines: int | None = None,
    separator: str | None = None,
    comments: str | None = None,
    quote: Literal["double", "single", "none"] = "double",
    decimal: Literal["point", "comma"] | None = None,
    encoding: str | None = None,
    text_ids: bool = False,
    relation: str | int | None = None,
    time: str | int | None = None,
    time_format: str | None = None,
    reader: Literal["auto", "arrow", "cudf"] = "auto",
    quiet: bool = False,
    log_format: Literal["text", "json"] = "text",
) -> Result:
    """A largest connected set of vertices whose subgraph is balanced: `nodes`.

    `graph` is a `SignedGraph` or anything that `read` takes. With `output`, the tables are written there too.
    """
    return analyse("balanced-subgraph", graph, locals())


@with_options(*option_groups("canonical").values())
def canonical(
    graph: Any,
    *,
    output: PathLike | None = None,
    client: Any = None,
    switching: bool = False,
    signs: bool = True,
    weights: bool = False,
    directed: bool = False,
    labels: Sequence[PathLike] = (),
    time_limit: float | None = None,
    device: Literal["auto", "cpu", "gpu"] = "auto",
    overwrite: bool = False,
    verify: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    tls_ca_file: PathLike | None = None,
    tls_cert: PathLike | None = None,
    tls_key: PathLike | None = None,
    dashboard: bool = False,
    cluster_timeout: float = 30.0,
    checkpoint_every: float = 60.0,
    report: bool = False,
    export: Literal["csv", "graphml", "both"] | None = None,
    figures: Literal["svg", "png", "pdf"] | None = None,
    by: str | int | Sequence[str | int] | None = None,
    window: str | None = None,
    step: str | None = None,
    cumulative: bool = False,
    row_map: bool = False,
    attributes: PathLike | None = None,
    attributes_key: str | None = None,
    duplicates: Literal["first", "last", "latest", "sum", "negative", "drop", "error"] | None = None,
    bipartite: bool = False,
    threshold: float = 0.0,
    sign_map: str | Mapping[Any, Any] | None = None,
    zeros: Literal["positive", "negative", "drop"] = "positive",
    bad_rows: Literal["error", "skip"] = "error",
    format: str | None = None,
    columns: str | Sequence[str | int] | None = None,
    header: bool | None = None,
    skip_lines: int | None = None,
    separator: str | None = None,
    comments: str | None = None,
    quote: Literal["double", "single", "none"] = "double",
    decimal: Literal["point", "comma"] | None = None,
    encoding: str | None = None,
    text_ids: bool = False,
    relation: str | int | None = None,
    time: str | int | None = None,
    time_format: str | None = None,
    reader: Literal["auto", "arrow", "cudf"] = "auto",
    quiet: bool = False,
    log_format: Literal["text", "json"] = "text",
) -> Result:
    """A canonical order, its hash, and the symmetries: `nodes` and `generators`.

    `graph` is a `SignedGraph` or anything that `read` takes. With `output`, the tables are written there too.
    """
    return analyse("canonical", graph, locals())


@with_options(*option_groups("isomorphic").values())
def isomorphic(
    a: Any,
    b: Any,
    *,
    output: PathLike | None = None,
    switching: bool = False,
    signs: bool = True,
    weights: bool = False,
    directed: bool = False,
    labels: Sequence[PathLike] = (),
    time_limit: float | None = None,
    device: Literal["auto", "cpu", "gpu"] = "auto",
    overwrite: bool = False,
    verify: bool = False,
    report: bool = False,
    export: Literal["csv", "graphml", "both"] | None = None,
    figures: Literal["svg", "png", "pdf"] | None = None,
    duplicates: Literal["first", "last", "latest", "sum", "negative", "drop", "error"] | None = None,
    bipartite: bool = False,
    threshold: float = 0.0,
    sign_map: str | Mapping[Any, Any] | None = None,
    zeros: Literal["positive", "negative", "drop"] = "positive",
    bad_rows: Literal["error", "skip"] = "error",
    format: str | None = None,
    columns: str | Sequence[str | int] | None = None,
    header: bool | None = None,
    skip_lines: int | None = None,
    separator: str | None = None,
    comments: str | None = None,
    quote: Literal["double", "single", "none"] = "double",
    decimal: Literal["point", "comma"] | None = None,
    encoding: str | None = None,
    text_ids: bool = False,
    relation: str | int | None = None,
    time: str | int | None = None,
    time_format: str | None = None,
    reader: Literal["auto", "arrow", "cudf"] = "auto",
    quiet: bool = False,
    log_format: Literal["text", "json"] = "text",
) -> Verdict:
    """Whether two graphs are the same up to relabelling: `answer`, `reason`, and for a yes, `mapping`.

    Each is a `SignedGraph` or anything that `read` takes. With `output`, the tables are written there too.
    """
    return compare("isomorphic", [a, b], locals(), Verdict)


@with_options(*option_groups("classes").values())
def classes(
    graphs: Iterable[Any] | PathLike,
    *,
    output: PathLike | None = None,
    switching: bool = False,
    signs: bool = True,
    weights: bool = False,
    directed: bool = False,
    labels: Sequence[PathLike] = (),
    time_limit: float | None = None,
    hash: bool = False,
    device: Literal["auto", "cpu", "gpu"] = "auto",
    overwrite: bool = False,
    verify: bool = False,
    report: bool = False,
    export: Literal["csv", "graphml", "both"] | None = None,
    figures: Literal["svg", "png", "pdf"] | None = None,
    duplicates: Literal["first", "last", "latest", "sum", "negative", "drop", "error"] | None = None,
    bipartite: bool = False,
    threshold: float = 0.0,
    sign_map: str | Mapping[Any, Any] | None = None,
    zeros: Literal["positive", "negative", "drop"] = "positive",
    bad_rows: Literal["error", "skip"] = "error",
    format: str | None = None,
    columns: str | Sequence[str | int] | None = None,
    header: bool | None = None,
    skip_lines: int | None = None,
    separator: str | None = None,
    comments: str | None = None,
    quote: Literal["double", "single", "none"] = "double",
    decimal: Literal["point", "comma"] | None = None,
    encoding: str | None = None,
    text_ids: bool = False,
    relation: str | int | None = None,
    time: str | int | None = None,
    time_format: str | None = None,
    reader: Literal["auto", "arrow", "cudf"] = "auto",
    quiet: bool = False,
    log_format: Literal["text", "json"] = "text",
) -> Classes:
    """Sort graphs, or files of many graphs, into isomorphism classes: `classes`.

    Each is a `SignedGraph` or anything that `read` takes. With `output`, the tables are written there too.
    """
    sources = [graphs] if isinstance(graphs, str | os.PathLike | SignedGraph) else list(graphs)
    return compare("classes", sources, locals(), Classes)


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
def generate(
    *,
    nodes: int = 1000,
    edges: int | None = None,
    factions: int = 2,
    noise: float = 0.05,
    between: float | None = None,
    imbalance: float = 2.0,
    skew: float = 0.6,
    seed: int = 0,
) -> "Generated":
    """A seeded signed graph with planted factions: `edges`, and the `truth`."""
    options = GenerateOptions.parse(locals())
    from .jobs import synthetic

    return synthetic.generate(options)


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


def _as_text(value: Any) -> str:
    if isinstance(value, Mapping | list | tuple):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, os.PathLike):
        return str(user_path(value).absolute())  # so that a leading bracket starts no list
    return "null" if value is None else str(value)
