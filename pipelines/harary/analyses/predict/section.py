"""How good the predictions are, and the ties that are most likely to be negative."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...core.arrays import filled
from ...report.contents import Contents, largest
from ...report.overview import Overview
from ...report.page import Finding, Section, Table
from ...report.trends import Trend, trend_section
from ...report.wording import LONGEST_NAME, counted, number, out_of, percent, shown

LISTED = 10
BANDS = 5
MEANING = "AUC is the chance that a positive tie is ranked above a negative one; guessing gives 0.5."


def sections(contents: Contents) -> Iterator[Section]:
    figures, table = (
        contents.summary["predict"],
        contents.saved.table("predictions", ["source", "target", "probability", "sign"]),
    )
    probability, sign = filled(table["probability"]), filled(table["sign"].fill_null(0))
    answer = f"{out_of(int((probability >= 0.5).sum()), len(probability), 'tie')} are likely to be positive."
    if figures.get("auc") is not None:
        answer += f" Against the true signs, AUC is {figures['auc']:.3f}."
    if figures.get("baseline_auc") is not None:
        answer += f" A baseline without a model has {figures['baseline_auc']:.3f}."
    band, rows = np.minimum(probability * BANDS, BANDS - 1).astype(int), []
    for each in np.unique(band):
        true = sign[(band == each) & (sign != 0)]
        found = [percent((true > 0).sum(), len(true)) if len(true) else ""] * bool(sign.any())
        rows.append([f"{each / BANDS:.0%} to {(each + 1) / BANDS:.0%}", number((band == each).sum()), *found])
    least = [
        [shown(row["source"], LONGEST_NAME), shown(row["target"], LONGEST_NAME), percent(row["probability"])]
        for row in table.take(largest(LISTED, -probability)).to_pylist()
    ]
    blocks = [
        *_scores(figures),
        Table(
            "Probabilities of a positive sign",
            "",
            ["Predicted", "Ties", *["Truly positive"] * bool(sign.any())],
            rows,
        ),
        Table(
            "Most likely negative", "", ("Source", "Target", "Probability of positive"), least, text_columns=2
        ),
    ]
    question, lead = "What would a missing tie be?", ""
    if moment := figures.get("holdout_after"):
        question = "How well does the past predict later ties?"
        lead = (
            f"The model knew only the {counted(figures['past_ties'], 'tie')} up to {moment}. Of the later "
            f"ones, {percent(figures['newcomer_ties'], figures['pairs'])} have an end that had no tie by "
            f"then, and {percent(figures['repeated_ties'], figures['pairs'])} repeat an earlier tie."
        )
    yield Section("predict", "Predicted signs", lead, blocks, Finding(question, answer, MEANING))


def sections_across(overview: Overview) -> Iterator[Section]:
    model = Trend("AUC", MEANING, overview.figure("predict_auc"))
    baseline = Trend(
        "The baseline's AUC", "The same without a model.", overview.figure("predict_baseline_auc")
    )
    yield trend_section(
        overview, "predict", "Predicted signs", "How predictable are the signs?", model, baseline
    )


def _scores(figures: dict[str, Any]) -> Iterator[Table]:
    if figures.get("baseline_auc") is not None:
        rows = [
            [name, *(f"{figures[prefix + key]:.3f}" for key in ("auc", "macro_f1"))]
            for name, prefix in (("Model", ""), ("Baseline", "baseline_"))
        ]
        caption = "The baseline is how positive the source's ties out and the target's ties in are."
        yield Table("Beside a baseline", caption, ("", "AUC", "Macro F1"), rows)
