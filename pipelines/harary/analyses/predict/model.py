"""The model, scikit-learn's boosted trees, and the measures of how well it predicts."""

import importlib.util
from typing import Any

import numpy as np

from ...core.errors import UsageError

ROUNDS = 300
ROWS_FOR_STOPPING = 2000  # from which a tenth can be spared, to say when more trees stop helping


def require_library() -> None:
    if importlib.util.find_spec("sklearn") is None:
        raise UsageError("predict needs scikit-learn: pip install '.[predict]' in Harary's folder")


def probabilities(features: np.ndarray, positive: np.ndarray, asked: np.ndarray, seed: int) -> np.ndarray:
    """With too few ties of one sign, every pair gets Laplace's estimate of the positive share."""
    from sklearn.ensemble import HistGradientBoostingClassifier
    from threadpoolctl import threadpool_limits

    if min(positive.sum(), (~positive).sum()) < 2:
        return np.full(len(asked), (positive.sum() + 1) / (len(positive) + 2))
    stops = len(positive) >= ROWS_FOR_STOPPING and min(positive.sum(), (~positive).sum()) >= 20
    model = HistGradientBoostingClassifier(
        max_iter=ROUNDS if stops else ROUNDS // 5,
        learning_rate=0.05 if len(positive) < 100_000 else 0.1,
        l2_regularization=1.0,
        early_stopping=bool(stops),
        random_state=seed % 2**32,
    )
    # OpenMP's threads spin while they wait, which stalls on a busy host, and they hang in a forked child.
    with threadpool_limits(1, "openmp"):
        model.fit(_with_shares(features), positive)
        return model.predict_proba(_with_shares(asked))[:, 1]


def scores(probability: np.ndarray, positive: np.ndarray) -> dict[str, Any]:
    from sklearn.metrics import f1_score, roc_auc_score

    auc = float(roc_auc_score(positive, probability)) if 0 < positive.sum() < len(positive) else None
    return {
        "auc": auc,
        "macro_f1": float(f1_score(positive, probability >= 0.5, average="macro", zero_division=0)),
    }


def _with_shares(features: np.ndarray) -> np.ndarray:
    """Trees split on one column at a time, so they also get the positive share of each pair of counts."""
    paths = features[:, 9:].reshape(-1, 2, 2, 2, 2).sum(axis=(1, 3))  # by the two signs
    positive = np.c_[features[:, 0:8:2], paths[:, 0, 0] + paths[:, 1, 1], paths[:, 0, 0], paths[:, 1, 1]]
    negative = np.c_[features[:, 1:8:2], paths[:, 0, 1] + paths[:, 1, 0], paths[:, 0, 1], paths[:, 1, 0]]
    return np.c_[features, (positive + 1) / (positive + negative + 2), paths.sum(axis=(1, 2))].astype(
        np.float32
    )
