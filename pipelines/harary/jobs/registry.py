"""The analyses that a job can run. The command line, configs and Python calls are made from this table."""

import importlib
from dataclasses import dataclass
from types import ModuleType

from ..analyses.balance.spec import BalanceOptions
from ..analyses.cluster.spec import ClusteringOptions
from ..analyses.frustration.spec import FrustrationOptions
from ..analyses.isomorphism.options import ClassesOptions, IsomorphicOptions
from ..analyses.match.spec import MatchOptions
from ..cli.help import HELP
from ..core.options.base import Options
from ..core.options.output import AttributeOptions, OutputOptions
from ..core.options.reading import ReadOptions
from ..core.options.running import ClusterOptions, RunOptions


@dataclass(frozen=True)
class Analysis:
    name: str
    module_name: str  # in harary.analyses
    options: type[Options]
    compares: bool = False  # takes all inputs at once, rather than each by itself
    distributed: bool = False  # shares its work among a cluster's workers, and saves checkpoints

    @property
    def help(self) -> str:
        return HELP[self.name]

    @property
    def module(self) -> ModuleType:
        return importlib.import_module(f"harary.analyses.{self.module_name}")

    @property
    def groups(self) -> dict[str, type[Options]]:
        """The options of a job that runs only this analysis, by their heading in `--help`."""
        groups: dict[str, type[Options]] = {
            "Analysis": self.options,
            "Running": RunOptions,
            "Cluster": ClusterOptions,
            "Output": OutputOptions,
            "Attributes": AttributeOptions,
            "Reading": ReadOptions,
        }
        unused = {"Cluster": not self.distributed, "Attributes": self.compares}
        return {heading: group for heading, group in groups.items() if not unused.get(heading)}


ANALYSES = {
    analysis.name: analysis
    for analysis in [
        Analysis("balance", "balance.compute", BalanceOptions, distributed=True),
        Analysis("frustration", "frustration.compute", FrustrationOptions),
        Analysis("match", "match.compute", MatchOptions),
        Analysis("cluster", "cluster.compute", ClusteringOptions),
        Analysis("isomorphic", "isomorphism", IsomorphicOptions, compares=True),
        Analysis("classes", "isomorphism", ClassesOptions, compares=True),
    ]
}
