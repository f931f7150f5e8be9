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


Cell = str | Name | list[Name]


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
    blocks: Sequence[Table | Chart]
    finding: Finding | None = None
    notes: Sequence[str] = ()  # what may change how to read it
    groups: Groups | None = None


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    sections: Sequence[Section]
