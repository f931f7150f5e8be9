"""Numbers and users' text as the report shows them."""

from ..core.messages import printable

LONGEST_TEXT = 600
LONGEST_NAME = 60
# No-break and ideographic spaces, and the joiners of Persian, Indic scripts and emoji.
PART_OF_WORDS = "\xa0\u202f\u3000\u200c\u200d"


def shown(text: object, longest: int = LONGEST_TEXT) -> str:
    """`text` on one line, with its control characters spelt out, and cut short in the middle if long."""
    whole = str(text)
    if len(whole) > longest:
        tail = longest // 3
        whole = f"{whole[: longest - tail - 1]}…{whole[-tail:]}"
    if whole.isprintable():
        return whole
    return "".join(c if c in PART_OF_WORDS else printable(c) for c in whole).replace("\n", r"\n")


def number(value: float) -> str:
    return f"{value:,.0f}" if value == int(value) and abs(value) < 1e15 else f"{value:,.8g}"


def counted(count: float, one: str, many: str | None = None) -> str:
    """A count with its noun, as in `1 edge` and `2 vertices`."""
    return f"{number(count)} {one if count == 1 else many or one + 's'}"


def vertices(count: int) -> str:
    return counted(count, "vertex", "vertices")


def percent(part: float, whole: float = 1) -> str:
    """A share that reads 0% or 100% only if it is exactly that."""
    if part == 0 or part == whole:
        return "100%" if part else "0%"
    share = 100 * part / whole
    return "<0.1%" if share < 0.05 else ">99.9%" if 99.95 <= share < 100 else f"{share:.1f}%"


def out_of(part: int, whole: int, one: str, many: str | None = None) -> str:
    return f"{number(part)} of {counted(whole, one, many)} ({percent(part, whole)})"


def brief(count: int) -> str:
    """A count in at most five characters, as in `9,999`, `12k` and `3.4M`."""
    for limit, unit, suffix in ((999_500_000, 1e9, "G"), (999_500, 1e6, "M"), (10_000, 1e3, "k")):
        if count >= limit:
            return f"{count / unit:.{count < 10 * unit:d}f}{suffix}"
    return f"{count:,}"
