"""Real jobs for the tests of execution: their input, their processes and their tables."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import pyarrow.parquet as pq

from graphs import random_rows

TABLES = ("nodes", "edges", "trees")


def write_edges(path, seed=1):
    rows = {frozenset(row[:2]): row for row in random_rows(seed, 300, 1500).tolist()}.values()
    path.write_text("source,target,sign\n" + "".join(f"{a},{b},{sign}\n" for a, b, sign in rows))
    return path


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
