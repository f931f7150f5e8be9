"""The triangles by their signs, against chance, and who is in the most unbalanced ones."""

from collections.abc import Iterator

from ...algorithms.nulls import in_words
from ...core.arrays import filled
from ...report.charts.chance import against_chance
from ...report.contents import Contents, largest
from ...report.overview import Overview
from ...report.page import Cell, Chart, Finding, Section, Table
from ...report.trends import Trend, trend_section
from ...report.wording import number, out_of, percent

LISTED = 10
KINDS = ("+ + +, balanced", "+ + -, unbalanced", "+ - -, balanced", "- - -, unbalanced")
QUESTION = "Are the triangles balanced?"
MEANING = "A triangle is balanced if it has no negative edge, or two: friends agree about a third party."


def sections(contents: Contents) -> Iterator[Section]:
    figures = contents.summary["triangles"]
    total, counts, null = figures["total"], figures["by_negatives"], figures.get("null")
    if not total:
        yield Section(
            "triangles", "Triangles", "", [], Finding(QUESTION, "The graph has no triangle.", MEANING)
        )
        return
    rows = [[kind, number(count), percent(count, total)] for kind, count in zip(KINDS, counts, strict=True)]
    answer, charts = f"{out_of(sum(counts[::2]), total, 'triangle')} are", []
    if null:
        samples = contents.saved.table("triangles_null")
        for count, row in enumerate(rows):
            row.append(percent(filled(samples[f"with_{count}_negative"]).mean(), total))
        answer += f", against {in_words(null, percent)}"
        caption = f"In {null['samples']:,} samples of the model {null['model']}, on the same edges."
        image = against_chance(filled(samples["balanced_share"]), null["observed"], "Balanced share")
        charts.append(Chart("Balance by chance", caption, image))
    walks = figures["walk_balance"]
    caption = (
        f"Walk balance is {walks:.4g}."
        if walks is not None
        else f"No walk balance: {figures['walk_balance_reason']}."
    )
    census = Table(
        "Triangles by their signs",
        caption,
        ["Signs", "Triangles", "Share", *["By chance"] * bool(null)],
        rows,
    )
    blocks: list[Table | Chart] = [census, *charts, _most_unbalanced(contents), *_triads(contents)]
    yield Section("triangles", "Triangles", "", blocks, Finding(QUESTION, f"{answer}.", MEANING))


def sections_across(overview: Overview) -> Iterator[Section]:
    yield trend_section(
        overview,
        "triangles",
        "Triangles",
        QUESTION,
        Trend("Balanced triangles", MEANING, overview.figure("triangles_balanced_share"), is_share=True),
        Trend("Triangles", "Their number. A share of few says little.", overview.figure("triangles_total")),
    )


def _most_unbalanced(contents: Contents) -> Table:
    unbalanced, triangles = contents.nodes("unbalanced_triangles"), contents.nodes("triangles")
    rows: list[list[Cell]] = [
        [contents.name(vertex), number(unbalanced[vertex]), percent(unbalanced[vertex], triangles[vertex])]
        for vertex in largest(LISTED, unbalanced)
        if unbalanced[vertex]
    ]
    return Table("In the most unbalanced triangles", "", ("Vertex", "Unbalanced", "Of its triangles"), rows)


def _triads(contents: Contents) -> Iterator[Table]:
    if "triads" in contents.saved.table_names:
        found = [(int(row["count"]), row["type"]) for row in contents.saved.table("triads").to_pylist()]
        closed = [
            (count, name)
            for count, name in found
            if count and "00" not in (name[-6:-4], name[-4:-2], name[-2:])
        ]
        rows = [(name, number(count)) for count, name in sorted(closed, reverse=True)[:LISTED]]
        yield Table(
            "The most common closed triads",
            "The letters are the ties uv, vu, uw, wu, vw and wv.",
            ("Class", "Triads"),
            rows,
        )
