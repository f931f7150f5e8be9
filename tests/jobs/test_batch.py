import pytest

import harary as api
from commands import harary, snapshot, summary_of, table_of
from harary.io import Source


def test_a_failed_input_stops_no_other_and_a_rerun_does_only_what_is_left(
    write_edges, write_config, out, monkeypatch
):
    good, bad = write_edges("data/a.csv"), write_edges("data/b.csv", 1)
    write_edges("data/c.csv", 2)
    bad.write_text(bad.read_text() + "1,2,what\n")
    config = write_config("inputs: data/*.csv\noutput: out\nanalyses: [balance, match]")
    reads, read = [], Source.read
    monkeypatch.setattr(
        Source, "read", lambda own, *rest: reads.append(own.files[0].path.name) or read(own, *rest)
    )

    assert "b.csv, line" in harary("run", config, code=4).stderr.partition("Error: 1 failed")[2]
    assert reads == ["a.csv", "b.csv", "c.csv"]
    overview = table_of(out, "overview").to_pylist()
    assert [(row["input"], row["failed"]) for row in overview] == [("a", False), ("b", True), ("c", False)]
    assert overview[0]["match_pairs"] == summary_of(out / "a")["match"]["pairs"]
    assert overview[1]["edges"] is None

    before = snapshot(out / "a")
    write_edges("data/b.csv", 1)
    harary("run", config)
    assert reads[3:] == ["b.csv"] and snapshot(out / "a") == before
    assert table_of(out, "overview")["failed"].to_pylist() == [False] * 3
    assert table_of(out / "a", "nodes")["status"] == api.balance(good).nodes["status"]


def test_inputs_have_their_own_options_and_names(write_edges, write_config):
    write_edges("x/edges.csv"), write_edges("y/edges.csv")
    config = write_config(
        "inputs: ['*/edges.csv', {path: x/edges.csv, name: two, bipartite: true}]\noutput: out"
    )
    outcome = api.run(config, {"trees": 5})
    assert list(outcome.results) == ["x-edges", "y-edges", "two"] and not outcome.failures
    assert ["part" in saved.nodes.column_names for saved in outcome.results.values()] == [False, False, True]
    assert outcome.overview["balance_trees"].to_pylist() == [5] * 3


def test_a_folder_gives_a_graph_for_each_file_but_not_for_the_config_or_the_output(write_edges, write_config):
    write_edges("a.csv"), write_edges("b.txt", 1)
    for _ in range(2):
        assert list(api.run(write_config("inputs: .\noutput: out")).results) == ["a", "b"]


def test_workers_give_small_inputs_the_same_tables(write_edges, write_config):
    pytest.importorskip("distributed")
    for seed in range(3):
        write_edges(f"data/{seed}.csv", seed)
    config = write_config("inputs: data/*.csv\noutput: out\nanalyses: [balance, match]\ndevice: cpu")
    alone = api.run(config)
    spread = api.run(config, {"output": config.parent / "spread", "workers": 2})
    assert not spread.failures
    for name, saved in alone.results.items():
        assert all(saved.table(table) == spread.results[name].table(table) for table in saved.table_names)


@pytest.fixture
def client():
    distributed = pytest.importorskip("distributed")
    with distributed.Client(n_workers=1, processes=True, dashboard_address=None, host="127.0.0.1") as opened:
        yield opened


def test_workers_elsewhere_read_small_inputs_themselves_or_are_sent_them(
    client, write_edges, tmp_path, monkeypatch, caplog
):
    files = [write_edges(f"data/{seed}.csv", seed) for seed in range(2)]
    (tmp_path / "data" / "bad.csv").write_text("1,2,1\n2,3,what\n")
    (tmp_path / "names.csv").write_text("id,name\n1,Ann\n999,Nobody\n")
    config = {"inputs": "data/*.csv", "analyses": ["match"], "attributes": "names.csv", "device": "cpu"}
    monkeypatch.chdir(tmp_path)
    caplog.set_level("INFO", "harary")
    for output, read_here in (("shared", False), ("apart", True)):
        with pytest.warns(api.HararyWarning, match="name no vertex"):
            outcome = api.run(config | {"output": output}, client=client)
        assert list(outcome.results) == ["0", "1"] and "bad.csv, line 2" in outcome.failures["bad"]
        assert outcome.results["1"].nodes["mate"] == api.match(files[1]).nodes["mate"]
        assert ("do not see the input and the output" in caplog.text) == read_here
        monkeypatch.setattr("harary.jobs.visibility.version_of", lambda file: ("another", "file"))
    outcome = api.run({"inputs": files, "analyses": "isomorphic", "output": "pair"}, client=client)
    assert outcome.results["."].summary["isomorphic"]["answer"] == "no"


