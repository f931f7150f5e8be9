"""What the trees say: who stands with the majority, which edges are contested, and how many signs flip."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from ...core.slices import in_threads
from ...report.contents import Contents
from ...report.frustration import BALANCED, MEANING, QUESTION, tree_chart
from ...report.overview import Overview
from ...report.page import Chart, Finding, Section, Table
from ...report.trends import Trend, trend_section
from ...report.wording import number, out_of
from . import contested, moves, status


def sections(contents: Contents) -> Iterator[Section]:
    with ThreadPoolExecutor(1) as pool:
        checked = pool.submit(contents.saved.schema, "edges")  # or each reader would check their file
        contents.load("status", "degree", "influence", "status_error")
        checked.result()
    yield from in_threads(lambda part: part.section(contents), [status, contested], 2)
    if "frustration" not in contents.summary:  # whose section shows the trees beside its bounds
        blocks: list[Table | Chart] = [tree_chart(contents, None), _tree_table(contents)]
        yield Section("frustration", "Frustration", "", blocks, _finding_of_trees(contents))


def sections_across(overview: Overview) -> Iterator[Section]:
    flips = "The share of the edges whose signs the best tree flips: an upper bound on the frustration."
    yield trend_section(
        overview,
        "balance",
        "Balance",
        "How far are the trees from two clean camps?",
        Trend(
            "Flipped signs",
            flips,
            overview.figure("balance_least_frustration", "balance_edges"),
            is_share=True,
        ),
        Trend("Mean status", moves.MEANING, overview.figure("balance_mean_status")),
    )
    if len(overview) > 1:
        yield moves.section(overview)


def _finding_of_trees(contents: Contents) -> Finding:
    figures, place = contents.summary["balance"], status.coverage(contents)
    if figures["least_frustration"] == 0:
        counts = contents.summary["input"]["counts"]
        if counts.get("conflicting_pairs") or counts.get("loops"):
            answer = f"Two camps agree with every cleaned edge{place}, loops and conflicting rows aside."
            return Finding(QUESTION, answer, MEANING)
        return Finding(QUESTION, f"{BALANCED}{place}.", MEANING)
    edges = out_of(figures["least_frustration"], figures["edges"], "edge")
    answer = (
        f"The trees' best split goes against {edges}{place}. The frustration analysis may find a better one."
    )
    return Finding(QUESTION, answer, MEANING)


def _tree_table(contents: Contents) -> Table:
    figures = contents.summary["balance"]
    rows = [
        ("Edges balanced", number(figures["edges"])),
        ("Fewest signs flipped", number(figures["least_frustration"])),
        ("Mean signs flipped", f"{figures['mean_frustration']:,.1f}"),
    ]
    return Table("The trees in figures", "The frustration index is at most the fewest here.", (), rows)
