"""Runs the examples of the README and of `docs/`, each page in an empty folder with the inputs that it names.

A YAML block that starts with `# NAME` is saved under that name. A block of `harary` commands or of Python is
run, unless the comment `<!-- not run: WHY -->` stands above it. `<!-- needs: FILE -->` names reference data
without which it is not run.
"""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

from commands import harary
from conftest import SHARED
from graphs import random_rows

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"(?:<!-- (not run|needs): (.+) -->\n)?^```(\w*)\n((?:.*\n)*?)```$", re.MULTILINE)


def anchors_in(page):
    headings = re.findall(r"^#+ (.+)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


@pytest.fixture
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "configs", "configs")
    Path("networks").mkdir()
    for seed, name in enumerate(["edges.csv", "networks/north.csv", "networks/south.csv"]):
        np.savetxt(name, random_rows(seed, 24, 60), "%d", ",", header="source,target,sign", comments="")
    np.savetxt("anonymised.csv", random_rows(0, 24, 60)[::-1] + np.array([100, 100, 0]), "%d", ",")
    log = [
        f"{'ns'[a % 2]},{a},{b},{sign},{2020 + at % 3}-06-01"
        for at, (a, b, sign) in enumerate(random_rows(3, 12, 60))
    ]
    Path("log.csv").write_text("\n".join(["region,source,target,rating,time", *log]))
    Path("pairs.csv").write_text("source,target\n1,2\n3,99\n")
    Path("rivals.csv").write_text("source,target\n1,2\n")
    Path("graphs.g6").write_text("IheA@GUAo\nDhc\n")
    np.savetxt("ratings.tsv", np.random.default_rng(0).integers(1, 6, (20, 3)), "%d", "\t")


@pytest.mark.filterwarnings("ignore::harary.HararyWarning")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, workplace):
    text, names = page.read_text(), {"__name__": "__main__"}
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        assert (other := page.parent / (target or page.name)).exists(), target
        assert not anchor or anchor in anchors_in(other), f"{target}#{anchor}"
    for script in re.findall(r"\bbenchmarks/\w+\.py", text):
        assert (ROOT / script).exists(), script
    for excuse, needed, language, code in BLOCK.findall(text):
        if excuse == "needs" and (SHARED / "data" / needed).exists():
            shutil.copy(SHARED / "data" / needed, ".")
        elif excuse:
            continue
        if language == "python":
            exec(code, names)
        elif named := re.match(r"# (\S+\.yaml)\n", code):
            Path(named[1]).write_text(code)
        for command in re.findall(r"^harary (.+)", code.replace("\\\n", ""), re.MULTILINE):
            harary(*shlex.split(command, comments=True))


def test_the_api_reference_is_that_of_the_code():
    written = "\n".join(runpy.run_path(str(ROOT / "docs" / "make_api.py"))["parts"]())
    assert (ROOT / "docs" / "api.md").read_text() == written, "run `make docs`"
