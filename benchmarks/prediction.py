"""How well `predict` finds hidden signs, beside logistic regression, and on shuffled signs.

python benchmarks/prediction.py FILE...
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

import harary
from harary.analyses.predict.spec import FEATURES
from harary_kernels.runtime.device import CPU
from measure import print_header, print_row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    arguments = parser.parse_args()
    options = {"holdout": 0.2, "device": arguments.device}

    print_header("Graph", "AUC", "Macro F1", "Seconds", "Logistic regression, AUC", "Shuffled signs, AUC")
    for file in arguments.files:
        result = harary.predict(file, **options)
        table, rows = result.predictions, result.graph.to(CPU).rows
        features = np.arcsinh(np.stack([table[name].to_numpy() for name in FEATURES], axis=1))
        linear = cross_val_score(
            LogisticRegression(max_iter=500), features, table["sign"].to_numpy(), scoring="roc_auc"
        )
        shuffled = {
            "source": rows.source,
            "target": rows.target,
            "sign": np.random.default_rng(0).permutation(rows.sign),
        }
        figures = [f"{result.summary[name]:.3f}" for name in ("auc", "macro_f1")]
        chance = harary.predict(shuffled, **options).summary["auc"]
        print_row(
            [file.name, *figures, f"{result.timings['predict']:.1f}", f"{linear.mean():.3f}", f"{chance:.3f}"]
        )


if __name__ == "__main__":
    main()
