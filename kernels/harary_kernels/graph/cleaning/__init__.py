"""The passes over all rows that cleaning takes. Vertices and rows are int32, and signs int8."""

from ...runtime.device import Array, device_of

FATES = ("zeros", "overflows", "dropped_zeros", "loops")


def weigh(value: Array, shift: float, sign_of_zero: int) -> tuple[Array, Array]:
    """The float64 values plus `shift`, and their signs."""
    return device_of(value).twin(__name__).weigh(value, shift, sign_of_zero)


def sort_out(
    source: Array, target: Array, weight: Array, sign: Array, first: Array
) -> tuple[Array, Array, dict[str, int]]:
    """Flags for the rows that lead a pair and for those that repeat one, and counts of the `FATES`.

    `first` is each row's pair's first row. A loop, or a row of sign zero, neither leads nor repeats.
    """
    leads, repeats, counts = device_of(first).twin(__name__).sort_out(source, target, weight, sign, first)
    return leads, repeats, dict(zip(FATES, map(int, counts), strict=True))


def count_repeats(edge_sign: Array, edge: Array, sign: Array) -> tuple[Array, Array]:
    """For each edge, its rows and whether they differ in sign, given the `edge` and `sign` of each repeat."""
    return device_of(edge).twin(__name__).count_repeats(edge_sign, edge, sign)


def are_negative(sign: Array) -> Array:
    return device_of(sign).twin(__name__).are_negative(sign)
