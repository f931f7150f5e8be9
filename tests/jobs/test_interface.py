"""The command line and the Python calls."""

import subprocess
import sys

import pyarrow as pa
import pytest

import harary as api
from commands import harary, snapshot, summary_of
from graphs import make_graph, random_rows
from harary.analyses.balance import compute as balance
from harary.analyses.balance import engine
from harary.core import devices
from harary.jobs.job import option_groups
from harary.jobs.registry import ANALYSES


def test_help_and_import_load_no_heavy_library():
    code = (
        "import sys, harary, harary.cli.commands\n"
        "harary.cli.commands.build_app()(['balance', '--help'], standalone_mode=False)\n"
        "heavy = {'cupy', 'cudf', 'cugraph', 'dask', 'numba', 'numpy', 'pyarrow', 'pandas', 'scipy'}\n"
        "sys.exit(', '.join(heavy & sys.modules.keys()) or 0)"
    )
    process = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert process.returncode == 0 and "--trees" in process.stdout, process.stderr


def test_the_quick_help_is_the_real_one():
    quick = subprocess.run([sys.executable, "-m", "harary", "--help"], capture_output=True, text=True)
    assert quick.stdout.split()[2:] == harary("--help").stdout.split()[2:]


@pytest.mark.parametrize("name", ANALYSES)
def test_every_option_is_a_flag_with_help(name):
    import typer

    from harary.cli.commands import build_app

    flags = {
        flag: each.help
        for each in typer.main.get_command(build_app()).commands[name].params
        for flag in each.opts
    }
    for group in option_groups(name).values():
        assert all(flags["--" + key.replace("_", "-")] for key in group.model_fields)
    assert "bool" not in harary(name, "--help").stdout.lower()


def test_a_missing_gpu_is_an_error_for_gpu_and_a_note_for_auto(edges, out, monkeypatch):
    monkeypatch.setattr(devices, "gpu_problem", lambda: "the driver is absent.")
    assert "the driver is absent" in harary("balance", edges, "-o", out, "--device", "gpu", code=2).stderr
    assert not out.exists()
    assert "Device: cpu" in harary("balance", edges, "-o", out).stderr


def test_doctor_runs_a_kernel(device):
    lines = [line.split() for line in harary("doctor").stdout.splitlines()]
    assert [device.name.upper(), "kernel", "ok"] in lines


def test_a_crash_exits_4_never_1(edges, monkeypatch):
    from typer.testing import CliRunner

    from harary.cli.commands import build_app

    monkeypatch.setattr("harary.analyses.isomorphic.compute.run", lambda *_: 1 / 0)
    result = CliRunner().invoke(build_app(), ["isomorphic", str(edges), str(edges)])
    assert result.exit_code == 4 and "ZeroDivisionError" in result.stderr and "Traceback" not in result.stderr


def test_python_takes_graphs_and_tables_and_stores_results_like_the_command(edges, out):
    graph = api.read(edges)
    result = api.balance(graph, trees=20, output=out)
    before = snapshot(out)
    assert "up to date" in harary("balance", edges, "-o", out, "--trees", 20).stderr
    again = api.balance(edges, trees=20, output=out)
    assert (again.nodes, again.edges, again.trees) == (result.nodes, result.edges, result.trees)
    assert api.load(out).edges == result.edges and snapshot(out) == before

    table = pa.table({"source": ["<b>", "b"], "target": ["b", "c"], "sign": [1, -1]})
    assert api.balance(table, output=out / "frame").nodes["node"].to_pylist() == ["<b>", "b", "c"]
    with pytest.raises(api.UsageError, match="contents differ"):
        api.balance(table.slice(1), output=out / "frame")


@pytest.mark.parametrize(
    "keywords, message",
    [
        ({"tress": 5}, "Did you mean 'trees'"),
        ({"trees": 0}, "greater than or equal to 1"),
        ({"trees": True}, "not a switch"),
        ({"duplicates": "sum"}, "give duplicates to harary.read"),
        ({"report": True}, "need output"),
    ],
)
def test_python_mistakes(edges, keywords, message):
    with pytest.raises(api.UsageError, match=message):
        api.balance(api.read(edges), **keywords)


@pytest.mark.parametrize(
    "device_name, library",
    [("cpu", "scipy"), pytest.param("gpu", "cugraph", marks=pytest.mark.gpu("cugraph"))],
)
def test_verify_passes_right_results_and_fails_wrong_ones(device_name, library, edges, out, monkeypatch):
    command = ["balance", edges, "--verify", "--device", device_name, "--trees", 50]
    for majority in ("largest-component", "larger-side"):
        harary(*command, "-o", out / majority, "--majority", majority)
        assert summary_of(out / majority)["analyses"]["balance"]["verified"]["library"] == library

    right = engine.largest_component_sides
    monkeypatch.setattr(engine, "largest_component_sides", lambda *arguments: ~right(*arguments))
    assert "differ on the majority" in harary(*command, "-o", out / "wrong", code=4).stderr
    assert not (out / "wrong" / "summary.json").exists()


@pytest.mark.gpu
@pytest.mark.parametrize("shape, chosen", [("ring", "gpu"), ("random", "cpu")])
def test_auto_moves_a_deep_graph_to_the_gpu(shape, chosen, monkeypatch):
    ring = [(vertex, (vertex + 1) % 400, 1) for vertex in range(400)]
    graph = make_graph(ring if shape == "ring" else random_rows(0, 100, 400))
    monkeypatch.setattr(balance, "cpu_seconds", lambda *_: devices.GPU_READY_SECONDS / 4)
    assert api.balance(graph, 10).graph.device.name == chosen


@pytest.mark.gpu
def test_graphbplus_moves_a_deep_graph_too(tmp_path, monkeypatch):
    (tmp_path / "in.csv").write_text("a,b,sign\n" + "".join(f"{v},{(v + 1) % 400},-1\n" for v in range(400)))
    monkeypatch.setattr(balance, "cpu_seconds", lambda *_: devices.GPU_READY_SECONDS / 4)
    assert "gpu after all" in harary("graphbplus", tmp_path / "in.csv", 10, tmp_path / "auto.csv").stderr
    harary("graphbplus", tmp_path / "in.csv", 10, tmp_path / "cpu.csv", "--device", "cpu")
    assert (tmp_path / "auto.csv").read_bytes() == (tmp_path / "cpu.csv").read_bytes()


def test_a_tree_table_that_memory_cannot_hold_is_refused_before_any_tree(edges, out, monkeypatch):
    monkeypatch.setattr("harary_kernels.runtime.device.Device.free_bytes", lambda _: 2**31)
    assert "GiB of memory" in harary("balance", edges, "-o", out, "--trees", 10**9, code=2).stderr
