"""Predicts signs from signed degrees and triads (Leskovec, Huttenlocher and Kleinberg, WWW 2010).

Ties are hidden, and dealt into folds, pair by pair: where a pair is listed both ways, one row would give the
other away. A tie that the model learns from gets its features from the other folds. Leaving out just its pair
would not do: the model could then tell its sign from what a known vertex's counts lack.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from harary_kernels.runtime.device import to_host

from ...algorithms.arcs import Arcs, arcs_of
from ...algorithms.pairs import Pairs, read_pairs
from ...core.analysis import Context, Findings
from ...core.columns import Column
from ...core.errors import InputError
from ...core.graph import SignedGraph
from .features import Features, with_reverse
from .model import probabilities, require_library, scores
from .spec import FEATURES, PredictOptions

FOLDS = 10
MOST_EXAMPLES = 2_000_000


def cpu_seconds(edges: int, options: PredictOptions) -> float:
    """Of the features, which is the part that a GPU takes over."""
    return 2e-6 * edges


def run(graph: SignedGraph, options: PredictOptions, context: Context) -> Findings:
    require_library()
    arcs, random = arcs_of(graph), np.random.default_rng(options.seed)
    if not len(arcs.source):
        raise InputError(
            graph.origin.name, "no edge is left after cleaning, so there is nothing to learn from"
        )
    on_host, dyads = Arcs._make(map(to_host, arcs)), len(arcs.low)
    source, target, sign, dyad = on_host[:4]
    rank, mutual = random.permutation(dyads)[dyad], bool((abs(np.bincount(dyad, sign)) == 2).all())
    known = rank >= (0 if options.holdout is None else max(round(options.holdout * dyads), 1))
    if options.pairs is None:
        ends = source[~known], target[~known]
        pairs = Pairs(ends[0], ends[1], graph.ids_of(ends[0]), graph.ids_of(ends[1]), sign[~known])
    else:
        pairs = read_pairs(options.pairs, graph)

    features = Features(graph.node_count, arcs)
    learnt = known & (rank >= dyads - 1 - MOST_EXAMPLES * dyads // len(dyad))
    replies = options.pairs is not None and not mutual  # only then can an asked tie have a known reverse
    examples, arc = map(
        np.concatenate, zip(*_examples(features, on_host, rank, known, learnt, replies), strict=True)
    )
    asked = features.of(pairs.source, pairs.target, known)
    probability = np.empty(len(asked))
    for own, spared in _cross_fits(pairs, source[arc], target[arc], features.holds(*pairs[:2], known)):
        probability[own] = probabilities(examples[~spared], sign[arc[~spared]] > 0, asked[own], options.seed)

    summary: dict[str, Any] = {"pairs": len(probability), "examples": int(learnt.sum()), "mutual": mutual}
    true = np.zeros(len(probability), np.int8) if pairs.sign is None else pairs.sign
    summary |= scores(probability[true != 0], true[true != 0] > 0) if true.any() else {}
    table = {
        "source": pairs.source_ids,
        "target": pairs.target_ids,
        "probability": probability,
        "sign": Column(true, valid=true != 0),
    }
    table |= dict(zip(FEATURES, np.ascontiguousarray(asked.T), strict=True))
    likely, asked_for = (probability >= 0.5).sum(), "pairs" if options.pairs else "hidden ties"
    headline = f"Of {len(probability):,} {asked_for}, {likely:,} are likely to be positive."
    if summary.get("auc") is not None:
        headline += (
            f" Against their true signs, AUC is {summary['auc']:.3f} and macro F1 {summary['macro_f1']:.3f}."
        )
    return Findings(headline, summary, {"predictions": table})


def _examples(
    features: Features, arcs: Arcs, rank: np.ndarray, known: np.ndarray, learnt: np.ndarray, replies: bool
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the `learnt` arcs of each fold: their features, from the other `known` arcs, and their numbers.

    With `replies`, an arc that has a reverse comes again, with that known.
    """
    source, target, sign, dyad = arcs[:4]
    reverse = np.bincount(dyad, sign).astype(np.int32)[dyad] - sign
    for fold in range(FOLDS):
        inside = rank % FOLDS == fold
        own = np.flatnonzero(inside & learnt)
        rows = features.of(source[own], target[own], known & ~inside)
        yield rows, own
        if replies:
            again = reverse[own] != 0
            yield with_reverse(rows[again], reverse[own[again]]), own[again]


def _cross_fits(
    pairs: Pairs, source: np.ndarray, target: np.ndarray, is_known: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield for each model the `pairs` that it predicts, and the examples that it must not learn from.

    Both are masks. Pairs whose tie `is_known` are dealt to two models, and each model is spared its own.
    """

    def keys(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.minimum(a, b).astype(np.int64) << 32 | np.maximum(a, b)

    asked = keys(pairs.source, pairs.target)
    model = np.zeros(len(asked), int)
    model[is_known] = np.unique(asked[is_known], return_inverse=True)[1] % 2
    for own in (model == each for each in np.unique(model)):
        yield own, np.isin(keys(source, target), asked[own & is_known])
