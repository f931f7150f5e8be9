"""Notices a sign column without negative values, such as ratings or labels, and suggests how to read it."""

import math
from collections.abc import Iterator

import numpy as np

from harary_kernels.runtime.arrays import extremes
from harary_kernels.runtime.device import Array, to_host

from ..core.errors import InputError
from ..core.graph import Origin, ValueRange
from ..core.options.reading import ReadOptions

SIGN_BIT = 2**63
SAMPLED_VALUES = 10_000


def require_signs(origin: Origin, options: ReadOptions) -> None:
    """Raise an `InputError` if the input's values vary, none is negative, and `options` do not say why."""
    values = origin.values
    if values is None or options.threshold is not None or options.sign_map:
        return
    has_costs = origin.detected.get("format") == "multicut"  # whose signs the format defines
    if not has_costs and values.lowest < values.highest and not _has_negative(values, options):
        raise InputError(
            origin.name,
            f"no value is negative: they run from {values.lowest:g} to {values.highest:g}, so every edge "
            f"would be positive. Give {values.suggestion} to split them, or --threshold 0 if that is meant",
        )


def about_signs(values: ValueRange | None, options: ReadOptions) -> Iterator[str]:
    if values is not None and not _has_negative(values, options):
        varies = values.lowest < values.highest
        if options.backbone and not varies:  # which makes signs of its own
            return
        advice = f"Give {values.suggestion} to split them." if varies else "So all rows have one sign."
        yield f"No value is negative: they run from {values.lowest:g} to {values.highest:g}. {advice}"


def range_of(value: Array) -> ValueRange:
    """The range of some finite float64 values. Floats of one sign grow in magnitude with their bits."""
    least, greatest = extremes(value.view(np.uint64))
    if greatest < SIGN_BIT:
        bits = [least, greatest]
    else:
        highest = extremes(value.view(np.int64))[1]
        bits = [greatest, highest if highest >= 0 else least]
    lowest, highest = (np.array(bits, np.uint64).view(np.float64) + 0.0).tolist()
    sample = to_host(value[:: -(-len(value) // SAMPLED_VALUES)]) if lowest >= 0 else np.empty(0)
    return ValueRange(lowest, highest, _suggestion(lowest, highest, sample))


def _has_negative(values: ValueRange, options: ReadOptions) -> bool:
    threshold = options.threshold or 0.0
    return values.lowest < threshold or (values.lowest == threshold and options.zeros == "negative")


def _suggestion(lowest: float, highest: float, sample: np.ndarray) -> str:
    """A map for two labels, the middle of a usual scale, or else the median as a threshold."""
    middles = []
    if len(sample):
        if lowest.is_integer() and highest == lowest + 1 and np.isin(sample, [lowest, highest]).all():
            return f"--sign-map {lowest:.0f}=-,{highest:.0f}=+"
        if highest <= 1:
            middles.append(0.5)
        elif highest <= 10:
            middles.append((min(math.floor(lowest), 1) + math.ceil(highest)) / 2)
        elif highest <= 100:
            middles.append(50.0)
        middles.append(float(np.quantile(sample, 0.5, method="lower")))
    middles.append(lowest / 2 + highest / 2)
    short = (float(f"{middle:.{digits}g}") for middle in middles for digits in (3, 17))
    return f"--threshold {next((each for each in short if lowest < each < highest), highest)!r}".removesuffix(
        ".0"
    )
