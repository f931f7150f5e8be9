"""Checks a projection against SciPy's sparse products, a band of rows at a time."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse, special

from harary_kernels.projection.sdsm import fit_model
from harary_kernels.runtime.device import to_host

from ...core.graph import SignedGraph
from ...core.options.reading import ReadOptions
from ...graphs.projection import members_of
from .checks import expect

PAIRS_IN_BAND = 2**23
SLACK = 1e-6  # relative, of a p-value. A pair that is this near to significance may go either way


def check_projection(graph: SignedGraph) -> dict[str, Any]:
    if graph.projection is None:
        return {}
    common, p_value, thresholds, two_mode, vertex_starts = graph.projection
    source, target, weight, sign, common = map(to_host, (*graph.edges[:4], common))
    expect("the signs of the projection", sign, np.sign(weight))
    expect("the order of the projection", np.diff(source.astype(np.int64) << 32 | target) > 0)
    ends, options, is_member = two_mode.edges[:2], graph.options, members_of(two_mode)
    matrix = sparse.csr_array((two_mode.edges.sign.astype(np.int32), ends), (two_mode.node_count,) * 2)
    matrix, first = matrix + matrix.T, 0
    for own, threshold in zip(map(slice, vertex_starts[:-1], vertex_starts[1:]), thresholds, strict=True):
        votes = matrix[own, own][is_member[own]][:, ~is_member[own]]
        size, total, pairs = votes.shape[0], 0.0, 0
        model = _NullModel(votes) if options.backbone else None
        for band, u, v, shared, net in _pairs(votes, options):
            ties = slice(*np.searchsorted(source, [first + band.start, first + band.stop]))
            reported = (source[ties] - first).astype(np.int64) * size + target[ties] - first
            is_tie = np.isin(u * size + v, reported)
            expect("the pairs of the projection", reported, (u * size + v)[is_tie])
            expect("the common neighbours", common[ties], shared[is_tie])
            if model and p_value is not None:
                found, chance = model.test(u, v, (shared + net) // 2)
                expect(
                    "the p-values", abs(p_value[ties] - chance[is_tie]) <= SLACK * (chance[is_tie] + SLACK)
                )
                is_clear = abs(chance / options.significance - 1) > SLACK
                expect("the ties of the backbone", is_tie[is_clear], chance[is_clear] < options.significance)
            else:
                found, total, pairs = net / shared - threshold, total + (net / shared).sum(), pairs + len(net)
                expect(
                    "the ties of the projection",
                    is_tie,
                    abs(found) >= max(options.min_abs, 2**-50),
                )
            expect("the weights of the projection", weight[ties], found[is_tie])
        wanted = (
            total / max(pairs, 1) if options.agreement_threshold == "mean" else options.agreement_threshold
        )
        expect("the agreement threshold", abs(threshold - wanted) <= 1e-12)
        first += size
    return {"projection": "every pair counted again by SciPy's sparse product"}


def _pairs(votes: Any, options: ReadOptions) -> Iterator[tuple[range, Any, Any, Any, Any]]:
    """Each band, its pairs with enough in common, their common neighbours and their net agreement."""
    size = votes.shape[0]
    met = abs(votes) @ abs(votes).sum(axis=0) if options.min_common else np.full(size, size)
    bands = np.cumsum(np.minimum(met, size)) // PAIRS_IN_BAND
    for start, stop in pairwise([0, *(np.flatnonzero(np.diff(bands)) + 1).tolist(), size]):
        own, later = votes[start:stop], votes[start:].T
        both = (abs(own) @ abs(later) + 1j * (own @ later)).tocsr().sorted_indices().tocoo()
        if options.min_common:
            u, v, counts = both.row, both.col, both.data
        else:
            (u, v), counts = np.indices(both.shape).reshape(2, -1), both.toarray().ravel()
        kept = (u < v) & (counts.real >= options.min_common)
        u, v, shared, net = (each[kept].astype(np.int64) for each in (u, v, counts.real, counts.imag))
        yield range(start, stop), start + u, start + v, shared, net


class _NullModel:
    """The fitted chances, which must give the degrees, and the moments that matrix products make of them."""

    def __init__(self, votes: Any) -> None:
        rows = abs(votes).sum(axis=1)
        heights = np.concatenate([(votes > 0).sum(axis=0), (votes < 0).sum(axis=0)])
        self.kind, chances, columns = fit_model(rows, heights)
        expect("the model's sums of rows", (columns @ chances)[self.kind], rows, 1e-6)
        expect("the model's sums of columns", chances @ np.bincount(self.kind), np.unique(heights), 1e-6)
        one, two, three = ((columns * chances.T**power) @ chances**power for power in (1, 2, 3))
        self.moments = np.stack([one, np.maximum(one - two, 0), one - 3 * two + 2 * three])

    def test(self, u: np.ndarray, v: np.ndarray, agreements: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The sign of each pair's smaller tail, and twice that tail."""
        mean, variance, third = self.moments[:, self.kind[u], self.kind[v]]
        with np.errstate(all="ignore"):
            x = (agreements + np.array([[0.5], [-0.5]]) - mean) / np.sqrt(variance)
            skew = third / (6 * variance**1.5) * (1 - x * x) * np.exp(-x * x / 2) / np.sqrt(2 * np.pi)
        lower, upper = special.ndtr(x[0]) + skew[0], special.ndtr(-x[1]) - skew[1]
        return np.where(upper < lower, 1, -1), np.where(variance > 0, 2 * np.minimum(lower, upper).clip(0), 1)
