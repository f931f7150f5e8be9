"""What `isomorphic` and `classes` return."""

from dataclasses import dataclass, field
from typing import Any, Literal

import pyarrow as pa

from harary_kernels.runtime.device import Device

from .errors import HararyError

Answer = Literal["yes", "no", "undecided"]
Reason = Literal["mapping checked", "degrees differ", "refinement differs", "search exhausted", "time limit"]

EXIT_CODES: dict[Answer, int] = {"yes": 0, "no": 1, "undecided": 3}


class UndecidedError(HararyError):
    """Raised when a result is tested for truth, but time ran out before there was an answer."""

    exit_code = EXIT_CODES["undecided"]


@dataclass(eq=False, repr=False)
class Comparison:
    """The result of comparing several graphs. Its tables are attributes too."""

    headline: str  # the answer in a sentence or two
    summary: dict[str, Any]  # the analysis's section of summary.json
    tables: dict[str, pa.Table]  # by file name, less ".parquet"
    timings: dict[str, float]  # seconds
    device: Device
    exit_code: int
    config: dict[str, Any] = field(default_factory=dict)  # the job that gave it, as summary.json has it
    _saved: Any = None  # all that its folder would hold, for a report

    def __bool__(self) -> bool:
        if self.exit_code == EXIT_CODES["undecided"]:
            raise UndecidedError(self.headline)
        return self.exit_code == EXIT_CODES["yes"]

    def __repr__(self) -> str:
        return "\nTables: ".join(filter(None, [self.headline, ", ".join(self.tables)]))


class Verdict(Comparison):
    """Whether two graphs are isomorphic. It is true for "yes", false for "no", and raises if undecided."""

    @property
    def answer(self) -> Answer:
        """One of "yes", "no" and "undecided"."""
        return self.summary["answer"]

    @property
    def reason(self) -> Reason:
        """What decided the answer."""
        return self.summary["reason"]

    @property
    def mapping(self) -> pa.Table | None:
        """Each vertex `a` of the first graph with its image `b` in the second, if the answer is "yes"."""
        return self.tables.get("mapping")


class Classes(Comparison):
    """Graphs sorted into isomorphism classes."""

    @property
    def classes(self) -> pa.Table:
        """A row for each graph, with its class."""
        return self.tables["classes"]
