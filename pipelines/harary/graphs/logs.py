"""`Log`: an input's numbered rows with their times and keys, before they are split and cleaned."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.arrays import gather
from harary_kernels.runtime.device import Array, Device, device_of

from ..core.graph import Origin
from ..core.options.reading import ReadOptions
from ..io.edge_list import Place, Places


class Key(NamedTuple):
    name: str
    values: pa.Array  # distinct, in order
    codes: np.ndarray  # for each row or partition, the position of its value


@dataclass(frozen=True, eq=False)
class Log:
    """The ends and values of the rows share a device. `ids` and `part` are as in a `SignedGraph`."""

    ids: pa.Array
    part: np.ndarray | None
    source: Array
    target: Array
    value: Array  # after the sign map, and before the threshold
    time: np.ndarray | None  # microseconds since 1970
    keys: list[Key]
    origin: Origin
    options: ReadOptions
    locate: Places | None
    declares_vertices: bool = False  # the input lists vertices beside its rows

    def __len__(self) -> int:
        return len(self.source)

    def to(self, device: Device) -> "Log":
        return replace(
            self, **{name: device.put(getattr(self, name)) for name in ("source", "target", "value")}
        )

    def columns_of(self, rows: np.ndarray) -> list[Array]:
        """The source, target and value of some `rows`, on the log's device."""
        chosen = device_of(self.source).put(rows, np.int32)
        return [gather(each, chosen) for each in (self.source, self.target, self.value)]

    def place_of(self, row: int) -> Place:
        return self.locate(row) if self.locate else Place(self.origin.name, row + 1, "row")
