"""The folders and checkpoints that the releases wrote. `fixtures/releases/write.py` says what each holds."""

import html
import tarfile
from pathlib import Path

import pyarrow.parquet as pq
import pytest
import yaml

import harary as api
from commands import harary, snapshot, summary_of
from graphs import are_close
from harary.core.options.base import NoEffectOnResult
from harary.core.options.reading import ReadOptions
from harary.graphs import building
from harary.jobs.registry import ANALYSES

pytestmark = pytest.mark.filterwarnings("ignore::harary.HararyWarning")

ARCHIVES = Path(__file__).parents[1] / "fixtures" / "releases"
FINISHED = [
    *(f"ade38a3/{job}" for job in ("whole", "explicit", "batch")),
    *(f"9f45021/{job}" for job in ("whole", "explicit", "batch", "pairs", "sweep", "by", "window", "latest")),
]
# These keep both signs of a pair unless `duplicates` is given, as they did in the releases.
COMPARED = ["ade38a3/compared", "9f45021/compared"]
CANONICAL = ["9f45021/canonical", "9f45021/canonical-by"]
OLD_DEFAULTS = {"duplicates": "first", "zeros": "positive"}
# With what shows that the saved work was used.
UNFINISHED = {
    "ade38a3/stopped-balance": "Resuming with 75 trees",
    "9f45021/stopped-balance": "Resuming with 75 trees",
    "9f45021/stopped-triangles": "Resuming with 50 samples",
    "9f45021/stopped-frustration": "Resuming with 50 samples",
    "9f45021/killed": "Partitions to compute: 2",
}


@pytest.fixture
def out(case, tmp_path, monkeypatch):
    """The job's folder, in a working directory that holds its inputs and its config."""
    release, job = case.split("/")
    with tarfile.open(ARCHIVES / f"{release}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    return Path(job)


def config_of(out):
    return yaml.safe_load(out.with_suffix(".yaml").read_text())


def as_made(out):
    """The job's config, with the defaults of the releases spelt out."""
    config = OLD_DEFAULTS | config_of(out)
    if out.name == "compared":
        del config["duplicates"]
    if "cluster" in config["analyses"]:
        config["analyses"]["cluster"].setdefault("weighted", False)
    return config


def without_predict(config):
    """No option lets a job go on with the predictions of a release."""
    if "predict" in config["analyses"]:
        del config["analyses"]["predict"]
    return config


def run(config, *flags, code=0):
    Path("job.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    return harary("run", "job.yaml", *flags, code=code)


def folders_in(out):
    return [file.parent for file in out.rglob("summary.json")]


def tables_in(out):
    """The tables that hold results, by their path within the folder."""
    files = [file for file in out.rglob("*.parquet") if file.stem != "fingerprints"]
    return {file.relative_to(out): pq.read_table(file) for file in files}


def assert_holds(found, expected, but=()):
    """Each expected column is found, unless its name starts with one of `but`. There may be more."""
    centralities = ANALYSES["centrality"].columns["nodes"]
    for name, table in expected.items():
        for column in (each for each in table.column_names if not each.startswith(("path", *but))):
            is_iterated = column in centralities or column.startswith("centrality_")
            tolerance = ANALYSES["centrality"].tolerance * is_iterated
            if column == "triangles_walk_balance":  # LAPACK rounds eigenvalues by the host's processor
                tolerance = 1e-12
            assert are_close(found[name].select([column]), table.select([column]), tolerance), (name, column)


@pytest.mark.parametrize("case", FINISHED + COMPARED + CANONICAL)
def test_a_folder_opens_whole(out):
    for folder in folders_in(out):
        saved = api.load(folder)
        stored = {file.stem: pq.read_table(file) for file in folder.glob("*.parquet")}
        assert {name: saved.table(name) for name in saved.table_names} == stored
        assert saved.summary["analyses"].keys() == summary_of(folder)["analyses"].keys()
        assert all(each["headline"] in saved.headline for each in summary_of(folder)["analyses"].values())
        copies = api.export(folder, "csv", Path("copies") / folder)
        assert {file.stem for file in copies} >= stored.keys() - {"fingerprints"}


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("ade38a3/whole", "Member 3"),
        ("ade38a3/compared", "Yes, isomorphic"),
        ("9f45021/whole", "Which factions"),
        ("9f45021/window", "2021"),
    ],
)
def test_a_folder_gets_a_new_report(out, words):
    assert words in html.unescape(api.write_report(out, "pages").read_text())


