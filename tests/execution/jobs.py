"""Real jobs for the tests of execution: their input, their processes and their tables."""

import os
import signal
import subprocess
import sys
import time
import warnings
from contextlib import contextmanager, suppress

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

import harary
from graphs import random_rows
from harary.graphs import surveying
from harary.io import pieces
from harary.jobs import sharing, shuffling
from harary.storage import tables

TABLES = ("nodes", "edges", "trees")


def write_edges(path, seed=1):
    rows = {frozenset(row[:2]): row for row in random_rows(seed, 300, 1500).tolist()}.values()
    path.write_text("source,target,sign\n" + "".join(f"{a},{b},{sign}\n" for a, b, sign in rows))
    return path


def log_of(seed, rows=1200, vertices=14, text=False):
    """A frame in which half of the rows have one key, and most pairs repeat."""
    chance = np.random.default_rng(seed)
    ends = chance.integers(0, vertices, (2, rows))
    return pd.DataFrame(
        {
            "source": [f"v{each}" for each in ends[0]] if text else ends[0],
            "target": [f"v{each}" for each in ends[1]] if text else ends[1],
            "weight": chance.choice([-1, 0, 0.1, 0.2, -0.3, 2], rows),
            "region": np.where(chance.random(rows) < 0.5, "big", chance.choice([*"abcdef", ""], rows)),
            "when": 1_400_000_000 + 86_400 * chance.integers(0, 300, rows),
        }
    )


def outcome(source, output, client=None, **config):
    """The tables, counts and warnings of a small job."""
    config = {
        "input": source,
        "output": output,
        "device": "cpu",
        "analyses": {"balance": {"trees": 8}},
    } | config
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", harary.HararyWarning)
        saved = harary.run(config, client=client).results["input"]
    said = sorted(str(each.message) for each in caught if each.category is harary.HararyWarning)
    found = {name: saved.table(name) for name in saved.table_names}
    found = {name: (each.schema.types, each.to_pydict()) for name, each in found.items()}
    for key in ("reader", "cleaner"):
        saved.summary["input"]["detected"].pop(key, None)
    return found | {key: saved.summary[key] for key in ("input", "graph")} | {"warnings": said}


def use_small_pieces(patch=setattr):
    """Make a log of a thousand rows many pieces, buckets and parts, in the process that calls this."""
    patch(sharing, "PIECE_ROWS", {"cpu": 150, "gpu": 150})
    patch(tables, "PART_ROWS", 250)
    patch(pieces, "LEAST_BYTES_FOR_CUDF", 0)
    for module in (surveying, shuffling):
        patch(module, "PAIRS_PER_SAMPLE", 1)


def tables_of(result):
    return {name: getattr(result, name).to_pydict() for name in TABLES}


def tables_in(folder):
    return {name: pq.read_table(folder / f"{name}.parquet").to_pydict() for name in TABLES}


def tls_flags(client, folder):
    """The flags with which one more worker joins a cluster that has throwaway keys."""
    keys = client.security.get_tls_config_for_role("worker")
    for kind in ("ca_file", "cert", "key"):
        (folder / kind).write_text(keys[kind])
    return [f"--tls-{kind.replace('_', '-')}={folder / kind}" for kind in ("ca_file", "cert", "key")]


def wait_until(condition, seconds=200):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


@contextmanager
def running(module, *arguments):
    """`python -m module` in a process group of its own, of which nothing is left afterwards."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(
        command, env=env, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
