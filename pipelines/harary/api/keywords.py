"""The types of the calls' keywords, for editors and type checkers.

Defaults, descriptions and checks are in the option classes, and a test keeps the two equal. A keyword may
take more than its option holds, such as a list for text with commas; the option class converts it.
"""

import os
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, Literal, TypedDict

from ..core.options.multicut import Effort
from ..core.options.output import FigureFormat

PathLike = str | os.PathLike[str]


class DeviceKeywords(TypedDict, total=False):
    device: Literal["auto", "cpu", "gpu"]


class ReadKeywords(DeviceKeywords, total=False):
    """The keywords of `read`."""

    duplicates: Literal["mean", "sum", "first", "last", "latest", "negative", "drop", "error"] | None
    bipartite: bool | None
    threshold: float | None
    sign_map: str | Mapping[Any, Any] | None
    zeros: Literal["positive", "negative", "drop"]
    min_abs: float
    project: Literal["source", "target"] | None
    min_common: int
    agreement_threshold: float | Literal["mean"]
    backbone: Literal["sdsm"] | None
    significance: float
    bad_rows: Literal["error", "skip"]
    format: str | None
    columns: str | Sequence[str | int] | None
    header: bool | None
    skip_lines: int | None
    separator: str | None
    comments: str | None
    quote: Literal["double", "single", "none"]
    decimal: Literal["point", "comma"] | None
    encoding: str | None
    text_ids: bool
    relation: str | int | None
    time: str | int | None
    time_format: str | None
    reader: Literal["auto", "arrow", "cudf"]


class JobKeywords(ReadKeywords, total=False):
    """The keywords that every analysis takes."""

    output: PathLike | None
    overwrite: bool
    verify: bool
    parts: bool
    report: bool
    export: Literal["csv", "graphml", "both"] | None
    figures: FigureFormat | None
    quiet: bool
    log_format: Literal["text", "json"]


class GraphKeywords(JobKeywords, total=False):
    """The keywords that every analysis of one graph takes."""

    client: Any
    workers: int | None
    scheduler: str | None
    tls_ca_file: PathLike | None
    tls_cert: PathLike | None
    tls_key: PathLike | None
    dashboard: bool
    cluster_timeout: float
    checkpoint_every: float
    by: str | int | Sequence[str | int] | None
    window: str | None
    step: str | None
    cumulative: bool
    row_map: bool
    attributes: PathLike | None
    attributes_key: str | None


class SeedKeywords(TypedDict, total=False):
    seed: int


class ComponentKeywords(TypedDict, total=False):
    components: Literal["largest", "all"]


class NullKeywords(TypedDict, total=False):
    null: int
    null_model: Literal["shuffle", "degree"]


class StructureKeywords(TypedDict, total=False):
    """The keywords that say what an isomorphism must preserve, and how long to search for one."""

    switching: bool
    signs: bool
    weights: bool
    directed: bool
    labels: Sequence[PathLike]
    time_limit: float | None


class BalanceKeywords(GraphKeywords, SeedKeywords, ComponentKeywords, total=False):
    sampler: Literal["bfs", "random-bfs", "mst", "uniform", "dfs", "exhaustive"]
    majority: Literal["largest-component", "larger-side"]
    precision: float | None


class FrustrationKeywords(GraphKeywords, SeedKeywords, ComponentKeywords, NullKeywords, total=False):
    time_limit: float
    weighted: bool
    directed: bool


class MatchKeywords(GraphKeywords, SeedKeywords, ComponentKeywords, total=False):
    rule: Literal["greedy", "rama"]
    mean_factor: float


class ClusterKeywords(GraphKeywords, SeedKeywords, ComponentKeywords, total=False):
    time_limit: float
    weighted: bool
    clusters: int | None
    alpha: float
    lower_bound: bool
    effort: Effort
    init: PathLike | None
    must_link: PathLike | None
    cannot_link: PathLike | None


class TrianglesKeywords(GraphKeywords, SeedKeywords, NullKeywords, total=False):
    directed: bool


class PredictKeywords(GraphKeywords, SeedKeywords, total=False):
    pairs: PathLike | None
    holdout: float | None
    holdout_after: str | float | date | None


class PolesKeywords(GraphKeywords, SeedKeywords, total=False):
    min_share: float
    time_limit: float


class BalancedSubgraphKeywords(GraphKeywords, SeedKeywords, total=False):
    time_limit: float


class CanonicalKeywords(GraphKeywords, StructureKeywords):
    pass


class IsomorphicKeywords(JobKeywords, StructureKeywords):
    pass


class ClassesKeywords(JobKeywords, StructureKeywords, total=False):
    hash: bool


class GenerateKeywords(SeedKeywords, total=False):
    nodes: int
    edges: int | None
    factions: int
    noise: float
    between: float | None
    imbalance: float
    skew: float
