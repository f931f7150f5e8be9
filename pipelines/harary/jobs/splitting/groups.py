"""`Group`: the rows of some partitions, numbered so that they form one graph."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from harary_kernels.runtime.device import Device

from ...core.arrays import arrow, numbers_of
from ...core.graph import Origin, SignedGraph, positions_as_read
from ...core.many import ManyGraphs
from ...core.options.base import Options
from ...graphs.cleaning import clean, weigh_rows
from ...graphs.logs import Log
from ...graphs.numbering import rank_integers
from ..rerun import ROW_MAP
from ..sweeps import Combination
from .layout import Layout


@dataclass(frozen=True, eq=False)
class Group:
    """Some partitions side by side, each with vertices of its own. It can be sent to a worker."""

    log: Log
    rows: np.ndarray  # each one's index in the whole log
    positions: np.ndarray | None  # and among the rows as read, if a row map needs that
    row_starts: np.ndarray
    vertex_starts: np.ndarray
    analyses: Mapping[str, Options]
    fingerprints: dict[str, list[str]]  # by each step that is to be done

    @classmethod
    def of(
        cls,
        layout: Layout,
        partitions: np.ndarray,
        settings: Combination,
        fingerprints: dict[str, list[str]],
    ) -> "Group":
        log, (rows, starts) = layout.log, layout.rows_of(partitions)
        offsets = np.arange(len(partitions) + 1) * len(log.ids)
        offset = np.repeat(offsets[:-1], np.diff(starts))
        found, ranks = rank_integers([end[rows] + offset for end in (log.source, log.target)])
        vertices, (source, target) = numbers_of(found) % len(log.ids), np.split(ranks, 2)
        part, time = (
            None if each is None else each[at] for each, at in ((log.part, vertices), (log.time, rows))
        )
        origin = Origin(log.origin.name, detected=log.origin.detected)
        ids = log.ids.take(arrow(vertices))
        own = Log(ids, part, source, target, log.value[rows], time, [], origin, settings.reading, None)
        positions = positions_as_read(rows, log.origin.skipped) if ROW_MAP in fingerprints else None
        vertex_starts = np.searchsorted(numbers_of(found), offsets)
        return cls(own, rows, positions, starts, vertex_starts, settings.analyses, fingerprints)

    def __len__(self) -> int:
        return len(self.row_starts) - 1

    def halves(self) -> list["Group"]:
        return [self._between(0, len(self) // 2), self._between(len(self) // 2, len(self))]

    def _between(self, first: int, stop: int) -> "Group":
        rows, vertices = (
            slice(int(each[first]), int(each[stop])) for each in (self.row_starts, self.vertex_starts)
        )
        log = self.log
        own = replace(
            log,
            ids=log.ids[vertices],
            part=None if log.part is None else log.part[vertices],
            source=log.source[rows] - vertices.start,
            target=log.target[rows] - vertices.start,
            value=log.value[rows],
            time=None if log.time is None else log.time[rows],
        )
        return Group(
            own,
            self.rows[rows],
            None if self.positions is None else self.positions[rows],
            self.row_starts[first : stop + 1] - rows.start,
            self.vertex_starts[first : stop + 1] - vertices.start,
            self.analyses,
            {step: each[first:stop] for step, each in self.fingerprints.items()},
        )

    def cleaned(self, device: Device) -> ManyGraphs:
        log = self.log
        rows = weigh_rows(device.put(log.source), device.put(log.target), device.put(log.value), log.options)
        edges = clean(len(log.ids), rows, log.options, log.time)[0]
        union = SignedGraph(log.ids, log.part, rows, edges, log.origin, log.options, log.time)
        return ManyGraphs(union, self.vertex_starts, self.row_starts)
