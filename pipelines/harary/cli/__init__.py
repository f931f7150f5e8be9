"""The command line. Commands import their libraries only when they run, so that `--help` is quick."""

import atexit
import gc
import sys

from .root import listing_app


def main() -> None:
    # Imports make many objects and little garbage. Searching them, now and at the exit, slows a small job.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    if sys.argv[1:] in ([], ["--help"], ["--version"]):
        app = listing_app()
    else:
        from .commands import build_app

        app = build_app(sys.argv[1])
    app(prog_name="harary")
