"""Predicts signs from signed degrees and triads (Leskovec, Huttenlocher and Kleinberg, WWW 2010)."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from harary_kernels.runtime.arrays import select
from harary_kernels.runtime.device import to_host

from ...algorithms.arcs import Arcs
from ...algorithms.pairs import Pairs, read_pairs
from ...core.analysis import Context, Findings
from ...core.columns import Column
from ...core.errors import InputError
from ...core.graph import SignedGraph
from ...core.slices import over_slices
from .examples import Examples, from_folds, from_periods
from .features import Features, known_arcs
from .model import baseline, probabilities, require_library, scores
from .periods import arcs_among, moment_of, written
from .spec import EARLIER, FEATURES, PredictOptions


class Task(NamedTuple):
    """What to predict, and what from."""

    pairs: Pairs
    name: str  # of the pairs, in the headline
    features: np.ndarray  # of the pairs
    is_known: np.ndarray  # a mask of the pairs whose own tie may be among the examples
    examples: Examples
    share: float  # of the known ties that are positive
    figures: dict[str, Any]


def cpu_seconds(edges: int, options: PredictOptions) -> float:
    """Of the features, which is the part that a GPU takes over."""
    return 2e-6 * edges


def run(graph: SignedGraph, options: PredictOptions, context: Context) -> Findings:
    require_library()
    random = np.random.default_rng(options.seed)
    if options.holdout_after is None:
        task = _missing_ties(graph, options, random)
    else:
        task = _later_ties(graph, moment_of(options.holdout_after, graph.options.time_format), random)
    pairs, examples, probability = task.pairs, task.examples, np.empty(len(task.features))
    for own, learnt in _cross_fits(task):
        probability[own] = probabilities(
            examples.features[learnt],
            examples.positive[learnt],
            select(own).take(task.features),
            examples.odds,
            options.seed,
        )

    summary: dict[str, Any] = {"pairs": len(probability), "examples": examples.ties, **task.figures}
    true = np.zeros(len(probability), np.int8) if pairs.sign is None else pairs.sign
    simple = np.concatenate(over_slices(partial(baseline, share=task.share), task.features))
    for prefix, found in (("", probability), ("baseline_", simple)) if true.any() else ():
        summary |= {prefix + key: each for key, each in scores(found[true != 0], true[true != 0] > 0).items()}
    table = {
        "source": pairs.source_ids,
        "target": pairs.target_ids,
        "probability": probability,
        "sign": Column(true, valid=true != 0),
        "baseline": simple,
    }
    table |= dict(zip([*FEATURES, EARLIER], np.ascontiguousarray(task.features.T), strict=False))
    headline = (
        f"Of {len(probability):,} {task.name}, {(probability >= 0.5).sum():,} are likely to be positive."
    )
    if summary.get("auc") is not None:
        headline += (
            f" Against their true signs, AUC is {summary['auc']:.3f} and macro F1 {summary['macro_f1']:.3f}."
            f" The baseline has {summary['baseline_auc']:.3f} and {summary['baseline_macro_f1']:.3f}."
        )
    return Findings(headline, summary, {"predictions": table})


def _missing_ties(graph: SignedGraph, options: PredictOptions, random: np.random.Generator) -> Task:
    """The user's pairs, or a random share of the pairs, hidden in both directions."""
    arcs = known_arcs(graph)
    if not len(arcs.source):
        raise InputError(
            graph.origin.name, "no edge is left after cleaning, so there is nothing to learn from"
        )
    sign, dyads, mutual = to_host(arcs.sign), len(arcs.low), _is_mutual(arcs)
    rank = to_host(graph.device.put(random.permutation(dyads), np.int32)[arcs.dyad])
    known = rank >= (0 if options.holdout is None else max(round(options.holdout * dyads), 1))
    pairs = _as_pairs(graph, arcs, ~known) if options.pairs is None else read_pairs(options.pairs, graph)
    features = Features(graph.node_count, arcs)
    replies = options.pairs is not None and not mutual  # only then can an asked tie have a known reverse
    return Task(
        pairs,
        "pairs" if options.pairs else "hidden ties",
        features.of(pairs.source, pairs.target, known),
        features.signs_of(pairs.source, pairs.target, known) != 0,
        from_folds(features, rank, known, replies, random),
        _positive_share(sign[known]),
        {"mutual": mutual},
    )


def _later_ties(graph: SignedGraph, moment: int, random: np.random.Generator) -> Task:
    """The ties of the rows after `moment`. The model may learn from an earlier tie of the same pair."""
    assert graph.time is not None
    past, future = arcs_among(graph, graph.time <= moment), arcs_among(graph, graph.time > moment)
    for arcs, lack in ((past, "at or before {}, to learn from"), (future, "after {}, to predict")):
        if not len(arcs.source):
            span = " to ".join(written(each(graph.time)) for each in (np.min, np.max) if len(graph.time))
            cause = f"no tie is {lack.format(written(moment))}" + f". The times run from {span}" * bool(span)
            raise InputError(graph.origin.name, cause)
    pairs, features = _as_pairs(graph, future, slice(None)), Features(graph.node_count, past)
    asked, is_old = features.of_later(pairs.source, pairs.target), np.zeros(graph.node_count, bool)
    is_old[to_host(past.source)] = is_old[to_host(past.target)] = True
    figures = {
        "mutual": _is_mutual(past),
        "holdout_after": written(moment),
        "past_ties": len(past.source),
        "repeated_ties": int(np.count_nonzero(asked[:, -1])),
        "newcomer_ties": int(np.count_nonzero(~(is_old[pairs.source] & is_old[pairs.target]))),
    }
    return Task(
        pairs,
        f"ties after {written(moment)}",
        asked,
        np.zeros(len(asked), bool),
        from_periods(graph, features, moment, random),
        _positive_share(to_host(past.sign)),
        figures,
    )


def _as_pairs(graph: SignedGraph, arcs: Arcs, chosen: np.ndarray | slice) -> Pairs:
    source, target, sign = (to_host(each)[chosen] for each in arcs[:3])
    return Pairs(source, target, graph.ids_of(source), graph.ids_of(target), sign)


def _is_mutual(arcs: Arcs) -> bool:
    return bool(
        len(arcs.dyad) == 2 * len(arcs.low)
        and (abs(np.bincount(to_host(arcs.dyad), to_host(arcs.sign))) == 2).all()
    )


def _positive_share(sign: np.ndarray) -> float:
    return (np.count_nonzero(sign > 0) + 1) / (len(sign) + 2)


def _cross_fits(task: Task) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield for each model the pairs that it predicts, and the examples that it may learn from.

    Both are masks. Pairs whose tie is known are dealt to two models, and each model is spared its own.
    """

    def keys(ties: Pairs | Examples) -> np.ndarray:
        return np.minimum(ties.source, ties.target).astype(np.int64) << 32 | np.maximum(
            ties.source, ties.target
        )

    asked, is_known = keys(task.pairs), task.is_known
    model = np.zeros(len(asked), int)
    model[is_known] = np.unique(asked[is_known], return_inverse=True)[1] % 2
    for own in (model == each for each in np.unique(model)):
        yield own, ~np.isin(keys(task.examples), asked[own & is_known])
