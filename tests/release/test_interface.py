"""Programs written against release 0.1 keep working. Never write its pin again: a later release adds one."""

import dataclasses
import importlib
import json
import pickle
import pkgutil
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pytest

import harary
from release.surface import ROWS, surface

PINNED = json.loads((Path(__file__).parents[1] / "fixtures" / "release-0.1.json").read_text())
HOMES = {
    "harary.errors": "HararyError HararyWarning InputError RunError UsageError",
    "harary.graph": "SignedGraph Edges Origin Rows",
    "harary.options.reading": "ReadOptions",
    "harary.analyses.result": "Result",
    "harary.analyses.isomorphism": "UndecidedError Classes Comparison Verdict",
    "harary.analyses.isomorphism.comparison": "UndecidedError Classes Comparison Verdict",
    "harary.output.saved": "load SavedResult",
    "harary.batch": "JobOutcome",
    "harary.synthetic": "Generated",
    "harary.api": "balance classes cluster export frustration generate isomorphic match read run "
    "write_report",
}


@pytest.fixture(scope="module")
def present():
    return json.loads(json.dumps(surface()))


def losses(pinned, found, place):
    """Where `found` lacks or contradicts something pinned. It may hold more."""
    if not (isinstance(pinned, dict) and isinstance(found, dict)):
        return [] if pinned == found else [f"{place}: {pinned!r} became {found!r}"]
    return [
        loss for key in pinned for loss in losses(pinned[key], found.get(key, "absent"), f"{place} > {key}")
    ]


@pytest.mark.parametrize("part", PINNED)
def test_nothing_pinned_is_lost(part, present):
    assert losses(PINNED[part], present[part], part) == []


@pytest.mark.parametrize("home", HOMES)
def test_names_stay_importable_from_their_modules(home):
    for name in HOMES[home].split():
        found = getattr(importlib.import_module(home), name)
        assert found.__name__ == name and found is getattr(harary, name, found)
    first_import = f"from {home} import {', '.join(HOMES[home].split())}; import {home}; {home}.{name}"
    subprocess.run([sys.executable, "-c", first_import], check=True)


def test_no_module_takes_the_place_of_a_function():
    assert {module.name for module in pkgutil.iter_modules(harary.__path__)}.isdisjoint(harary.__all__)


def test_the_errors_module_needs_no_import_of_its_own():
    subprocess.run([sys.executable, "-c", "import harary; harary.errors.InputError"], check=True)


def test_every_flag_is_a_keyword_and_a_misspelt_one_is_a_usage_error():
    for name in ("balance", "frustration", "match", "cluster", "isomorphic", "classes"):
        defaults = {
            flag[2:].replace("-", "_"): pin["default"]
            for flag, pin in PINNED["commands"][name].items()
            if flag.startswith("--") and not flag.startswith("--no-") and flag != "--labels"
        }
        graphs = {"isomorphic": [ROWS, ROWS], "classes": [[ROWS]]}.get(name, [ROWS])
        assert getattr(harary, name)(*graphs, **defaults).summary == getattr(harary, name)(*graphs).summary
        with pytest.raises(harary.UsageError, match="Did you mean 'device'"):
            getattr(harary, name)(*graphs, devise="cpu")
    assert harary.balance(ROWS, None).summary["trees"] == 1000


def test_a_result_can_be_built_replaced_and_pickled():
    result = harary.match(ROWS)
    own = harary.Result(
        result.graph, "Mine.", {}, pa.table({"mine": range(7)}), tables={"more": result.edges}
    )
    assert own.nodes.column_names == ["node", "degree", "component", "mine"] and own.more == result.edges
    assert own.edge_columns is None and own.edges == result.graph.to_arrow()
    for copy in (dataclasses.replace(result, headline="Other."), pickle.loads(pickle.dumps(result))):
        assert (copy.nodes, copy.edges) == (result.nodes, result.edges)
