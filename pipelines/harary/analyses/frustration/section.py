"""How far the graph is from two clean camps."""

from collections.abc import Iterator

import numpy as np

from ...core.arrays import NO_VALUE, filled
from ...report.blocs import group_sections
from ...report.charts.chance import against_chance
from ...report.contents import Contents
from ...report.frustration import BALANCED, MEANING, QUESTION, tree_chart
from ...report.groups import pictures
from ...report.overview import Overview
from ...report.page import Chart, Finding, Groups, Section, Table
from ...report.trends import Trend, trend_section
from ...report.wording import number, out_of
from . import compute


def sections(contents: Contents) -> Iterator[Section]:
    blocks: list[Table | Chart] = [_bounds_table(contents)]
    if "balance" in contents.summary:
        blocks.insert(0, tree_chart(contents, _interval_of_largest_component(contents)))
    if null := contents.summary["frustration"].get("null"):
        values = filled(contents.saved.table("frustration_null")["upper"])
        image = against_chance(values, null["observed"], "Frustration found")
        blocks.append(Chart("Frustration by chance", compute.against_chance(null), image))
    lead = (
        "The upper bound is the best split into two camps that was found. The lower bound is proved: every "
        "cycle with an odd number of negative edges needs a flip, and cycles.parquet lists such cycles."
    )
    groups = Groups("By camp", contents.nodes("camp"), ["Camp 0", "Camp 1"])
    blocks += pictures(contents, groups)
    yield Section("frustration", "Frustration", lead, blocks, _finding(contents), groups=groups)


def sections_across(overview: Overview) -> Iterator[Section]:
    yield from group_sections(overview, "frustration", "camp", "Camp")
    of_rows, of_edges = (
        overview.figure("frustration_frustrated_edges", per) for per in ("frustration_rows", "edges")
    )
    lower, upper = overview.figure("frustration_lower"), overview.figure("frustration_upper")
    meaning = "The share of the edges that go against the best two camps found. At 0% a graph is balanced."
    trends = [
        Trend("Frustrated edges", meaning, np.where(np.isnan(of_rows), of_edges, of_rows), is_share=True)
    ]
    if (overview.figure("frustration_optimal") == 0).any():
        proved = np.divide(lower, upper, out=np.ones_like(upper), where=upper != 0)
        meaning = "The lower bound as a share of the upper. At 100% no two camps can do better."
        trends.append(Trend("How much is proved", meaning, proved, is_share=True))
    yield trend_section(
        overview, "frustration", "Frustration", "How far are they from two clean camps?", *trends
    )


def _weighted(contents: Contents) -> bool:
    return bool(contents.settings("frustration").get("weighted"))


def _finding(contents: Contents) -> Finding:
    figures = contents.summary["frustration"]
    lower, upper = number(figures["lower"]), number(figures["upper"])
    frustrated = figures["frustrated_edges"]
    covered = contents.count_edges("frustrated", lambda flags: flags != NO_VALUE)
    place = " in the largest component" if covered < contents.summary["graph"]["edges"] else ""
    if frustrated == 0 and not figures.get("contradictions"):
        return Finding(QUESTION, f"{BALANCED}{place}.", MEANING)
    weight = f", of total weight {upper}" if _weighted(contents) else ""
    share = out_of(frustrated, figures.get("rows", covered), "row" if "rows" in figures else "edge")
    proof = "No split does better" if figures["optimal"] else f"No split can get below {lower}"
    answer = (
        f"The best split found goes against {share}{place}{weight}. {proof}: that is proved."
        + compute.contradictions_in_words(figures)
    )
    return Finding(QUESTION, answer, MEANING)


def _bounds_table(contents: Contents) -> Table:
    figures, camp = contents.summary["frustration"], contents.nodes("camp")
    camps = np.bincount(camp[camp != NO_VALUE], minlength=2)
    rows = [
        ("Lower bound, proved", number(figures["lower"])),
        *([("Of that, added by an exact solver", number(gain))] if (gain := figures["exact_gain"]) else []),
        ("Upper bound, the best split found", number(figures["upper"])),
        ("Proved optimal", "yes" if figures["optimal"] else "no"),
        *((f"Vertices in camp {index}", number(size)) for index, size in enumerate(camps)),
    ]
    if contradictions := figures.get("contradictions"):
        rows.append(("Contradictions in the input", number(contradictions)))
    unit = "weight" if _weighted(contents) else "rows" if "rows" in figures else "edges"
    caption = f"In {unit}. Other splits may be just as good."
    if figures["time_limit_reached"]:
        caption += " The time limit cut the search short."
    if "interrupted" in figures:
        caption += " An interrupt cut the search short."
    return Table("The frustration index", caption, (), rows)


def _interval_of_largest_component(contents: Contents) -> tuple[float, float] | None:
    """The index adds up over components, so the bounds less what the camps cost elsewhere still hold."""
    if _weighted(contents) or "rows" in contents.summary["frustration"]:
        return None
    elsewhere = 0
    if contents.summary["graph"]["components"] > 1:
        component = contents.nodes("component")
        elsewhere = contents.sum_edges(
            "frustrated", lambda source, _, flags: int(np.count_nonzero(component[source[flags == 1]]))
        )
    figures = contents.summary["frustration"]
    return max(figures["lower"] - elsewhere, 0), figures["upper"] - elsewhere
