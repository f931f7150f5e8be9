"""`Batch`: the rows of some partitions, numbered so that they can be cleaned as one graph."""

from dataclasses import dataclass, replace

import numpy as np

from harary_kernels.runtime.device import Device, device_of

from ..core.arrays import arrow, numbers_of
from ..core.graph import Origin
from ..core.many import ManyGraphs
from ..core.options.reading import ReadOptions
from .building import build_many
from .logs import Log
from .numbering import rank_integers, split_like
from .regrouping import Partitions


@dataclass(frozen=True, eq=False)
class Batch:
    """Some partitions side by side, each with vertices of its own."""

    log: Log
    row_starts: np.ndarray
    vertex_starts: np.ndarray
    positions: np.ndarray | None  # of its rows among all that were read, if a row map needs them

    @classmethod
    def of(cls, partitions: Partitions, chosen: np.ndarray, options: ReadOptions, row_map: bool) -> "Batch":
        """The batch of the `chosen` partitions, to be cleaned by `options`."""
        log, (rows, starts) = partitions.log, partitions.rows_of(chosen)
        offsets = np.arange(len(chosen) + 1) * len(log.ids)
        *ends, value = log.columns_of(rows)
        offset = device_of(value).put(np.repeat(offsets[:-1], np.diff(starts)))
        found, ranks = rank_integers([end + offset for end in ends])
        vertices, (source, target) = numbers_of(found) % len(log.ids), split_like(ends, ranks)
        own = replace(
            log,
            ids=log.ids.take(arrow(vertices)),
            part=None if log.part is None else log.part[vertices],
            source=source,
            target=target,
            value=value,
            time=None if log.time is None else log.time[rows],
            keys=[],
            origin=Origin(log.origin.name, detected=log.origin.detected),
            options=options,
            locate=log.locate.take(rows) if log.locate and options.duplicates == "error" else None,
        )
        positions = partitions.positions_of(rows) if row_map else None
        return cls(own, starts, np.searchsorted(numbers_of(found), offsets), positions)

    def to(self, device: Device) -> "Batch":
        return replace(self, log=self.log.to(device))

    def cleaned(self, device: Device) -> ManyGraphs:
        return build_many(self.log.to(device), self.vertex_starts, self.row_starts, self.positions)
