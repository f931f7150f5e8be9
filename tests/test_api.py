"""The typed calls, and what they take and return."""

import inspect
import pickle
import pkgutil
import pydoc
import typing
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path

import pandas as pd
import pytest

import harary
from graphs import EVERY_TABLE, random_rows
from harary.api.keywords import PathLike
from harary.core.options.generate import GenerateOptions
from harary.core.options.reading import ReadOptions
from harary.core.options.running import RunOptions
from harary.jobs.job import option_groups
from harary.jobs.registry import ANALYSES

pytestmark = pytest.mark.filterwarnings("ignore::harary.HararyWarning")

ROWS = [(f"v{a}", f"v{b}", sign) for a, b, sign in random_rows(0, 40, 45).tolist()]
NOT_OPTIONS = {"source", "graph", "graphs", "a", "b", "output", "client"}
# These keywords take more than their option holds, and are converted.
WIDER = {
    "relation": str | int | None,
    "time": str | int | None,
    "holdout_after": str | float | date | None,
    "by": str | int | Sequence[str | int] | None,
    "sign_map": str | Mapping[typing.Any, typing.Any] | None,
    "columns": str | Sequence[str | int] | None,
}


def declared(name):
    if name == "read":
        return {"device": RunOptions.model_fields["device"]} | ReadOptions.model_fields
    groups = [GenerateOptions] if name == "generate" else option_groups(name).values()
    return {key: field for group in groups for key, field in group.model_fields.items()}


@pytest.mark.parametrize("name", [*ANALYSES, "read", "generate"])
def test_each_keyword_is_its_options_declaration(name):
    function, fields = getattr(harary, name.replace("-", "_")), declared(name)
    hints = dict(function.__wrapped__.__annotations__)
    (typed,) = typing.get_args(hints.pop("keywords"))
    types, parameters = hints | typed.__annotations__, inspect.signature(function).parameters
    assert types.keys() - {"return"} == parameters.keys() and not typed.__required_keys__
    assert parameters.keys() - NOT_OPTIONS == fields.keys()
    paths = {Path | None: PathLike | None, tuple[Path, ...]: Sequence[PathLike]}
    for key, field in fields.items():
        assert repr(parameters[key].default) == repr(field.default), key
        assert types[key] == WIDER.get(key, paths.get(field.annotation, field.annotation)), key
        assert f"{key}: {field.description}" in function.__doc__
    with pytest.raises(harary.UsageError, match=f"Did you mean '{key}'"):
        function(**{key + "x": 1})


def test_help_spells_out_the_keywords():
    page = pydoc.render_doc(harary.balance, renderer=pydoc.plaintext)
    assert "trees: int = 1000, *," in page and "overwrite: bool = False" in page and "**" not in page
    assert "client: A Dask client" in page


def test_no_module_takes_the_place_of_a_function():
    assert {module.name for module in pkgutil.iter_modules(harary.__path__)}.isdisjoint(harary.__all__)


def test_a_result_can_be_pickled():
    result = harary.match(ROWS)
    copy = pickle.loads(pickle.dumps(result))
    assert (copy.nodes, copy.edges, copy.summary) == (result.nodes, result.edges, result.summary)


def test_run_takes_a_dict_as_it_takes_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(ROWS).to_csv("in.csv", header=False, index=False)
    Path("job.yaml").write_text(
        "input: in.csv\noutput: out\nseed: 3\nanalyses: {balance: {trees: 7}, match: }"
    )
    config = {
        "input": Path("in.csv"),
        "output": "again",
        "seed": 3,
        "analyses": {"balance": {}, "match": None},
    }
    from_file, from_dict = harary.run("job.yaml"), harary.run(config, {"trees": 7})
    assert from_dict.results["input"].nodes == from_file.results["input"].nodes
    assert config["analyses"] == {"balance": {}, "match": None}
    with pytest.raises(harary.UsageError, match=r"config\['analyses'\]\['balance'\]: .*Did you mean 'trees'"):
        harary.run(config | {"analyses": {"balance": {"tress": 1}}})


def test_files_of_a_result_go_into_its_folder_or_the_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved, unsaved = harary.match(ROWS, output="out"), harary.match(ROWS)
    assert harary.write_report(saved) == tmp_path / "out" / "report.html"
    assert harary.export(harary.load("out"), "graphml") == [Path("out/graph.graphml")]
    assert harary.export(unsaved, "graphml")[0].read_bytes() == Path("out/graph.graphml").read_bytes()
    with pytest.raises(harary.UsageError, match=r"graph\.graphml exists"):
        harary.export(unsaved, "graphml")
    assert "What was read" in harary.write_report(unsaved).read_text()
    with pytest.raises(harary.UsageError, match="must be a result or an output folder, not SignedGraph"):
        harary.write_report(unsaved.graph)


def values_of(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("list")


@pytest.mark.parametrize("table", ["nodes", "edges", "trees"])
def test_a_table_becomes_a_frame(table, device):
    result = harary.balance(ROWS, 7, device=device.name)
    assert values_of(result.to_pandas(table)) == getattr(result, table).to_pydict()
    with pytest.raises(harary.UsageError, match="Did you mean 'nodes'"):
        result.to_pandas("node")
    pytest.importorskip("polars")
    assert result.to_polars(table).to_dict(as_series=False) == getattr(result, table).to_pydict()


@pytest.mark.gpu("cudf")
@pytest.mark.parametrize("device_name", ["cpu", "gpu"])
@pytest.mark.parametrize("name", [name for name, each in ANALYSES.items() if each.inputs == "one"])
def test_a_table_becomes_a_cudf_frame(name, device_name):
    options = ANALYSES[name].options.pick({"components": "largest"}) | EVERY_TABLE.get(name, {})
    result = getattr(harary, name.replace("-", "_"))(ROWS, device=device_name, **options)
    frames = {table: result.to_cudf(table) for table in ANALYSES[name].columns}
    for table, frame in frames.items():
        assert frame.to_arrow().to_pydict() == getattr(result, table).to_pydict()
