"""Sets of samples, as lists of ranges."""

from collections.abc import Iterable

# Samples are drawn 64 to a machine word, so a smaller share would save a worker nothing.
WORD = 64


def merged(ranges: Iterable[range]) -> list[range]:
    """The union of `ranges`, in order and in as few ranges as possible."""
    union: list[range] = []
    for part in sorted(filter(None, ranges), key=lambda part: part.start):
        if union and part.start <= union[-1].stop:
            union[-1] = range(union[-1].start, max(union[-1].stop, part.stop))
        else:
            union.append(part)
    return union


def gaps(within: range, taken: Iterable[range]) -> list[range]:
    """The parts of `within` that no range of `taken` covers."""
    found, reached = [], within.start
    for part in merged(taken):
        found.append(range(reached, min(part.start, within.stop)))
        reached = max(reached, part.stop)
    return [gap for gap in [*found, range(reached, within.stop)] if gap]


def size(ranges: Iterable[range]) -> int:
    return sum(map(len, ranges))


def shares(free: list[range], takers: int, unit: int = WORD) -> list[range]:
    """At most `takers` disjoint parts of `free`, each no longer than an equal share in whole `unit`s."""
    if takers <= 0 or not free:
        return []
    longest = -(-size(free) // (takers * unit)) * unit
    parts = [gap[start : start + longest] for gap in free for start in range(0, len(gap), longest)]
    return sorted(parts, key=len, reverse=True)[:takers]
