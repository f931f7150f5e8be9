"""`harary.diff`, and the `Diff` that it returns."""

from typing import Any, Literal, TypedDict, Unpack

import pyarrow as pa

from harary_kernels.runtime.device import CPU

from ..core.comparison import Comparison
from ..core.errors import UsageError
from ..core.log import messages_as_asked
from ..core.options.diffing import DiffOptions
from ..core.options.running import MessageOptions
from ..core.paths import is_location, location
from ..jobs.diffing import DIFF, run_diff
from ..jobs.diffing.kinds import load_one
from ..storage.saved import SavedResult
from .keywords import PathLike
from .result import Result
from .signatures import with_options


class DiffKeywords(TypedDict, total=False):
    status_change: float
    overwrite: bool
    parts: bool
    report: bool
    export: Literal["csv"] | None
    quiet: bool
    log_format: Literal["text", "json"]


class Diff(Comparison):
    """What changed between two results. With partitions, `tables` also has `changed_partitions`."""

    @property
    def changed_edges(self) -> pa.Table:
        """The ties that were added, removed or flipped."""
        return self.tables["changed_edges"]

    @property
    def changed_nodes(self) -> pa.Table:
        """The vertices that were added or removed, or changed group or status."""
        return self.tables["changed_nodes"]


@with_options(DiffOptions, MessageOptions)
def diff(
    old: PathLike | Result | SavedResult,
    new: PathLike | Result | SavedResult,
    output: PathLike | None = None,
    **keywords: Unpack[DiffKeywords],
) -> Diff:
    """The ties that were added, removed and flipped, and who changed group or status.

    `old` and `new` are output folders, or results of one graph or of its partitions.
    """
    folder, options = None if output is None else location(output), DiffOptions.parse_own(keywords)
    with messages_as_asked(MessageOptions.parse_own(keywords)):
        saved = run_diff(_opened(old), _opened(new), folder, options)
    whole, tables = saved.summary, {name: saved.table(name) for name in saved.table_names}
    return Diff(saved.headline, whole[DIFF], tables, whole["timings"], CPU, 0, whole["config"], saved)


def _opened(given: Any) -> SavedResult:
    if isinstance(given, Result | Comparison):
        return given._saved
    if not (isinstance(given, SavedResult) or is_location(given)):
        raise UsageError(f"diff compares output folders or results, not {type(given).__name__}")
    return given if isinstance(given, SavedResult) else load_one(given)
