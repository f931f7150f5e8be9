"""Paths as users write them."""

import os
from pathlib import Path


def user_path(path: str | os.PathLike[str]) -> Path:
    """`path` with its `~` expanded. As in a shell, a `~name` that is no user's stays as it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
