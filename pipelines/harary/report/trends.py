"""The few figures that an analysis shows across partitions: as lines, as bars or as a histogram."""

from typing import NamedTuple

import numpy as np

from .charts import series
from .contents import largest
from .overview import Overview
from .page import Block, Chart, Finding, Section, Table
from .wording import number, percent, shown

MOST_BARS = 16
EXTREMES = 8  # the partitions listed at each end of a histogram
LONGEST_LABEL = 28


class Trend(NamedTuple):
    title: str
    meaning: str  # what it measures, in a sentence
    values: np.ndarray  # for each partition; NaN where it has none
    is_share: bool = False

    def text(self, partition: int) -> str:
        value = self.values[partition]
        if np.isnan(value):
            return "none"
        return (
            percent(value)
            if self.is_share
            else number(round(value) if value >= 1000 else float(f"{value:.4g}"))
        )


def trend_section(overview: Overview, anchor: str, title: str, question: str, *trends: Trend) -> Section:
    """A chart for each of `trends` that varies. The first with values answers the `question`."""
    known = [each for each in trends if not np.isnan(each.values).all()]
    if not known:
        return Section(anchor, title, "No partition has a figure to show here.", [])
    varying = [each for each in known if np.nanmin(each.values) < np.nanmax(each.values)]
    blocks: list[Block] = [trend_chart(overview, each) for each in varying]
    if varying and not overview.axis and len(overview) > MOST_BARS:
        blocks.append(_extremes(overview, varying))
    steady = [each for each in known if np.nanmin(each.values) == np.nanmax(each.values)]
    lead = " ".join(f"{each.title}: {_in_words(overview, each)}" for each in steady)
    finding = Finding(question, f"{known[0].title}: {_in_words(overview, known[0])}", known[0].meaning)
    return Section(anchor, title, lead, blocks, finding)


def trend_chart(overview: Overview, trend: Trend, drawn: list[np.ndarray] | None = None) -> Chart:
    """`drawn` has the partitions of each line. Without it, they are those of the largest series."""
    if overview.axis:
        lines = [
            series.Line(
                shown(overview.series_label(each[0]), LONGEST_LABEL), overview.x[each], trend.values[each]
            )
            for each in drawn or overview.largest_series(len(series.STYLES))
        ]
        image = series.lines(lines, axis_label(overview), trend.is_share)
    elif len(overview) > MOST_BARS:
        image = series.histogram(trend.values, trend.is_share)
    else:
        names = [shown(overview.label(each), LONGEST_LABEL) for each in range(len(overview))]
        image = series.bars(names, trend.values, list(map(trend.text, range(len(overview)))))
    return Chart(trend.title, trend.meaning, image)


def axis_label(overview: Overview) -> str:
    names = {"window_start": "Start of the window", "window_end": "End of the window"}
    return names.get(overview.axis[0]) or shown(overview.axis[0], LONGEST_LABEL)


def _in_words(overview: Overview, trend: Trend) -> str:
    """The range of a trend, and its largest step within a series."""
    low, high = int(np.nanargmin(trend.values)), int(np.nanargmax(trend.values))
    if trend.text(low) == trend.text(high):
        return f"{trend.text(low)} throughout."
    text = (
        f"between {trend.text(low)} ({overview.label(low)}) and {trend.text(high)} ({overview.label(high)})."
    )
    order = np.lexsort((overview.x, overview.series))
    order = order[~np.isnan(trend.values[order])]
    steps = abs(np.diff(trend.values[order])) * (np.diff(overview.series[order]) == 0)
    if not overview.axis or len(steps) < 2 or not steps.any():
        return text
    before, after = order[steps.argmax() :][:2]
    step = f"from {trend.text(before)} to {trend.text(after)}"
    return f"{text} It changed most in {overview.label(after)}, {step}."


def _extremes(overview: Overview, trends: list[Trend]) -> Table:
    known = np.flatnonzero(~np.isnan(values := trends[0].values))
    ends = np.union1d(largest(EXTREMES, values[known]), largest(EXTREMES, -values[known]))
    listed = known[ends[largest(len(ends), values[known[ends]])]]
    rows = [[overview.label(each), *(trend.text(each) for trend in trends)] for each in listed]
    headers = ["Partition", *(trend.title for trend in trends)]
    return Table(
        "The highest and the lowest", "overview.parquet has all partitions.", headers, rows, wide=True
    )
