"""The program in the manual, run as it stands on the command's output."""

import math
import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from commands import harary, summary_of, table_of
from graphs import random_rows

MANUAL = Path(__file__).parents[3] / "docs" / "frustration.md"


def run_check():
    section = MANUAL.read_text(encoding="utf-8").partition("## Checking the lower bound")[2]
    program = re.search(r"```python\n(.*?)```", section, re.DOTALL)[1]
    assert "harary" not in program.lower()
    exec(program, variables := {})
    return variables["total"]


@pytest.fixture
def analyse(tmp_path, monkeypatch):
    def analyse(*flags):
        weights = np.random.default_rng(0).random(150) + 0.1
        rows = zip(random_rows(0, 30, 150, negative=0.1), weights, strict=True)
        lines = [f"user {a},user {b},{sign * weight}\n" for (a, b, sign), weight in rows]
        Path("edges.csv").write_text("source,target,weight\n" + "".join(lines))
        harary("frustration", "edges.csv", "-o", "out", "--device", "cpu", *flags)
        return summary_of(Path("out"))["frustration"]

    monkeypatch.chdir(tmp_path)
    return analyse


@pytest.mark.parametrize("flags", [[], ["--weighted"], ["--bipartite"], ["--bipartite", "--weighted"]])
def test_the_check_confirms_the_lower_bound(analyse, flags):
    summary = analyse(*flags)
    total = run_check()
    assert total == summary["cycle_amount"] > 0
    certified = total if "--weighted" in flags else math.ceil(total)
    assert certified + summary["exact_gain"] == pytest.approx(summary["lower"], rel=1e-15)


def test_the_check_rejects_inflated_amounts_and_other_signs(analyse):
    analyse()
    for name, column, factor in [("cycles", "amount", 1 + 1e-9), ("edges", "sign", 0)]:
        table = table_of(Path("out"), name)
        forged = pa.array(table[column].to_numpy() * factor)
        pq.write_table(table.drop_columns(column).append_column(column, forged), f"out/{name}.parquet")
        with pytest.raises(AssertionError):
            run_check()
        pq.write_table(table, f"out/{name}.parquet")
