"""The vertices at both ends of each ranking."""

from collections.abc import Iterator

import numpy as np

from ...report.contents import Contents, largest
from ...report.overview import Overview
from ...report.page import Cell, Finding, Section, Table
from ...report.trends import Trend, trend_section
from ...report.wording import number

LISTED = 8
LEAST_RATINGS = 5  # fewer say little of a vertex


def sections(contents: Contents) -> Iterator[Section]:
    figures, index = contents.summary["centrality"], contents.nodes("pn_index")
    best, worst = (contents.mention(int(pick(index))) for pick in (np.argmax, np.argmin))
    finding = Finding(
        "Who matters?",
        f"By the PN index, {best} is placed best, and {worst} worst.",
        "The PN index rises with ties to the well placed, and falls twice as much with their enmity.",
    )
    blocks = [
        _ranking(contents, "Highest PN index", "pn_index", index),
        _ranking(contents, "Lowest PN index", "pn_index", -index),
        _ranking(contents, "Best rated", "goodness", contents.nodes("goodness"), "in"),
        _ranking(contents, "Worst rated", "goodness", -contents.nodes("goodness"), "in"),
        _ranking(contents, "Least fair raters", "fairness", -contents.nodes("fairness"), "out"),
    ]
    if figures["eigenvalue"] is not None:
        blocks.append(
            _ranking(
                contents, "Largest in the eigenvector", "eigenvector", abs(contents.nodes("eigenvector"))
            )
        )
    notes = ["Another eigenvalue has the same magnitude, so the eigenvector is one of several."] * figures[
        "eigenvalue_tie"
    ]
    notes += ["A solver did not converge."] * (not figures["converged"])
    yield Section("centrality", "Centrality", "", blocks, finding, notes)


def sections_across(overview: Overview) -> Iterator[Section]:
    meaning = (
        "That of the signed adjacency matrix. It grows with a dense core whose edges agree with two camps."
    )
    trend = Trend("The leading eigenvalue", meaning, overview.figure("centrality_eigenvalue"))
    yield trend_section(overview, "centrality", "Centrality", "How strong is the core?", trend)


def _ranking(contents: Contents, title: str, name: str, key: np.ndarray, way: str | None = None) -> Table:
    """With `way`, only of the vertices that have enough rows that way."""
    ways = [way] if way else ["in", "out"]
    positive, negative = (
        np.sum([contents.nodes(f"{sign}_{each}") for each in ways], axis=0)
        for sign in ("positive", "negative")
    )
    counts, values = positive + negative, contents.nodes(name)
    least = 0 if way is None else LEAST_RATINGS if counts.max() >= LEAST_RATINGS else 1
    rows: list[list[Cell]] = [
        [
            contents.name(vertex),
            f"{values[vertex]:.6g}",
            *(number(each[vertex]) for each in (positive, negative)),
        ]
        for vertex in largest(LISTED, key, counts, counts >= least)
    ]
    caption = f"Of those with at least {least} rows {way}." * (least > 1)
    return Table(
        title,
        caption,
        ("Vertex", "PN index" if name == "pn_index" else name.capitalize(), "Positive rows", "Negative rows"),
        rows,
    )
