"""What a test needs beyond Harary. Without it the test skips and says why, but where `CI` is set it fails."""

import importlib
import os
import shutil

import pytest


def give_up(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(*names, hint):
    """The path of the first of `names` that is installed."""
    return next(filter(None, map(shutil.which, names)), None) or give_up(
        f"needs {' or '.join(names)}: {hint}"
    )


def module(name):
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        give_up(f"needs the Python package {error.name}")
