"""Groups across partitions. With tracks: the flow between blocs, the largest changes, and who moved.

A bloc is a group as `tracks.parquet` follows it from window to window.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..core.arrays import NO_VALUE, filled
from .charts.flow import COLOURS, OTHERS, flow
from .contents import largest
from .members import ABSENT, Flow, Roster, commonest, flows_of, with_the_lone_pooled
from .overview import Overview
from .page import Block, Cell, Chart, Finding, Fold, Folds, Names, Section, Table
from .trends import Trend, axis_label, trend_chart
from .wording import counted, number, out_of, percent, vertices

MOST_SERIES = 6  # on a page, over all analyses
MOST_WINDOWS = 240  # likewise
MOST_PARTITIONS = 40  # listed for an analysis without tracks
LARGEST_CHANGES = 6
CUT = "A list that is cut short has the best-connected vertices."


def group_sections(overview: Overview, analysis: str, column: str, noun: str) -> Iterator[Section]:
    """The sections on the groups of `analysis`, which are called `noun` and are in `column` of the nodes."""
    held = overview.contents.summary["analyses"]
    followed = sorted(name for name in held if f"{name}_stayed_share" in overview.table.column_names)
    if analysis not in followed:
        yield _members_section(overview, analysis, column, noun)
        return
    tracks, count = _Tracks(overview, followed, analysis), overview.series_count
    drawn = [each[tracks.sizes[each] > 0] for each in overview.largest_series(MOST_SERIES // len(followed))]
    for index, windows in enumerate(each for each in drawn if len(each)):
        blocs = _Blocs(overview, tracks, windows, noun.lower(), len(followed) * len(drawn))
        anchor, label = f"{analysis}-{index}", overview.series_label(windows[0])
        own = f" ({label})" if label else ""
        flows = blocs.flow_section(f"{anchor}-blocs", f"{noun}s over time{own}")
        moves = blocs.moves_section(f"{anchor}-moves", f"{noun}s: members and movers{own}")
        if index:
            flows, moves = replace(flows, lead="", finding=None), replace(moves, finding=None)
        elif count > len(drawn):
            others = f"The page has {len(drawn)} of {count:,} series, by most edges; tracks.parquet has all."
            flows = replace(flows, lead=f"{flows.lead} {others}")
        yield from (flows, moves)


def _members_section(overview: Overview, analysis: str, column: str, noun: str) -> Section:
    contents, sizes = overview.contents, np.diff(overview.starts)
    count, folds = int(np.count_nonzero(sizes)), list[Fold]()
    chosen = np.sort(largest(min(MOST_PARTITIONS, count), sizes))
    roster = Roster(contents, noun, dict(enumerate(COLOURS)), len(contents.summary["analyses"]) * len(chosen))
    for each in chosen:
        rows = overview.rows(each)
        group = with_the_lone_pooled(contents.nodes(column)[rows])
        line = f"{vertices(len(rows))}, {counted(len(np.unique(group[group >= 0])), noun.lower())}"
        folds.append(roster.fold(overview.label(each), [line], rows, group))
    caption = f"A bar shows the {noun.lower()}s by size. Open a partition for their members. {CUT}"
    caption += f" These are the {len(chosen)} largest partitions; nodes.parquet has all." * (
        len(chosen) < count
    )
    lead = f"Each partition numbers its {noun.lower()}s afresh, so equal numbers need not mean equal members."
    return Section(
        f"{analysis}-members", f"{noun}s: members", lead, [Folds("Each partition", caption, folds)]
    )


class _Tracks:
    """One analysis's part of `tracks.parquet`, which has a partition's nodes once for each of `followed`."""

    def __init__(self, overview: Overview, followed: list[str], analysis: str) -> None:
        table = overview.contents.saved.table("tracks", ["track", "moved"])
        self._track, self._moved, self.sizes = table["track"], table["moved"], np.diff(overview.starts)
        self._first = overview.starts[:-1] * len(followed) + self.sizes * followed.index(analysis)
        self.stayed = overview.figure(f"{analysis}_stayed_share")

    def track(self, partition: int) -> np.ndarray:
        return filled(self._track.slice(self._first[partition], self.sizes[partition]))

    def moved(self, partition: int) -> np.ndarray:
        """1, 0, or `NO_VALUE` for a vertex that the window before lacks."""
        return filled(self._moved.slice(self._first[partition], self.sizes[partition]))

    def movers(self, partitions: np.ndarray) -> np.ndarray:
        """How many vertices moved in each."""
        rows, first = np.flatnonzero(filled(self._moved) == 1), self._first[partitions]
        return np.searchsorted(rows, first + self.sizes[partitions]) - np.searchsorted(rows, first)


class _Blocs:
    """One of the page's `series`. Of a long one, evenly spaced windows are drawn.

    Those are also listed, together with the windows of the largest changes.
    """

    def __init__(
        self, overview: Overview, tracks: _Tracks, windows: np.ndarray, noun: str, series: int
    ) -> None:
        self.overview, self.tracks, self.windows, self.noun = overview, tracks, windows, noun
        movers = tracks.movers(windows)
        changes = largest(LARGEST_CHANGES, movers)
        changes = changes[movers[changes] > 0]
        spaced = (
            np.linspace(0, len(windows) - 1, min(len(windows), MOST_WINDOWS // series)).round().astype(int)
        )
        listed = np.union1d(spaced, changes)
        self.drawn, self.changes, self.listed = (windows[each].tolist() for each in (spaced, changes, listed))
        self.before = {int(windows[each]): int(windows[each - 1]) for each in listed if each}

        needed = sorted({*self.listed, *self.before.values()})
        vertex = overview.contents.vertices(np.concatenate([overview.rows(each) for each in needed]))
        self.vertex = dict(zip(needed, np.split(vertex, np.cumsum(tracks.sizes[needed])[:-1]), strict=True))
        self.count = int(vertex.max()) + 1
        self.group = {each: with_the_lone_pooled(tracks.track(each)) for each in needed}
        grouped = np.concatenate([self.group[each][self.group[each] >= 0] for each in self.drawn])
        colours = dict(zip(commonest(grouped, len(COLOURS)).tolist(), COLOURS, strict=False))
        self.roster = Roster(overview.contents, "Bloc", colours, series * len(listed))

    def flow_section(self, anchor: str, title: str) -> Section:
        colours, drawn = self.roster.colours, self.drawn
        band, bands = {each: self._bands(self.tracks.track(each)) for each in drawn}, len(colours) + 2
        sizes = np.array([np.bincount(band[each], minlength=bands) for each in drawn])
        flows = np.zeros((len(drawn) - 1, bands, bands), np.int64)
        for step, (before, after) in enumerate(pairwise(drawn)):
            old = self._carried(band[before], before, after)
            flows[step].flat = np.bincount((old * bands + band[after])[old != ABSENT], minlength=bands**2)
        caption = "A band is as thick as its bloc has members. A ribbon is those who left it for another."
        caption += " Grey pools smaller blocs and lone vertices." * bool(sizes[:, -2].any())
        caption += " Vertices in no group are left out." * bool(sizes[:, -1].any())
        if len(drawn) < len(self.windows):
            caption += f" Chart and table have {len(drawn)} of {len(self.windows):,} windows, evenly spaced."
        named = [*((str(bloc), colour) for bloc, colour in colours.items()), ("", OTHERS)]
        image = flow(
            self.overview.x[drawn], sizes[:, :-1], flows[:, :-1, :-1], named, axis_label(self.overview)
        )
        rows: list[list[Cell]] = []
        for bloc, size in sorted(zip(colours, sizes.T, strict=False)):
            span = self.overview.period(*(drawn[each] for each in np.flatnonzero(size)[[0, -1]]))
            rows.append([self.roster.swatch(bloc), span, self._core(bloc, 5), number(size.max())])
        headers = "Bloc", "Lasts", "Longest-standing members", "Largest size"
        blocks: list[Block] = [
            Chart("The flow between blocs", caption, image, wide=True),
            Table("The main blocs", "", headers, rows, text_columns=3, wide=True),
        ]
        meaning = f"A bloc is a {self.noun} followed from window to window."
        lead = f"{meaning} It keeps its number where that leaves the most vertices in place."
        finding = Finding(f"Which {self.noun}s does it end with?", self._last_in_words(), meaning)
        return Section(anchor, title, lead, blocks if sizes[:, :-1].any() else [], finding)

    def moves_section(self, anchor: str, title: str) -> Section:
        caption = f"A bar shows the blocs by size. Open a window for their members and who went where. {CUT}"
        if len(self.listed) < len(self.windows):
            caption += (
                f" These are {len(self.listed)} of {len(self.windows):,} windows; tracks.parquet has all."
            )
        folds = Folds("Window by window", caption, list(map(self._fold, self.listed)))
        if np.isnan(self.tracks.stayed[self.windows]).all():
            return Section(anchor, title, "No vertex is in two consecutive windows.", [folds])
        meaning = "Of the vertices that a window shares with the one before, those that kept their bloc."
        stayed = Trend("The share that stayed", meaning, self.tracks.stayed, is_share=True)
        rows: list[list[Cell]] = [
            [
                self.overview.place(each),
                self._largest_flow(each),
                number(np.sum(self.tracks.moved(each) == 1)),
            ]
            for each in self.changes
        ]
        caption, headers = (
            "The windows in which the most vertices moved.",
            ("Window", "The largest flow", "Moved"),
        )
        changes = Table("The largest changes", caption, headers, rows, text_columns=2)
        meaning = "A vertex has moved if its bloc is not the one that it had in the window before."
        finding = Finding(f"Who moved between {self.noun}s?", self._moves_in_words(), meaning)
        return Section(
            anchor, title, "", [trend_chart(self.overview, stayed, [self.windows]), changes, folds], finding
        )

    def _fold(self, window: int) -> Fold:
        rows, group, moved = self.overview.rows(window), self.group[window], self.tracks.moved(window)
        line: list[Cell] = ["The first window"]
        if window in self.before:
            line = self.roster.arrivals(rows[moved == 1], group[moved == 1])
            line = line or ["Nobody moved" if (moved == 0).any() else "All vertices are new"]
        return self.roster.fold(self.overview.place(window), line, rows, group, self._flows(window))

    def _flows(self, window: int) -> list[Flow]:
        before, moved = self.before.get(window, window), self.tracks.moved(window) == 1
        old = self._carried(self.group[before], before, window)
        return flows_of(self.overview.rows(window)[moved], old[moved], self.group[window][moved])

    def _largest_flow(self, window: int) -> Names:
        old, new, rows = self._flows(window)[0]
        way = f"{self.roster.swatch(old).text} \N{RIGHTWARDS ARROW} {self.roster.swatch(new).text}: "
        return replace(self.roster.listed(rows, 3), lead=way)

    def _carried(self, values: np.ndarray, before: int, after: int) -> np.ndarray:
        """The `values` of the vertices of one window for those of another, or `ABSENT`."""
        held = np.full(self.count, ABSENT, np.int32)
        held[self.vertex[before]] = values
        return held[self.vertex[after]]

    def _bands(self, track: np.ndarray) -> np.ndarray:
        """Each vertex's place among the main blocs. After those come all other blocs, and then no group."""
        band = (len(self.roster.colours) + (track == NO_VALUE)).astype(np.int8)
        for index, bloc in enumerate(self.roster.colours):
            band[track == bloc] = index
        return band

    def _core(self, bloc: int, count: int, among: np.ndarray | None = None) -> Names:
        """Those who were in a bloc for the most windows; of equals, the best connected."""
        contents, (windows, degree, row) = self.overview.contents, np.zeros((3, self.count), np.int64)
        for each in self.drawn:
            inside = np.flatnonzero(self.group[each] == bloc)
            vertex, rows = self.vertex[each][inside], self.overview.starts[each] + inside
            windows[vertex] += 1
            degree[vertex] += contents.nodes("degree")[rows]
            row[vertex] = rows
        members = np.flatnonzero(windows) if among is None else among
        return Names(contents.names(row[members[largest(count, windows[members], degree[members])]]))

    def _last_in_words(self) -> str:
        last, group = self.drawn[-1], self.group[self.drawn[-1]]
        text = f"{self.overview.label(last)}: {counted(len(np.unique(group[group >= 0])), 'bloc')}."
        for bloc in commonest(group[group >= 0], 2):
            members = self.vertex[last][group == bloc]
            text += f" Bloc {bloc} has {vertices(len(members))}, such as {self._core(bloc, 3, members)}."
        return text

    def _moves_in_words(self) -> str:
        if not self.changes:
            return "Nobody moved."
        window, usual = self.changes[0], np.nanmedian(self.tracks.stayed[self.windows])
        moved = self.tracks.moved(window)
        share = out_of(int(np.sum(moved == 1)), int(np.sum(moved >= 0)), "vertex", "vertices")
        return (
            f"In the median window {percent(usual)} stayed. The most moved in {self.overview.label(window)}: "
            f"{share}. The largest flow then was {self._largest_flow(window)}."
        )