@pytest.mark.parametrize("case", ["9f45021/latest"])
def test_forms_of_the_first_row_do_not_pass_for_those_of_the_latest(out):
    assert "another result of canonical: an earlier release" in run(as_made(out), code=2).stderr


@pytest.mark.parametrize("case", ["ade38a3/explicit", "9f45021/explicit"])
def test_a_graph_that_a_release_misread_is_neither_up_to_date_nor_built_on(out, monkeypatch):
    """A reader that now gives other signs for the same bytes stands in for a mended one."""
    weigh = building.weigh_rows
    monkeypatch.setattr(building, "weigh_rows", lambda a, b, value, options: weigh(a, b, -value, options))
    for config in (config_of(out), config_of(out) | {"analyses": ["match"]}):
        assert "an earlier release read other edges" in run(config, code=2).stderr
    run(config_of(out), "--overwrite")
    assert "up to date" in run(config_of(out)).stderr


@pytest.mark.parametrize("case", [each for each in FINISHED + COMPARED if each != "9f45021/latest"])
def test_its_job_computes_nothing(out):
    config, before = without_predict(as_made(out)) | {"verify": False}, snapshot(out)
    assert "up to date" in run(config).stderr
    changed = {file for file, now in snapshot(out).items() if now != before.get(file)}
    assert changed <= ({out / "overview.parquet"} if "inputs" in config_of(out) else set())
    assert snapshot(out).keys() == before.keys()


@pytest.mark.parametrize("case", ["9f45021/pairs", "9f45021/window"])
def test_predictions_that_may_have_leaked_are_not_called_up_to_date(out):
    config, nodes = as_made(out) | {"figures": None, "verify": False}, api.load(out).nodes
    assert "another result of predict: an earlier release" in run(config, code=2).stderr
    run(config, "--overwrite")
    assert api.load(out).nodes == nodes and "up to date" in run(config).stderr


@pytest.mark.parametrize("case", FINISHED)
def test_a_folder_takes_another_analysis(out):
    config, before = as_made(out) | {"report": False, "figures": None}, tables_in(out)
    name = next(each for each in ("match", "balance", "poles") if each not in config["analyses"])
    run(config | {"analyses": [name]})
    run(config | {"analyses": [name], "output": "alone"})
    if "inputs" in config:
        del before[Path("overview.parquet")]  # a batch's has the figures of the latest job
    assert_holds(tables_in(out), before)
    assert_holds(tables_in(out), tables_in(Path("alone")))
    for folder in folders_in(Path("alone")):
        held = api.load(out / folder.relative_to("alone")).summary["analyses"]
        assert held.keys() >= {name, *config["analyses"]}


@pytest.mark.parametrize("case", ["ade38a3/whole", "9f45021/sweep"])
def test_one_analysis_is_replaced_and_the_others_stay(out):
    before = api.load(out)
    nodes, cycles, trees = before.nodes, before.cycles, before.trees
    run(as_made(out) | {"analyses": {"balance": {"trees": 5}}}, "--overwrite")
    after = api.load(out)
    assert len(after.trees) == len(trees) / 4 and after.cycles == cycles
    assert after.nodes["cluster"] == nodes["cluster"] and after.nodes["status"] != nodes["status"]


# Under `--duplicates latest`, the release gave `canonical` the first row of each pair.
@pytest.mark.parametrize("case", [each for each in FINISHED + COMPARED if each != "9f45021/latest"])
def test_its_settings_still_give_its_tables(case, out, device):
    """`predict` now hides whole pairs, and `cluster` has another search.

    `frustration` has chosen other camps and cycles since ade38a3.
    """
    run(as_made(out) | {"output": "again", "device": device.name, "report": False, "figures": None})
    stored, again = tables_in(out), tables_in(Path("again"))
    assert again.keys() - {Path("tracks.parquet")} == stored.keys()
    moved = "predictions", "clusters", "cluster_cycles"
    stored = {file: table for file, table in stored.items() if file.stem not in moved}
    has_moved = case.startswith("ade38a3") and stored.pop(Path("cycles.parquet"), None) is not None
    assert_holds(again, stored, but=["predict_", "cluster", "disagrees", *["camp", "frustrated"] * has_moved])
    for file in [*out.rglob("trees.csv"), *out.rglob("mapping.csv")]:
        assert (Path("again") / file.relative_to(out)).read_bytes() == file.read_bytes()


