"""`Lazy`: a value that an executor makes when it is needed, on the worker that has its inputs."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any


class Lazy:
    """The value of `function(*arguments, *inputs)`, where each of the `inputs` is lazy too.

    One that is an input is made once, and kept for as long as this object lives. On a cluster a kept table
    goes to its worker's disk, and Dask makes it again if that worker is lost.
    """

    def __init__(self, function: Callable[..., Any], *arguments: Any, inputs: Sequence["Lazy"] = ()) -> None:
        self.function, self.inputs = partial(function, *arguments), inputs
        self.kept: list[Any] = []  # the value or its future, once there is one

    @classmethod
    def of(cls, kept: Any) -> "Lazy":
        """The input that an executor has already started to make."""
        lazy = cls(itself)
        lazy.kept = [kept]
        return lazy

    def keep(self, make: Callable[["Lazy"], Any]) -> Any:
        """What `make` gave for it the first time. It then lets go of its inputs."""
        if not self.kept:
            self.kept, self.inputs = [make(self)], ()
        return self.kept[0]


def itself(value: Any) -> Any:
    """The function of a `Lazy` that stands for a given value, or for its one input."""
    return value
