"""The benchmarks run from this repository alone. Their figures are not tested."""

import subprocess
import sys
from pathlib import Path

import pytest

import harary

FOLDER = Path(__file__).parents[1] / "benchmarks"


def run(script, *arguments):
    command = [sys.executable, FOLDER / script, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.filterwarnings("ignore::harary.HararyWarning")
def test_the_generated_graphs_have_their_sizes_and_shapes(tmp_path):
    run("make_graphs.py", tmp_path, "social-1m", "grid-500")
    social, grid = (harary.read(tmp_path / f"{name}.csv") for name in ("social-1m", "grid-500"))
    assert (grid.node_count, grid.edge_count, grid.degree.max()) == (250_000, 499_000, 4)
    assert social.origin.counts["rows"] == 10**6 and social.node_count == pytest.approx(170_000, rel=0.01)
    assert social.degree.max() == pytest.approx(3_500, rel=0.1)
    across = 2 * 0.08 * 0.92
    assert social.negative_edge_count / social.edge_count == pytest.approx(
        across * 0.93 + (1 - across) * 0.07, rel=0.1
    )


@pytest.mark.parametrize(
    "command",
    [
        "balance --device cpu",
        "clustering --no-rivals",
        "frustration",
        "matching",
        "samplers --trees 8",
        "triangles --device cpu --centrality",
        "prediction",
        "reading --small-files 3 --repeats 1",
        "groups",
        "canonical --families",
    ],
)
def test_a_benchmark_prints_its_table(command, tmp_path):
    (file, _), (script, *flags) = harary.generate(nodes=30).write(tmp_path / "tiny.csv"), command.split()
    assert "| tiny.csv |" in run(f"{script}.py", file, *flags)


def test_the_benchmark_of_time_limits_prints_its_table():
    assert "| poles |" in run("time_limits.py", "--edges", 50, "--families", "ring", "--searches", "poles")


def test_the_benchmark_of_partitions_prints_its_table():
    table = run("partitions.py", "--partitions", 2, "--device", "cpu", "--analyses", "match", "--no-baseline")
    assert "| match, 2 partitions |" in table


def test_the_benchmark_of_logs_prints_its_table(tmp_path):
    run("shuffle.py", "write", tmp_path / "log", "--rows", 2000, "--keys", 4)
    assert "| log | 0 |" in run("shuffle.py", "run", tmp_path / "log", "--workers", 0, "--digest")


def test_the_multicut_benchmark_prints_its_table():
    assert "| regions-100 | fast |" in run("multicut.py", "regions-100", "--no-peer", "--effort", "fast")


def test_the_benchmark_of_projections_prints_its_table():
    assert "| 20x50x400 | agreement |" in run("projection.py", "20x50x400", "--device", "cpu")


def test_the_benchmark_of_bounds_prints_its_table():
    assert "| cells 30x30 |" in run("bounds.py", "--cells", "30x30", "--limits", 0)
