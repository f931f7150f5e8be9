"""The `harary` command with a pause after each batch, so that a test can stop it in mid-run on any host.

Dask's workers import this module again as they start, so they pause too.
"""

import sys
import time

from harary.execution.local_sampler import LocalSampler

fill = LocalSampler.fill


def fill_slowly(batches, trees):
    for step in fill(batches, trees):
        print("drew a batch", file=sys.stderr, flush=True)
        time.sleep(0.25)
        yield step


LocalSampler.fill = fill_slowly

if __name__ == "__main__":
    from harary.cli import main

    main()
