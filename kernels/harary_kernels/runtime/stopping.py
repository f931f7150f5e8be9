"""Lets a time limit end a CPU kernel between its steps. A GPU runs a call to its end."""

from collections.abc import Callable, Iterator

Stop = Callable[[], bool]

WORK_BETWEEN_POLLS = 2**22


def never() -> bool:
    return False


def until(stop: Stop, steps: int, work: int) -> Iterator[tuple[int, int]]:
    """Yield the bounds of runs of `steps`, until `stop`. A step touches about `work` elements."""
    length = max(WORK_BETWEEN_POLLS // max(work, 1), 1)
    for begin in range(0, steps, length):
        if stop():
            return
        yield begin, min(begin + length, steps)
