"""Cuts a graph's rows at moments in time. Each side is cleaned by itself, so neither can shape the other."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.arrays import select

from ...algorithms.arcs import Arcs, arcs_of
from ...core.arrays import text_array
from ...core.errors import InputError, OptionError
from ...core.graph import Rows, SignedGraph
from ...graphs.cleaning import clean, weigh_rows
from ...io.edge_list import Place
from ...io.table.times import read_times

_DATES_IN_DIGITS = {4: "%Y", 8: "%Y%m%d"}


def moment_of(text: str, time_format: str | None) -> int:
    """The microseconds since 1970 of a time that is written as in the column, or in any plain way."""
    column, cause = pa.chunked_array([text_array([text])]), ""
    for form in (time_format, None, _DATES_IN_DIGITS.get(len(text))):
        try:
            with suppress(OverflowError):
                times = read_times(column, form, lambda _: Place("", 1))
                if not times.unreadable[0]:
                    return int(times.microseconds[0])
        except InputError as error:
            cause = f" ({error.cause.partition(';')[0]})"
    raise OptionError(
        f"holdout_after = {text!r}: must be a time as in its column, or one such as 2014-06-30 "
        f"or 2014-06-30T12:00+02:00{cause}",
        "holdout_after",
    )


def written(moment: int) -> str:
    """`moment` in ISO 8601."""
    unit = "us" if moment % 10**6 else "s"
    return str(np.datetime_as_string(np.datetime64(int(moment), "us"), unit, "UTC"))  # type: ignore[call-overload]


def arcs_among(graph: SignedGraph, flags: np.ndarray) -> Arcs:
    """The arcs of the flagged rows, as if the input had no others."""
    assert graph.time is not None
    chosen = select(graph.device.put(flags))
    rows = Rows._make(chosen.take(graph.device.put(each)) for each in graph.rows)
    time, options = graph.time[flags], graph.options
    if options.min_abs:  # it has marked rows by the weight of their pair over all times, so mark them afresh
        rows = weigh_rows(*rows[:3], options.model_copy(update={"threshold": None}))
        clean(graph.node_count, rows, options, time, graph.origin.detected.get("format"), options.min_abs)
    return arcs_of(replace(graph, rows=rows, time=time))
