"""Times warm Python calls on an Arrow table of 500 rows.

python benchmarks/small_calls.py
"""

import warnings
from functools import partial

import harary
from measure import median_seconds, print_header, print_row
from partitions import log_of


def main() -> None:
    warnings.simplefilter("ignore", harary.HararyWarning)
    table = log_of(partitions=1, rows=500).drop_columns("team")
    print_header("Call", "Median of 300, ms")
    for name in ("read", "match", "triangles", "balance"):
        print_row([name, f"{1000 * median_seconds(partial(getattr(harary, name), table), 300):.1f}"])


if __name__ == "__main__":
    main()
