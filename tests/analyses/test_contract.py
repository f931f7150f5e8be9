"""What every analysis in the registry must do."""

import inspect
import re
from functools import cache

import numpy as np
import pytest

import harary as api
from analyses.ways import COMPARISONS, Case, command, ways_of, write_inputs
from commands import harary, snapshot, summary_of, table_of
from graphs import EVERY_TABLE, are_close, make_graph, random_rows
from harary.core.analysis import Analysis
from harary.core.graph import GRAPH_COLUMNS
from harary.jobs.registry import ANALYSES
from harary_kernels.runtime.device import CPU, GPU, device_of

pytestmark = pytest.mark.filterwarnings("ignore::harary.HararyWarning")
ROWS = random_rows(5, 40, 90)
# With weights, loops, zeros, and pairs that repeat, conflict or cancel.
UNTIDY_ROWS = [
    *((a, b, sign * (1 + at % 3)) for at, (a, b, sign) in enumerate(random_rows(6, 16, 60).tolist())),
    *[(1, 20, 2), (20, 1, -1), (2, 21, 1), (21, 2, -1), (3, 21, 0), (21, 4, 1)],
]
# Every vertex is like every other, so nothing but a search can order them.
RING = [(at, (at + step) % 12, sign) for at in range(12) for step, sign in [(1, 1), (2, -1), (5, 1)]]
CONFLICTS = "Pairs with rows of both signs"
TIMED = [name for name, each in ANALYSES.items() if "time_limit" in each.options.model_fields]


@pytest.fixture(params=ANALYSES)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    settings = {"threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1", "memory_limit": 0}
    with distributed.Client(n_workers=2, set_as_default=False, **settings) as opened:
        yield opened


@pytest.fixture(scope="module")
def run_in(tmp_path_factory, client):
    """Gives the outcome of the command on the CPU, and a function that runs the same case in one way."""

    @cache
    def inputs_of(rows):
        return write_inputs(tmp_path_factory.mktemp("inputs"), rows)

    @cache
    def by_command(name, rows, **options):
        return command(new_case(name, options, rows).sharing(device="cpu"))

    def new_case(name, options, rows):
        return Case(name, options, inputs_of(rows), tmp_path_factory.mktemp("case") / "out", client=client)

    def run(way, name, options, rows, device):
        case = new_case(name, options, tuple(rows)).sharing(device=device.name)
        return by_command(name, tuple(rows), **options), lambda: ways_of(name)[way](case)

    return run


def in_every_way(names):
    return pytest.mark.parametrize(("name", "way"), [(name, way) for name in names for way in ways_of(name)])


def assert_same_tables(found, expected, tolerance):
    assert found.tables.keys() == expected.tables.keys()
    for key, table in expected.tables.items():
        assert found.tables[key].column_names == table.column_names
        assert are_close(found.tables[key], table, tolerance), key


@in_every_way(ANALYSES)
def test_every_way_gives_the_same_tables_warnings_and_exit_code(name, way, run_in, device):
    expected, run = run_in(way, name, EVERY_TABLE.get(name, {}), UNTIDY_ROWS, device)
    found = run()
    assert_same_tables(found, expected, 0 if device == CPU else ANALYSES[name].tolerance)
    assert found.kinds_of_warning == expected.kinds_of_warning
    assert found.exit_code in (None, expected.exit_code) and expected.exit_code == 0
    keeps_both_signs = name in ("canonical", *COMPARISONS)
    assert sum(CONFLICTS in each for each in found.warnings) == (not keeps_both_signs)


@in_every_way(TIMED)
def test_no_way_hides_that_time_ran_out_even_on_a_rerun(name, way, run_in, device):
    expected, run = run_in(way, name, {"time_limit": 1e-9}, RING, device)
    assert expected.exit_code == (3 if name in ("canonical", *COMPARISONS) else 0)
    for found in (run(), run()):
        assert re.search("time limit|[Uu]ndecided", " ".join([found.answer, *found.warnings]))
        assert found.exit_code in (None, expected.exit_code)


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
            assert own is not declared or (part == "sections_across" and analysis.inputs != "one")
            assert len(inspect.signature(own).parameters) == len(
                inspect.signature(declared).parameters.keys() - {"self"}
            )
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
    words = [name, *[file] * (1 if ANALYSES[name].inputs == "one" else 2), "-o", out, "--report"]
    words += [
        f"--{key.replace('_', '-')}" if value is True else f"--{key}={value}"
        for key, value in EVERY_TABLE.get(name, {}).items()
    ]
    first, before = harary(*words).stdout, snapshot(out)
    assert summary_of(out)["analyses"][name]["verified"] is False

    monkeypatch.setattr(f"harary.analyses.{name.replace('-', '_')}.compute.run", None)
    assert (harary(*words).stdout, snapshot(out)) == (first, before)
    assert tables_of(call(name, file, output=out)) == {
        table: table_of(out, table) for table in declared_tables(name)
    }
    assert f"Verified {name}" in harary(*words, "--verify").stderr
    assert {path.name for path, now in snapshot(out).items() if now != before[path]} == {"summary.json"}
    assert "up to date" in harary(*words, "--verify").stderr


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
