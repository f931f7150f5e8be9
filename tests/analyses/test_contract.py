"""What every analysis in the registry must do."""

import inspect
import re

import numpy as np
import pytest

import harary as api
from commands import harary, snapshot, summary_of, table_of
from graphs import EVERY_TABLE, are_close, make_graph, random_rows
from harary.core.analysis import Analysis
from harary.core.graph import GRAPH_COLUMNS
from harary.jobs.registry import ANALYSES
from harary_kernels.runtime.device import CPU, GPU, device_of

pytestmark = [
    pytest.mark.parametrize("name", ANALYSES),
    pytest.mark.filterwarnings("ignore::harary.HararyWarning"),
]
ROWS = random_rows(5, 40, 90)


def call(name, graph, **options):
    graphs = {"one": [graph], "pair": [graph, graph], "many": [[graph, graph]]}[ANALYSES[name].inputs]
    return getattr(api, name.replace("-", "_"))(*graphs, **EVERY_TABLE.get(name, {}), **options)


def declared_tables(name):
    return ({"nodes": {}, "edges": {}} if ANALYSES[name].inputs == "one" else {}) | ANALYSES[name].columns


def tables_of(result):
    shared = {"nodes": result.nodes, "edges": result.edges} if isinstance(result, api.Result) else {}
    return shared | result.tables


def test_it_has_every_part_of_the_protocol(name):
    analysis = ANALYSES[name]
    for part, declared in inspect.getmembers(Analysis, inspect.isfunction):
        if not part.startswith("_"):
            own = getattr(analysis, part)
            assert own is not declared
            assert len(inspect.signature(own).parameters) == len(inspect.signature(declared).parameters) - 1
    assert analysis.name == name and analysis.help.endswith(".") and name.replace("-", "_") in api.__all__
    assert all(
        field.description and not field.is_required() for field in analysis.options.model_fields.values()
    )
    options = analysis.options(**EVERY_TABLE.get(name, {}))
    assert 0 < analysis.cpu_seconds(10**3, options) <= analysis.cpu_seconds(10**6, options)


def test_its_names_are_its_own(name):
    others = [GRAPH_COLUMNS, *(each.columns for each in ANALYSES.values() if each.name != name)]
    for table, columns in ANALYSES[name].columns.items():
        for other in others:
            assert not (
                columns.keys() & other.get(table, {}) if table in ("nodes", "edges") else table in other
            )


@pytest.mark.parametrize("bipartite", [False, True])
def test_its_columns_are_described_and_verified_on_either_device(name, bipartite, device):
    result = call(name, ROWS.tolist(), device=device.name, verify=True, bipartite=bipartite)
    declared = declared_tables(name)
    assert tables_of(result).keys() == declared.keys()
    for table, held in tables_of(result).items():
        descriptions = GRAPH_COLUMNS.get(table, {}) | declared[table]
        assert all(
            field.metadata[b"description"].decode() == descriptions[field.name] for field in held.schema
        )
    on_cpu = tables_of(call(name, ROWS.tolist(), device="cpu", bipartite=bipartite))
    assert all(
        are_close(each, on_cpu[table], ANALYSES[name].tolerance) for table, each in tables_of(result).items()
    )


@pytest.mark.gpu
def test_its_columns_stay_on_the_gpu_until_they_are_asked_for(name):
    result = call(name, make_graph(ROWS, device=GPU))
    held = [vars(result).get(table) or {} for table in ("node_columns", "edge_columns")]
    assert all(device_of(column.values) == GPU for columns in held for column in columns.values())
    assert getattr(result, "graph", result).device == GPU


@pytest.mark.parametrize("rows", [[(0, 0, 1)], [(0, 1, -1)], [(0, 1, 1)]], ids=["no edge", "foes", "friends"])
def test_the_smallest_graphs_get_a_result_or_a_plain_refusal(name, rows, device, tmp_path):
    try:
        call(
            name,
            make_graph(rows, device=device),
            device=device.name,
            output=tmp_path,
            verify=True,
            report=True,
        )
    except api.InputError as error:
        assert rows[0][:2] == (0, 0) and "no edge is left" in str(error)
    else:
        assert summary_of(tmp_path)["analyses"][name]["verified"]["method"]


def test_a_rerun_computes_nothing_and_a_later_check_changes_no_table(name, tmp_path, monkeypatch):
    file, out = tmp_path / "in.csv", tmp_path / "out"
    np.savetxt(file, ROWS, "%d", ",")
    command = [name, *[file] * (1 if ANALYSES[name].inputs == "one" else 2), "-o", out, "--report"]
    command += [
        f"--{key.replace('_', '-')}" if value is True else f"--{key}={value}"
        for key, value in EVERY_TABLE.get(name, {}).items()
    ]
    first, before = harary(*command).stdout, snapshot(out)
    assert summary_of(out)["analyses"][name]["verified"] is False

    monkeypatch.setattr(f"harary.analyses.{name.replace('-', '_')}.compute.run", None)
    assert (harary(*command).stdout, snapshot(out)) == (first, before)
    assert tables_of(call(name, file, output=out)) == {
        table: table_of(out, table) for table in declared_tables(name)
    }
    assert f"Verified {name}" in harary(*command, "--verify").stderr
    assert {path.name for path, now in snapshot(out).items() if now != before[path]} == {"summary.json"}
    assert "up to date" in harary(*command, "--verify").stderr


def test_a_result_in_memory_has_the_report_and_exports_of_its_folder(name, tmp_path):
    graph = make_graph(ROWS, device=CPU)
    call(name, graph, output=tmp_path / "saved", report=True, export="csv")
    result = call(name, graph)
    pages = [api.write_report(result, tmp_path / "unsaved"), tmp_path / "saved" / "report.html"]
    sections = [re.findall(r'<section id="(\w+)"', page.read_text()) for page in pages]
    assert sections[0] == sections[1] and set(sections[0]) - {"input", "network", "run"}
    files = api.export(result, "csv", tmp_path / "unsaved")
    assert {file.stem for file in files} == declared_tables(name).keys()
    assert all(file.read_bytes() == (tmp_path / "saved" / file.name).read_bytes() for file in files)
