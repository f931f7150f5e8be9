"""What the template lays out. All text here is plain: the template escapes it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .charts.canvas import Image


@dataclass(frozen=True)
class Name:
    """A vertex as a reader knows it."""

    text: str
    detail: str = ""  # its id if `text` is a name, and its part in a bipartite graph

    def __str__(self) -> str:
        return f"{self.text} ({self.detail})" if self.detail else self.text


@dataclass(frozen=True)
class Names:
    """Some vertices of a set."""

    names: Sequence[str]
    more: int = 0  # how many are left out
    lead: str = ""

    def __str__(self) -> str:
        return self.lead + ", ".join(self.names) + f" and {self.more:,} more" * bool(self.more)


@dataclass(frozen=True)
class Swatch:
    """A group, with the colour that it has in the charts."""

    text: str
    colour: str


Cell = str | Name | Names | Swatch


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    headers: Sequence[str]  # none for a table of labels and values
    rows: Sequence[Sequence[Cell]]
    text_columns: int = 1  # the columns after these hold numbers
    wide: bool = False


@dataclass(frozen=True)
class Chart:
    title: str
    caption: str  # how to read it
    image: Image
    wide: bool = False


@dataclass(frozen=True)
class Fold:
    """A line about one partition, which opens to show its tables."""

    label: str
    bar: Sequence[tuple[str, int]]  # the colour and the size of each group
    line: Sequence[Cell]
    tables: Sequence[Table]


@dataclass(frozen=True)
class Folds:
    title: str
    caption: str
    folds: Sequence[Fold]
    wide: bool = True


Block = Table | Chart | Folds


@dataclass(frozen=True)
class Finding:
    """One answer at the top of the page."""

    question: str
    answer: str
    meaning: str  # the measure behind the answer, in a line


@dataclass(frozen=True)
class Groups:
    """How a picture of the graph could colour its vertices."""

    title: str
    group: np.ndarray  # of each vertex; one without a name is drawn among the others
    names: list[str]


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    lead: str
    blocks: Sequence[Block]
    finding: Finding | None = None
    notes: Sequence[str] = ()  # what may change how to read it
    groups: Groups | None = None


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    sections: Sequence[Section]
