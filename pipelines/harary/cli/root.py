"""The `harary` program itself, without its commands."""

from typing import Annotated

import typer

from harary_kernels import __version__

from .help import PlainGroup, help_by_command


def make_app() -> typer.Typer:
    app = typer.Typer(
        cls=PlainGroup, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False
    )
    app.callback()(_harary)
    return app


def listing_app() -> typer.Typer:
    """An app that can only list the commands."""
    app = make_app()
    for name, described in help_by_command().items():
        app.command(name, **described)(lambda: None)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"harary {__version__}")
        raise typer.Exit


def _harary(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    """Analyse signed graphs (trust, votes, ratings, alliances) on a GPU or the CPU."""
