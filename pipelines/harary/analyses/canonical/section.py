"""The graph's symmetries, and its hash."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...algorithms.canonical.forms import PRESERVED
from ...core.options.comparing import IsomorphicOptions
from ...report.contents import Contents
from ...report.overview import Overview
from ...report.page import Finding, Section, Table
from ...report.trends import Trend, trend_section
from ...report.wording import number
from .compute import symmetries

QUESTION = "Is it symmetric?"
MEANING = "A symmetry renames the vertices and leaves the graph as it was, so those of one orbit are alike."
LISTED = 10
LONGEST_HASH = 24


def sections(contents: Contents) -> Iterator[Section]:
    figures, settings = contents.summary["canonical"], contents.settings("canonical")
    if not figures["decided"]:
        answer = "Undecided: the time limit ran out."
        yield Section("canonical", "Symmetries", answer, [], Finding(QUESTION, answer, MEANING))
        return
    options = IsomorphicOptions.model_construct(
        **{key: settings[key] for key in (*PRESERVED, "labels") if key in settings}
    )
    sizes, counts = (
        each[::-1][:LISTED] for each in np.unique(np.bincount(contents.nodes("orbit")), return_counts=True)
    )
    orbits = Table(
        "The largest orbits",
        "A vertex in an orbit of one is fixed by every symmetry.",
        ("Vertices in the orbit", "Such orbits"),
        [[number(size), number(count)] for size, count in zip(sizes, counts, strict=True)],
    )
    rows = [
        ("Hash", figures["hash"]),
        ("Orbits", number(figures["orbits"])),
        ("Generators", number(figures["generators"])),
    ]
    form = Table("The canonical form", "Under the same options, isomorphic graphs have this hash.", (), rows)
    yield Section(
        "canonical",
        "Symmetries",
        "",
        [orbits, form],
        Finding(QUESTION, symmetries(figures, options), MEANING),
    )


def sections_across(overview: Overview) -> Iterator[Section]:
    meaning = "As a share of the vertices. At 100% a graph has no symmetry."
    trend = Trend("Orbits", meaning, overview.figure("canonical_orbits", "nodes"), is_share=True)
    section = trend_section(overview, "canonical", "Symmetries", "Are they symmetric?", trend)
    if section.finding:
        hashes = overview.table["canonical_hash"].to_pylist()
        counts = Counter(filter(None, hashes))
        rows = [
            [f"{each[:LONGEST_HASH]}…", overview.label(hashes.index(each)), number(count)]
            for each, count in counts.most_common(LISTED)
        ]
        caption = f"Isomorphic graphs share a hash. There are {number(len(counts))} in all."
        table = Table(
            "The most common forms", caption, ("Hash", "First in", "Partitions"), rows, text_columns=2
        )
        section = replace(section, blocks=[*section.blocks, table])
    yield section
