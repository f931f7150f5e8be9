"""`Log`: an input's numbered rows with their times and keys, before they are split and cleaned."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ..core.graph import Origin
from ..core.options.reading import ReadOptions
from .edge_list import Place


class Key(NamedTuple):
    name: str
    values: pa.Array  # distinct, in order
    codes: np.ndarray  # for each row or partition, the position of its value


@dataclass(frozen=True, eq=False)
class Log:
    """All on the host. `ids` and `part` are as in a `SignedGraph`."""

    ids: pa.Array
    part: np.ndarray | None
    source: np.ndarray
    target: np.ndarray
    value: np.ndarray  # after the sign map, and before the threshold
    time: np.ndarray | None  # microseconds since 1970
    keys: list[Key]
    origin: Origin
    options: ReadOptions
    locate: Callable[[int], Place] | None

    def __len__(self) -> int:
        return len(self.source)

    def place_of(self, row: int) -> Place:
        return self.locate(row) if self.locate else Place(self.origin.name, row + 1, "row")
