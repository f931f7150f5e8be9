"""Runs the command line inside the test process."""

import json

import pyarrow.parquet as pq
from typer.testing import CliRunner

from harary.cli.commands import build_app


def harary(*words, code=0):
    """The result of a command, which must exit with `code`."""
    result = CliRunner().invoke(
        build_app(str(words[0])), [str(word) for word in words], catch_exceptions=False
    )
    assert result.exit_code == code, result.output
    assert "Traceback" not in result.output and "unexpected" not in result.stderr
    return result


def summary_of(folder):
    return json.loads((folder / "summary.json").read_text())


def table_of(folder, name):
    return pq.read_table(folder / f"{name}.parquet")


def snapshot(folder):
    """The contents and time of change of each visible file."""
    files = [file for file in folder.rglob("*") if file.is_file() and not file.name.startswith(".")]
    return {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in files}