@pytest.mark.parametrize("case", CANONICAL)
def test_its_canonical_forms_are_still_given(out, device):
    run(config_of(out) | {"zeros": "positive", "output": "again", "device": device.name})
    stored, again = api.load(out), api.load("again")
    assert again.nodes["canonical"] == stored.nodes["canonical"] and again.generators == stored.generators
    if "by" in config_of(out):
        assert again.overview["canonical_hash"] == stored.overview["canonical_hash"]
    else:
        assert again.summary["canonical"]["hash"] == stored.summary["canonical"]["hash"]


@pytest.mark.parametrize("case", UNFINISHED)
def test_an_unfinished_job_resumes(case, out, device):
    config = as_made(out) | {"device": device.name}
    assert UNFINISHED[case] in run(config).stderr
    run(config | {"output": "afresh"})
    resumed, afresh = tables_in(out), tables_in(Path("afresh"))
    assert resumed.keys() == afresh.keys()
    assert_holds(resumed, afresh, but=["frustration_contradictions"])  # a new figure
    assert not [*out.glob("*.checkpoint"), *out.glob(".harary-parts")]


MADE_WITH_DEFAULTS = [
    *(f"ade38a3/{job}" for job in ("whole", "batch")),
    *(f"9f45021/{job}" for job in ("whole", "batch", "pairs", "by", "window", "sweep")),
    *UNFINISHED,
]


def contents(out):
    """Saved work is hidden, so hidden files count."""
    return {file: file.read_bytes() for file in out.rglob("*") if file.is_file()}


@pytest.mark.parametrize("case", MADE_WITH_DEFAULTS)
def test_a_job_that_relied_on_an_earlier_default_is_refused(out):
    is_batch, before = "inputs" in config_of(out), contents(out)
    said = run(config_of(out), code=4 if is_batch else 2).stderr
    assert "--duplicates first --zeros positive" in said and "--overwrite" in said
    after = contents(out)
    for each in (before, after) if is_batch else ():
        del each[out / "overview.parquet"]  # it lists the inputs that failed
    assert after == before


@pytest.mark.parametrize("case", COMPARED + CANONICAL)
def test_a_job_that_kept_repeated_rows_goes_on_with_zeros_alone(out):
    """`--duplicates first` would merge those rows, and give other hashes."""
    before = contents(out)
    said = run(config_of(out), code=2).stderr
    assert "zeros was 'positive', now 'drop'" in said and "--duplicates" not in said
    assert "Give --zeros positive to go on" in said
    assert "up to date" in run(config_of(out) | {"zeros": "positive"}).stderr
    assert contents(out) == before


@pytest.mark.parametrize("case", ["ade38a3/stopped-balance", "9f45021/stopped-balance"])
def test_the_flags_that_a_refusal_names_go_on(case, out):
    words = ["balance", "log.csv", "-o", out, "--columns", "source,target,rating", "--trees", 300]
    assert "--duplicates first --zeros positive" in harary(*words, code=2).stderr
    assert UNFINISHED[case] in harary(*words, "--duplicates", "first", "--zeros", "positive").stderr
    assert "--duplicates first --zeros positive" in harary(*words, code=2).stderr


@pytest.mark.parametrize(
    "case", ["ade38a3/whole", "9f45021/stopped-balance", "9f45021/killed", "9f45021/window"]
)
def test_overwrite_starts_again_with_the_new_defaults(out):
    config = config_of(out) | {"report": False, "analyses": dict([*config_of(out)["analyses"].items()][:1])}
    run(config, "--overwrite")
    run(config | {"output": "afresh"})
    assert tables_in(out) == tables_in(Path("afresh"))


@pytest.mark.parametrize("case", ["ade38a3/explicit", "9f45021/explicit"])
def test_a_job_that_relied_on_no_changed_default_is_still_complete(out):
    assert "up to date" in run(config_of(out)).stderr


@pytest.mark.parametrize("case", ["9f45021/explicit", "9f45021/latest"])
def test_a_summary_records_every_setting(out):
    run(config_of(out) | {"output": "again"})
    summary = summary_of(Path("again"))
    assert affecting(ReadOptions) <= summary["identity"].keys()
    for name in config_of(out)["analyses"]:
        assert affecting(ANALYSES[name].options) <= summary["analyses"][name]["settings"].keys()


def affecting(options):
    return {key for key, field in options.model_fields.items() if NoEffectOnResult not in field.metadata}
