"""`Stored`: the results in an output folder, in the form in which a job computes them."""

from functools import cached_property

import numpy as np
import pyarrow as pa

from ..core.analysis import Findings
from ..core.arrays import filled
from ..core.columns import from_arrow, row_count
from ..core.many import starts_of
from .format_1 import GRAPH
from .saved import SHARED, SavedResult
from .step_results import FIGURES, StepResult

INDEX = "fingerprints"  # the table by which a later job finds the results of each partition


class Stored:
    """A folder with partitions has an index of them. One without holds a single graph, or a comparison."""

    def __init__(self, saved: SavedResult, only: dict[str, str]) -> None:
        """`only` has the fingerprint of each step that stays, for a folder without partitions."""
        self.saved, self._only, self._held = saved, only, saved.summary.get("partitions")

    @cached_property
    def keys(self) -> pa.Table:
        """The keys of its partitions."""
        return self.saved.table(FIGURES, self.saved.summary["partitions"]["keys"])

    def fingerprints(self, step: str) -> list[str]:
        """A step's fingerprint for each graph, or none if the step is absent. A failed one's is empty."""
        if self._held is None:
            return [self._only[step]] if step in self._only else []
        if step in self._held["columns"]:
            return list(self._index[step].to_pylist())
        return self.fingerprints(GRAPH) if step in self._only else []  # attributes follow the vertices

    def result(self, step: str) -> StepResult:
        """All that the folder holds of one step. The long tables of partitions stay in their files."""
        summary, record = self.saved.summary, self.saved.summary["analyses"].get(step, {})
        names = (self._held or {}).get("columns", {}).get(step) or (
            {
                name: record.get("columns", {}).get(name)
                for name in SHARED
                if record.get("columns", {}).get(name)
            }
            | dict.fromkeys(record.get("tables", ()))
        )
        tables = {
            name: self.saved._deferred(name, columns)
            if self._held and name != FIGURES
            else from_arrow(self.saved.table(name, columns))
            for name, columns in names.items()
        }
        starts = {name: self._starts(name, row_count(columns)) for name, columns in tables.items() if columns}
        findings = Findings(record.get("headline", ""), summary[step], tables, {}, record.get("exit_code", 0))
        check = record.get("verified") or {}  # release 0.1 named no method, and checked only the components
        return StepResult(
            self.fingerprints(step), tables, starts, check if "method" in check else {}, findings
        )

    def _starts(self, table: str, rows: int) -> np.ndarray:
        if self._held is None:
            return np.array([0, rows])
        return np.arange(rows + 1) if table == FIGURES else starts_of(filled(self._index[f"{table}_rows"]))

    @cached_property
    def _index(self) -> pa.Table:
        return self.saved.table(INDEX)
