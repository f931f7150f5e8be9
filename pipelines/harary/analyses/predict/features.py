"""The features of pairs, from those arcs that are known.

None depends on the pair's own arc. If that is known, none depends on its reverse either, which may be the
same tie listed again.
"""

import numpy as np

from harary_kernels.graph.csr import build_csr
from harary_kernels.prediction import count_paths
from harary_kernels.runtime.device import Array, device_of, to_host
from harary_kernels.runtime.histograms import count_each

from ...algorithms.arcs import Arcs, arcs_of, ties_of
from ...core.graph import SignedGraph
from .spec import FEATURES


def known_arcs(graph: SignedGraph) -> Arcs:
    """The graph's ties with their rows' directions. Those of a projection go both ways."""
    return ties_of(graph) if graph.options.project else arcs_of(graph)


class Features:
    """The vertex `vertices` stands for any that the graph lacks."""

    def __init__(self, vertices: int, arcs: Arcs) -> None:
        self._vertices, self.arcs, self._device = vertices + 1, arcs, device_of(arcs.source)
        xp, self._csr = self._device.xp, build_csr(vertices + 1, arcs.low, arcs.high)
        self._bits = xp.where(arcs.source < arcs.target, 1, 4).astype(np.int32) << (arcs.sign < 0).astype(
            np.int32
        )
        keys = arcs.source.astype(np.int64) << 32 | arcs.target
        self._order = xp.argsort(keys)
        self._keys = keys[self._order]

    def of(self, source: np.ndarray, target: np.ndarray, known: np.ndarray) -> np.ndarray:
        """On the host, an int32 row for each pair, in the order of `spec.FEATURES`.

        `known` flags the arcs. Each column is contiguous, as the model and the table need it.
        """
        if not (len(source) and len(self._keys)):
            return np.zeros((len(source), len(FEATURES)), np.int32)
        device, arcs, xp = self._device, self.arcs, self._device.xp
        source, target, sign = (
            device.put(source, np.int32),
            device.put(target, np.int32),
            arcs.sign * device.put(known),
        )
        degrees = xp.stack(
            [
                count_each(end[sign == each], self._vertices)
                for end in (arcs.source, arcs.target)
                for each in (1, -1)
            ],
            axis=1,
        )
        at_source, at_target, own = degrees[source], degrees[target], self._sign_of(source, target, sign)
        for column, each in enumerate((1, -1)):
            at_source[:, column] -= (own == each).astype(np.int64)
            at_target[:, 2 + column] -= (own == each).astype(np.int64)
        ties = xp.zeros(len(arcs.low), np.int32)
        xp.add.at(ties, arcs.dyad, self._bits * (sign != 0))
        paths = count_paths(self._csr, ties.astype(np.uint8), source, target)
        reverse = self._sign_of(target, source, sign)
        columns = xp.empty((len(FEATURES), len(source)), np.int32)
        columns[:4], columns[4:8], columns[8], columns[9:] = at_source.T, at_target.T, reverse, paths.T
        with_reverse(columns.T, reverse * (own == 0))
        return to_host(columns).T

    def of_later(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        """The features of ties that come after all arcs, and last each pair's own earlier sign."""
        known = np.ones(len(self.arcs.source), bool)
        return np.c_[self.of(source, target, known), self.signs_of(source, target, known)]

    def signs_of(self, source: np.ndarray, target: np.ndarray, known: np.ndarray) -> np.ndarray:
        """On the host, the sign of each pair's own arc if that is `known`, or else 0."""
        if not len(self._keys):
            return np.zeros(len(source), np.int8)
        put = self._device.put
        sign = self.arcs.sign * put(known)
        return to_host(self._sign_of(put(source, np.int32), put(target, np.int32), sign))

    def _sign_of(self, source: Array, target: Array, sign: Array) -> Array:
        xp, keys = self._device.xp, source.astype(np.int64) << 32 | target
        order, place = xp.argsort(keys), xp.empty(len(keys), np.int64)  # searches in order stay in the cache
        place[order] = xp.minimum(xp.searchsorted(self._keys, keys[order]), len(self._keys) - 1)
        return sign[self._order[place]] * (self._keys[place] == keys)


def with_reverse(features: Array, sign: Array) -> Array:
    """Change `features` to what they are if each pair's reverse arc has this sign, or is unknown for 0."""
    column = dict(zip(FEATURES, features.T, strict=True))
    for name, each in (("positive", 1), ("negative", -1)):
        change = (sign == each).astype(np.int32) - (column["reverse_sign"] == each)
        column[f"source_{name}_in"] += change
        column[f"target_{name}_out"] += change
    column["reverse_sign"][:] = sign
    return features