def test_not_isomorphic_is_a_result_in_a_config_and_exit_1_in_the_command(write_edges, write_config, out):
    a, b = write_edges("a.csv"), write_edges("b.csv", 1)
    harary("run", write_config("inputs: [a.csv, b.csv]\noutput: out\nanalyses: [isomorphic, balance]"))
    assert summary_of(out)["isomorphic"]["answer"] == "no" and (out / "a" / "nodes.parquet").exists()
    for _ in range(2):
        harary("isomorphic", a, b, "-o", out / "no", code=1)
        harary("isomorphic", a, a, "-o", out / "yes")
    assert table_of(out / "yes", "mapping").column_names[:2] == ["a", "b"]
    harary("isomorphic", a, "absent.csv", code=2)


@pytest.mark.filterwarnings("ignore::harary.HararyWarning")
def test_four_analyses_of_three_real_files_open_in_other_tools(device, shared, write_config, out):
    duckdb, pandas = pytest.importorskip("duckdb"), pytest.importorskip("pandas")
    files = [
        str(shared / "data" / "signed" / name)
        for name in ("highland_tribes_edges.csv", "congress.txt", "cloister.txt")
    ]
    analyses = ["balance", "frustration", "match", "cluster"]
    harary("run", write_config(f"inputs: {files}\noutput: out\nanalyses: {analyses}\ndevice: {device.name}"))
    assert table_of(out, "overview")["frustration_upper"].to_pylist() == [7, 18, 34]
    assert {"status", "camp", "mate", "cluster"} <= set(table_of(out / "congress", "nodes").column_names)
    readers = [pandas.read_parquet, lambda file: duckdb.read_parquet(str(file)).df()]
    if device.name == "cpu":
        readers.append(pytest.importorskip("polars").read_parquet)
    for file in out.rglob("*.parquet"):
        assert {read(file).shape for read in readers} == {table_of(file.parent, file.stem).shape}


def test_what_spark_leaves_is_no_graph_and_any_file_name_is_one(write_edges, write_config, tmp_path):
    for name in (
        "data/overview.parquet.csv",
        "data/_own.csv",
        "data/_temporary/part.csv",
        "data/year/part.csv",
    ):
        write_edges(name)
    for name in ("_SUCCESS", "_metadata", "README.md"):
        (tmp_path / "data" / name).touch()
    outcome = api.run(write_config("inputs: data\noutput: out\nanalyses: match"))
    assert list(outcome.results) == ["_own", "overview.parquet.csv", "year"] and not outcome.failures


def test_a_glob_that_matches_nothing_fails_alone(edges, write_config, out):
    said = harary("run", write_config("inputs: ['new/*.csv', in.csv]\noutput: out"), code=4).stderr
    assert "no file matches" in said and table_of(out, "overview")["failed"].to_pylist() == [True, False]
    assert "no file matches" in harary("run", write_config("inputs: new/*.csv\noutput: out"), code=2).stderr


def test_results_of_deleted_and_failed_inputs_are_named_and_then_removed(write_edges, write_config, out):
    files = [write_edges(f"data/{name}.csv") for name in "abcd"]
    config = write_config("inputs: data/*.csv\noutput: out\nanalyses: match")
    harary("run", config)
    (out / "b" / "notes.txt").write_text("mine")
    files[0].unlink(), files[1].write_text("1,2,1\n2,3,what\n")
    assert "have changed or gone: a, b." in harary("run", config, code=4).stderr
    assert (
        table_of(out, "overview")["stale"].to_pylist() == [True, False, False] and api.load(out / "a").nodes
    )
    harary("run", config, "--overwrite", code=4)
    assert not (out / "a").exists() and [file.name for file in snapshot(out / "b")] == ["notes.txt"]
    harary("run", config, "--overwrite", "--set", f"inputs={files[2]}")
    assert api.load(out / "d").nodes
