"""How well `predict` finds hidden signs, beside logistic regression, and on shuffled signs.

python benchmarks/prediction.py FILE...
python benchmarks/prediction.py FILE... --time COLUMN --after TIME...
"""

import argparse
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

import harary
from harary.analyses.predict.spec import FEATURES
from harary_kernels.runtime.device import CPU
from measure import print_header, print_row

SCORES = {"auc": "AUC", "baseline_auc": "Baseline", "macro_f1": "Macro F1", "baseline_macro_f1": "Baseline"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--time", help="the column of times, to predict the ties after each of --after")
    parser.add_argument("--after", nargs="+", default=[])
    arguments = parser.parse_args()
    if arguments.time:
        return over_time(arguments)
    options = {"holdout": 0.2, "device": arguments.device}

    print_header(
        "Graph",
        "AUC",
        "Macro F1",
        "Baseline, AUC",
        "Seconds",
        "Logistic regression, AUC",
        "Shuffled signs, AUC",
    )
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
        figures = [f"{result.summary[name]:.3f}" for name in ("auc", "macro_f1", "baseline_auc")]
        chance = harary.predict(shuffled, **options).summary["auc"]
        print_row(
            [file.name, *figures, f"{result.timings['predict']:.1f}", f"{linear.mean():.3f}", f"{chance:.3f}"]
        )
    return None


def over_time(arguments: argparse.Namespace) -> None:
    print_header("Graph", "After", "Past ties", "Later ties", "With a newcomer", *SCORES.values())
    for file, after in product(arguments.files, arguments.after):
        found = harary.predict(
            file, time=arguments.time, holdout_after=after, device=arguments.device
        ).summary
        sizes = (
            f"{found['past_ties']:,}",
            f"{found['pairs']:,}",
            f"{found['newcomer_ties'] / found['pairs']:.0%}",
        )
        print_row([file.name, after, *sizes, *(f"{found[name]:.3f}" for name in SCORES)])


if __name__ == "__main__":
    main()
