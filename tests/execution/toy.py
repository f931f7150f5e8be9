"""A problem whose tally is known in closed form, and whose engine can be told to misbehave."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from harary.execution.tally import Tally
from harary_kernels.runtime.device import CPU, Device, to_host

BINS = 97


@dataclass(frozen=True)
class Toy:
    """Tree `t` adds `t + 1` to bin `t % BINS`, and has two table rows."""

    before_batch: Callable[[range], object] = lambda trees: None
    device: Device = CPU
    batch: int = 64
    least_bytes: int = 3 * 2**20
    count_type = np.int64
    task, unit = "Drawing", "trees"

    def to(self, device):
        return replace(self, device=device)

    def start(self):
        return self

    def run(self, trees):
        self.before_batch(trees)
        tree = np.arange(trees.start, trees.stop)
        bins = np.zeros(BINS, np.int64)
        np.add.at(bins, tree % BINS, tree + 1)
        rows = {"tree": tree.repeat(2), "process": np.full(2 * len(tree), os.getpid(), np.int32)}
        return Tally({"bins": self.device.put(bins)}, {trees: rows})


def slow(seconds):
    return Toy(lambda trees: time.sleep(seconds))


def assert_exact(tally, trees):
    """Each of the first `trees` trees is counted once, and no other."""
    bins = to_host(tally.counts["bins"])
    assert bins.dtype == np.int64
    assert bins.tolist() == [sum(range(each + 1, trees + 1, BINS)) for each in range(BINS)]
    assert tally.sample_columns()["tree"].tolist() == [row // 2 for row in range(2 * trees)]
