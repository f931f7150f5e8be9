"""The command line. Commands import their libraries only when they run, so that `--help` is quick."""

import sys

from .root import listing_app


def main() -> None:
    if sys.argv[1:] in ([], ["--help"], ["--version"]):
        app = listing_app()
    else:
        from .commands import build_app

        app = build_app(sys.argv[1])
    app(prog_name="harary")
