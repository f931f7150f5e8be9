"""Files that hold several relations among the same vertices, such as likes and dislikes."""

import math

from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..edge_list import excerpt
from ..table.collecting import Collector

EVERY = "all"


class Relations:
    """Passes on the edges of the relation that is asked for. A relation named like a sign gives that sign.

    Without `--relation`, several are read together only if each is named so.
    """

    def __init__(self, name: str, collector: Collector, options: ReadOptions) -> None:
        self.gave_signs = False
        self._name, self._collector, self._wanted = name, collector, options.relation
        self._labels: dict[str, str] = {}  # by number
        self._read: dict[str, float] = {}  # the signs of those that gave edges, by number
        self._number, self._sign, self._is_wanted = "", math.nan, self._wanted in (None, EVERY)

    def start(self, number: str, label: str = "") -> None:
        label = self._labels[number] = label or self._labels.get(number, "")
        self._number, self._sign = (
            number,
            self._collector.values.read_one(label) if label[:1].isalpha() else math.nan,
        )
        self._is_wanted = (
            self._wanted in (None, EVERY, number) or str(self._wanted).casefold() == label.casefold()
        )

    def add_row(self, line: int, source: str, target: str, value: str, text: str) -> None:
        if not self._is_wanted or self._sign == 0:
            self._collector.counts["rows_of_other_relations"] += 1
            return
        self._read[self._number] = self._sign
        if self._sign < 0 and (number := self._collector.values.read_one(value)) > 0:
            value, self.gave_signs = repr(-number), True
        self._collector.add_row(line, source, target, value, text)

    def finish(self) -> dict[str, str]:
        """What was read, for `detected`."""
        listing = ", ".join(
            f"{number} {excerpt(label) if label else ''}".strip()
            for number, label in list(self._labels.items())[:20]
        )
        if self._wanted not in (None, EVERY) and not self._read:
            raise InputError(
                self._name,
                f"has no edge of the relation {excerpt(str(self._wanted))}; it has {listing or 'none'}",
            )
        if self._wanted is None and len(self._read) > 1 and any(map(math.isnan, self._read.values())):
            raise InputError(
                self._name,
                f"holds several relations ({listing}). Choose one with --relation, give each name its sign "
                "with --sign-map NAME=+,NAME=-, or merge them as they are with --relation all",
            )
        read = ", ".join(self._labels.get(number) or number for number in self._read)
        return {"relation": read} if read or self._wanted else {}
