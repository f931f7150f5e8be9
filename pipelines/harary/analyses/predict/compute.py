"""Predicts signs from signed degrees and triads (Leskovec, Huttenlocher and Kleinberg, WWW 2010).

A tie that the model learns from gets its features from the other folds. Leaving out just that tie would not
do: the model could then tell its sign from what a known vertex's counts lack.
"""

from typing import Any

import numpy as np

from harary_kernels.runtime.device import to_host

from ...algorithms.arcs import Arcs, arcs_of
from ...core.analysis import Context, Findings
from ...core.columns import Column
from ...core.errors import InputError
from ...core.graph import SignedGraph
from .features import Features
from .model import probabilities, require_library, scores
from .pairs import Pairs, read_pairs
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
    source, target, sign = map(to_host, arcs[:3])
    rank, mutual = drawn_order(arcs, random)
    known = rank >= hidden_count(rank, options)
    if options.pairs is None:
        ends = source[~known], target[~known]
        pairs = Pairs(ends[0], ends[1], graph.ids_of(ends[0]), graph.ids_of(ends[1]), sign[~known])
    else:
        pairs = read_pairs(options.pairs, graph)

    features, examples, labels = Features(graph.node_count, arcs), [], []
    learnt = known & (rank >= rank.max() - MOST_EXAMPLES // (1 + mutual))
    for fold in range(FOLDS):
        inside = rank % FOLDS == fold
        examples.append(features.of(source[inside & learnt], target[inside & learnt], known & ~inside))
        labels.append(sign[inside & learnt] > 0)
    asked = features.of(pairs.source, pairs.target, known)
    if mutual and options.pairs is not None:
        asked = without_reverse(asked)
    probability = probabilities(np.vstack(examples), np.concatenate(labels), asked, options.seed)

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


def drawn_order(arcs: Arcs, random: np.random.Generator) -> tuple[np.ndarray, bool]:
    """A random rank for each arc, and whether every tie is listed both ways with one sign.

    Then the two arcs are one tie, as in a symmetric matrix. They share a rank, so that they are hidden
    together.
    """
    dyad = to_host(arcs.dyad)
    mutual = bool((abs(np.bincount(dyad, to_host(arcs.sign))) == 2).all())
    return (random.permutation(len(arcs.low))[dyad] if mutual else random.permutation(len(dyad))), mutual


def hidden_count(rank: np.ndarray, options: PredictOptions) -> int:
    return 0 if options.holdout is None else max(round(options.holdout * (int(rank.max()) + 1)), 1)


def without_reverse(features: np.ndarray) -> np.ndarray:
    """Where the reverse arc is the same tie, the features must not see that either."""
    names, reverse = list(FEATURES), features[:, list(FEATURES).index("reverse_sign")].copy()
    for name, sign in (("positive", 1), ("negative", -1)):
        for column in (f"source_{name}_in", f"target_{name}_out"):
            features[:, names.index(column)] -= reverse == sign
    features[:, names.index("reverse_sign")] = 0
    return features
