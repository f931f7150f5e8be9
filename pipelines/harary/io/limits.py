"""The largest inputs that Harary reads. Each is above real use, and past it reading stops at once."""

MAX_LINE_BYTES = 16 << 20  # also of a row that spans lines inside quotes
MAX_FIELDS = 100_000  # in a row of a matrix
MAX_COLUMNS = 10_000  # of an edge list
MAX_LINES_IN_ROW = 1000
MAX_ID_BYTES = 64 << 10
MAX_VERTICES = 2**30 - 1  # the hash that picks a parent shifts a vertex left by two
MAX_ROWS = 2**31 - 1  # rows and edges have 32-bit indices
MAX_BAD_ROWS = 1_000_000

# An isolated vertex that a header declares takes no room in the file, so the file's size cannot bound these.
# The limit is for all files of one input together.
MAX_DECLARED_ISOLATED_VERTICES = 10_000_000

# Edge lists shrink 3 to 30 times, and mostly empty matrices some hundred times.
MAX_DECOMPRESSION_RATIO = 500
RATIO_APPLIES_FROM_BYTES = 64 << 20
SHORTEST_TEXT_ROW = 6  # bytes, as in "1,2,1\n": what a row of a binary table counts for
MAX_NESTED_COMPRESSION = 3
MAX_TAR_HEADER_BYTES = 256 << 10  # a long name, or extended attributes


def most_bytes_from(stored: int) -> int:
    """What `stored` bytes may expand to."""
    return max(RATIO_APPLIES_FROM_BYTES, MAX_DECOMPRESSION_RATIO * stored)
