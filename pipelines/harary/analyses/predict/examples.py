"""The ties that the model learns from, each with features that do not depend on it.

Ties are dealt into folds pair by pair: where a pair is listed both ways, one row would give the other away.
Leaving out just a tie's own pair would not do: the model could then tell its sign from what a known vertex's
counts lack.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from harary_kernels.runtime.device import to_host

from ...algorithms.arcs import Arcs
from ...core.graph import SignedGraph
from .features import Features, with_reverse
from .periods import arcs_among

FOLDS = 10
MOST_OF_A_SIGN = 125_000


class Examples(NamedTuple):
    features: np.ndarray
    source: np.ndarray
    target: np.ndarray
    positive: np.ndarray
    ties: int  # the examples, less those that repeat one with its reverse in view
    odds: float  # the odds of a positive tie among all, over those among the examples


def from_folds(
    features: Features, rank: np.ndarray, known: np.ndarray, replies: bool, random: np.random.Generator
) -> Examples:
    """The `known` arcs of each fold, with features from the others. `rank` is a draw for each arc's pair.

    With `replies`, an arc that has a reverse comes again, with that known.
    """
    (source, target, sign), learnt = map(to_host, features.arcs[:3]), known.copy()
    learnt[known], odds = _sample(sign[known] > 0, random)
    folds, rows, arcs = (rank % FOLDS).astype(np.int8), [], []
    for fold in range(FOLDS):
        arcs.append(own := np.flatnonzero((folds == fold) & learnt))
        rows.append(features.of(source[own], target[own], known & (folds != fold)))
        if replies:
            reverse = features.signs_of(target[own], source[own], np.ones_like(known))
            again = reverse != 0
            arcs.append(own[again])
            rows.append(with_reverse(rows[-1][again], reverse[again]))
    arc = np.concatenate(arcs)
    return Examples(np.concatenate(rows), source[arc], target[arc], sign[arc] > 0, int(learnt.sum()), odds)


def from_periods(graph: SignedGraph, past: Features, until: int, random: np.random.Generator) -> Examples:
    """The ties of each tenth of the rows up to `until`, with features from the rows before that tenth.

    That is how later ties meet the model. If most of the past has one time, folds have to do.
    """
    assert graph.time is not None
    time, ties = graph.time, len(past.arcs.source)
    cuts = np.unique(np.quantile(time[time <= until], np.linspace(0, 1, FOLDS + 1)[1:], method="lower"))
    periods = [
        Arcs._make(map(to_host, arcs_among(graph, (start < time) & (time <= stop))))
        for start, stop in pairwise(cuts)
    ]
    if 2 * sum(len(each.source) for each in periods) < ties:
        rank = random.permutation(len(past.arcs.low))[to_host(past.arcs.dyad)]
        found = from_folds(past, rank, np.ones(ties, bool), True, random)
        return found._replace(features=np.pad(found.features, ((0, 0), (0, 1))))  # no earlier sign
    source, target, sign = (np.concatenate([each[column] for each in periods]) for column in range(3))
    period = np.repeat(np.arange(len(periods)), [len(each.source) for each in periods])
    learnt, odds = _sample(sign > 0, random)
    rows = [
        Features(graph.node_count, arcs_among(graph, time <= start)).of_later(source[own], target[own])
        for start, own in ((start, learnt & (period == at)) for at, start in enumerate(cuts[:-1]))
    ]
    return Examples(
        np.concatenate(rows), source[learnt], target[learnt], sign[learnt] > 0, int(learnt.sum()), odds
    )


def _sample(positive: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, float]:
    """A mask of at most about `MOST_OF_A_SIGN` ties of each sign, and the `odds` that make up for it."""
    of_negative, of_positive = MOST_OF_A_SIGN / np.maximum(np.bincount(positive, minlength=2), MOST_OF_A_SIGN)
    drawn = random.random(len(positive)) < np.where(positive, of_positive, of_negative)
    return drawn, of_negative / of_positive
