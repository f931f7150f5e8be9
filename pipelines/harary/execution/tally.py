"""`Tally`: what some ranges of samples add up to. It is the unit of batches, workers and checkpoints."""

from dataclasses import dataclass, field

import numpy as np

from harary_kernels.runtime.device import Array, Device, to_host

from .ranges import gaps, merged, size

Columns = dict[str, np.ndarray]


@dataclass
class Tally:
    """Exact counts over some samples. Tallies of disjoint sets add up, in any order, to the same values."""

    counts: dict[str, Array] = field(default_factory=dict)  # integers, for each vertex or each edge
    rows: dict[range, Columns] = field(default_factory=dict)  # on the host: each range's table rows
    spans: list[range] = field(init=False)  # the samples counted, in as few ranges as possible
    torn: bool = field(init=False, default=False)  # an exception cut `add` short, so the counts are wrong

    def __post_init__(self) -> None:
        self.spans = merged(self.rows)

    @property
    def samples(self) -> int:
        return size(self.spans)

    def missing(self, samples: int) -> list[range]:
        """The ranges of the first `samples` samples that are not counted yet."""
        return gaps(range(samples), self.spans)

    def overlaps(self, other: "Tally") -> bool:
        return size(merged(self.spans + other.spans)) < self.samples + other.samples

    def add(self, other: "Tally") -> None:
        """Take in `other`, which is on the same device, has other samples, and is not to be used again."""
        if self.torn or other.torn or self.overlaps(other):
            raise ValueError("only whole tallies of different samples add up")
        self.torn = True
        for name, counts in other.counts.items():
            if name in self.counts:
                self.counts[name] += counts
            else:
                self.counts[name] = counts if counts.dtype.kind == "i" else counts.astype(np.int64)
        self.rows |= other.rows
        self.spans = merged(self.spans + other.spans)
        self.torn = False

    def to(self, device: Device, count_type: type = np.int64) -> "Tally":
        counts = {name: device.put(counts, count_type) for name, counts in self.counts.items()}
        return Tally(counts, dict(self.rows))

    def packed(self) -> "Tally":
        """This tally on the host in few and narrow arrays, to be sent or stored. `to` and `add` widen it."""
        if self.torn:
            raise ValueError("a half-added tally cannot be kept")
        counts = {name: narrowed(to_host(counts)) for name, counts in self.counts.items()}
        return Tally(counts, {span: self._columns(span) for span in self.spans})

    def sample_columns(self) -> Columns:
        """The sample table, in order of samples."""
        return self._columns(range(self.spans[-1].stop))

    def _columns(self, samples: range) -> Columns:
        inside = sorted((done for done in self.rows if done.start in samples), key=lambda done: done.start)
        parts = [self.rows[done] for done in inside]
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def narrowed(values: np.ndarray) -> np.ndarray:
    """`values` in the smallest unsigned type that holds them, if that is smaller than their own."""
    if values.dtype.kind != "i" or values.min(initial=0) < 0:
        return values
    smallest = np.min_scalar_type(values.max(initial=0))
    return values.astype(smallest) if smallest.itemsize < values.itemsize else values
