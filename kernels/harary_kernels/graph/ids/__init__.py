"""Numbers integer ids that lie close together, with a slot of a table for each possible one."""

from collections.abc import Sequence

import numpy as np

from ...runtime.device import Array, device_of


def rank_by_table(pieces: Sequence[Array], lowest: int, span: int, ranks: Sequence[Array]) -> np.ndarray:
    """The distinct ids in order, on the host. Fills the int32 `ranks` with each piece's positions among them.

    The pieces are all int64 or all uint64, and hold only the `span` integers from `lowest` on.
    """
    return device_of(pieces[0]).twin(__name__).rank_by_table(pieces, lowest, span, ranks)
