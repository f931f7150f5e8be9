"""The model, scikit-learn's boosted trees; a baseline; and the measures of how well they predict."""

import importlib.util
import warnings
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from harary_kernels.runtime.threads import thread_count

from ...core.errors import UsageError
from .spec import FEATURES

ROUNDS = 300
ROWS_FOR_STOPPING = 2000  # from which a tenth can be spared, to say when more trees stop helping
ROWS_FOR_HALVES = 50_000  # from which two models, each of fewer and larger steps, do as well as one
PAIRS_AT_ONCE = 2**13  # whose features stay in the cache from tree to tree
_OF_A_HALF = {
    "max_iter": 50,
    "learning_rate": 0.2,
    "max_leaf_nodes": 48,
    "max_features": 0.5,
    "l2_regularization": 10.0,
}


def require_library() -> None:
    if importlib.util.find_spec("sklearn") is None:
        raise UsageError("predict needs scikit-learn: pip install '.[predict]' in Harary's folder")


def probabilities(
    features: np.ndarray, positive: np.ndarray, asked: np.ndarray, odds: float, seed: int
) -> np.ndarray:
    """With too few ties of one sign, every pair gets Laplace's estimate of the positive share.

    The model's odds are multiplied by `odds`. Size alone decides how many models there are, and each has one
    thread: OpenMP's spin while they wait, which stalls on a busy host, and they hang in a forked child.
    """
    from scipy.special import expit
    from sklearn.ensemble import HistGradientBoostingClassifier
    from threadpoolctl import ThreadpoolController

    rarer = min(positive.sum(), (~positive).sum())
    if rarer < 2:
        return np.full(
            len(asked), (odds * positive.sum() + 1) / (odds * positive.sum() + (~positive).sum() + 2)
        )
    stops = bool(len(positive) >= ROWS_FOR_STOPPING and rarer >= 20)
    if stops and len(positive) >= ROWS_FOR_HALVES:
        by_sign = np.argsort(positive, kind="stable")
        shares, settings = [by_sign[0::2], by_sign[1::2]], _OF_A_HALF | {"early_stopping": False}
    else:
        shares, settings = [np.arange(len(positive))], {"learning_rate": 0.05, "l2_regularization": 1.0}
        settings |= {"max_iter": ROUNDS if stops else ROUNDS // 5, "early_stopping": stops}
    openmp = ThreadpoolController().select(user_api="openmp")

    def fitted(own: np.ndarray) -> Any:
        model = HistGradientBoostingClassifier(random_state=seed % 2**32, **settings)
        with openmp.limit(limits=1):  # which holds for the calling thread
            return model.fit(_with_shares(features[own]), positive[own])

    def log_odds(some: np.ndarray) -> np.ndarray:
        inputs = _with_shares(some)
        with openmp.limit(limits=1):
            return np.mean([model.decision_function(inputs) for model in models], axis=0)

    # scikit-learn changes the filters of warnings and restores them, which threads may do out of turn.
    with warnings.catch_warnings(), ThreadPoolExecutor(thread_count()) as pool:
        models = list(pool.map(fitted, shares))
        found = pool.map(log_odds, np.array_split(asked, len(asked) // PAIRS_AT_ONCE + 1))
        return expit(np.concatenate(list(found)) + np.log(odds))


def baseline(features: np.ndarray, share: float) -> np.ndarray:
    """The mean of the positive shares of the source's ties out and the target's ties in.

    Each share starts from two ties of the overall `share`. An earlier sign of the tie itself counts for half.
    """
    of_source, of_target = (
        (features[:, at] + 2 * share) / (features[:, at] + features[:, at + 1] + 2)
        for at in map(list(FEATURES).index, ("source_positive_out", "target_positive_in"))
    )
    mean, earlier = (of_source + of_target) / 2, features[:, len(FEATURES) :].sum(axis=1)
    return np.where(earlier, (mean + (earlier > 0)) / 2, mean)


def scores(probability: np.ndarray, positive: np.ndarray) -> dict[str, Any]:
    """The library gets equal cases once, with their count, which spares it most of its sorting."""
    from sklearn.metrics import f1_score, roc_auc_score

    def score(measure: Any, found: np.ndarray, **settings: Any) -> float:
        values, counts = zip(
            *(np.unique(found[own], return_counts=True) for own in (~positive, positive)), strict=True
        )
        true = np.repeat([0, 1], list(map(len, values)))
        return float(measure(true, np.concatenate(values), sample_weight=np.concatenate(counts), **settings))

    return {
        "auc": score(roc_auc_score, probability) if 0 < positive.sum() < len(positive) else None,
        "macro_f1": score(f1_score, (probability >= 0.5).astype(np.int32), average="macro", zero_division=0),
    }


def _with_shares(features: np.ndarray) -> np.ndarray:
    """Trees split on one column at a time, so they also get the positive share of each pair of counts."""
    columns = np.ascontiguousarray(features.T)
    paths = columns[9 : len(FEATURES)].reshape(2, 2, 2, 2, -1).sum(axis=(0, 2))  # by the two signs
    positive = np.vstack([columns[0:8:2], paths[0, 0] + paths[1, 1], paths[0, 0], paths[1, 1]])
    negative = np.vstack([columns[1:8:2], paths[0, 1] + paths[1, 0], paths[0, 1], paths[1, 0]])
    shares = (positive + 1) / (positive + negative + 2)
    return np.vstack([columns, shares, paths.sum(axis=(0, 1))], dtype=np.float32).T.astype(float, order="C")
