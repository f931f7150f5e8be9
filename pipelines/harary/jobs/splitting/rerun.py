"""Running a split job again: what its folder holds for each partition."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from ...core.arrays import filled
from ...core.cells import as_text
from ...core.columns import from_arrow
from ...core.many import starts_of
from ...core.messages import warn
from ...graphs.logs import Log
from ...storage.fingerprint import CHECKSUM, Identity
from ...storage.folder import OutputFolder
from ...storage.parts import Part, PartStore
from ...storage.saved import OVERVIEW, SavedResult
from ..job import Job, Partition
from ..rerun import Plan, Rerun
from .analysing import FIGURES, GRAPH
from .planning import Fingerprints

INDEX = "fingerprints"  # the table by which a later job finds the results of each partition


class SplitRerun(Rerun):
    """A change of the input is no obstacle here: it decides which partitions are computed."""

    def __init__(self, job: Job, partition: Partition, folder: OutputFolder) -> None:
        super().__init__(job, partition, folder)
        self.extras.discard("graphml")
        folder.claim([OVERVIEW, f"{INDEX}.parquet"])

    def is_complete(self) -> bool:
        held = self._summary.get("partitions")
        if not held or not self._partition.inputs[0].is_path or not self.plan(None).is_empty:
            return False
        is_open = held["failed"] or (held["gone"] and self._job.running.overwrite)
        is_same = self._summary["config"].get("sweep") == self._partition.config.get("sweep")
        return is_same and not is_open and self.file_checksums() == [self._summary["identity"][CHECKSUM]]

    def plan(self, checksums: Sequence[str] | None) -> Plan:
        return super().plan(None)

    def remove_checkpoints(self) -> None:
        PartStore(self._folder.path).remove()

    def _identity(self, checksums: Sequence[str] | None) -> Identity:
        sweep = {"sweep": ", ".join(self._job.sweep)} if self._job.sweep else {}
        return {**super()._identity(checksums), **self._job.split.settings(), **sweep}


class Stored:
    """The partitions in a folder. Their tables are read only if some of their rows are wanted."""

    def __init__(self, saved: SavedResult, rerun: Rerun) -> None:
        self._saved, self._rerun, self._held = saved, rerun, saved.summary["partitions"]
        self._keys, self._index = saved.table(FIGURES, self._held["keys"]), saved.table(INDEX)

    def parts(self, wanted: Fingerprints) -> list[Part]:
        return [
            self._part(step)
            for step, own in wanted.items()
            if not set(own).isdisjoint(self._fingerprints(step))
        ]

    def with_gone(self, keys: pa.Table, wanted: Fingerprints, log: Log, path: str | None) -> pa.Table:
        """Without `overwrite`: add the partitions that the job no longer has to `keys` and to `wanted`."""
        now, before = dict(zip(names_of(keys), wanted[GRAPH], strict=True)), self._fingerprints(GRAPH)
        old = [(index, name) for index, name in enumerate(names_of(self._keys)) if before[index]]
        changed = sum(now.get(name, before[index]) != before[index] for index, name in old)
        if changed and (path is None or path != self._saved.summary["config"]["input"].get("path")):
            self._rerun.need_overwrite(
                "results of another input", [f"{changed:,} partitions have other rows"]
            )
        if not (gone := [index for index, name in old if name not in now]):
            return keys
        causes = [f"they lack {step}" for step in wanted if step not in self._held["columns"]]
        if self._held["id_type"] != str(log.ids.type) or self._keys.schema.types != keys.schema.types:
            causes.append("their ids or keys have another type")
        if causes:
            self._rerun.need_overwrite(f"{len(gone):,} partitions that the job no longer has", causes)
        for step, own in wanted.items():
            own += map(self._fingerprints(step).__getitem__, gone)
        warn(f"Stored partitions that the job no longer has: {len(gone):,}. --overwrite removes them.")
        return pa.concat_tables([keys, self._keys.take(gone).rename_columns(keys.column_names)])

    def _fingerprints(self, step: str) -> list[str]:
        """Empty for a partition that failed."""
        return self._index[step].to_pylist() if step in self._held["columns"] else []

    def _part(self, step: str) -> Part:
        tables, starts = {}, {FIGURES: np.arange(len(self._keys) + 1)}
        for name, columns in self._held["columns"][step].items():
            tables[name] = from_arrow(self._saved.table(name, columns))
            if name != FIGURES:
                starts[name] = starts_of(filled(self._index[f"{name}_rows"]))
        check = self._saved.summary["analyses"].get(step, {}).get("verified") or {}
        return Part(self._fingerprints(step), tables, starts, check.get("method", ""))


def names_of(keys: pa.Table) -> list[tuple[str | None, ...]]:
    """What identifies each partition from one run to the next."""
    return list(zip(*(as_text(column.combine_chunks()).to_pylist() for column in keys.columns), strict=True))
