"""`report.html`: an output folder as one page that needs no network and runs no script.

`contents` reads the folder, each module of `sections` says what one analysis found, `charts` draws, and the
template lays the sections out. Every list and picture has a fixed largest size, and so the page has one too.
"""

import os
from importlib.resources import files
from pathlib import Path

from ..core.errors import InputError
from ..storage.saved import SavedResult
from .wording import shown


def write_report(saved: SavedResult, path: str | os.PathLike[str]) -> None:
    """Write the report on whatever `saved` holds."""
    import jinja2

    from .sections import page_of

    try:
        page = page_of(saved)
    except KeyError as error:
        raise InputError(saved.path, f"a key or a column that Harary writes is missing: {error}") from error
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["shown"] = shown
    folder = files(__name__)
    template = environment.from_string((folder / "template.html").read_text("utf-8"))
    html = template.render(page=page, style=(folder / "style.css").read_text("utf-8"))
    Path(path).write_text(html, "utf-8")
