from itertools import combinations

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import harary
from report.pages import ANALYSES, AWKWARD, analyse


@pytest.fixture(scope="session")
def awkward_folder(tmp_path_factory):
    """All analyses of a small graph whose file name, ids and names look like markup."""
    folder = tmp_path_factory.mktemp("awkward")
    ids = pa.array([*AWKWARD, *(f"v{number}" for number in range(12 - len(AWKWARD)))])
    edges = harary.generate(nodes=12, edges=30, factions=3, noise=0.1).edges
    source, target = (ids.take(edges[end]) for end in ("source", "target"))
    path = folder / "<img src=x onerror=g()>.parquet"
    pq.write_table(pa.table({"source": source, "target": target, "sign": edges["sign"]}), path)
    (folder / "names.csv").write_text("id,Name\nv0,<script>h()</script>\nv1,Ann Lee\n")
    return analyse(path, folder / "out", ANALYSES, attributes=folder / "names.csv")


@pytest.fixture(scope="session")
def large_folder(tmp_path_factory):
    """A graph that is past every size at which the report changes its form."""
    folder = tmp_path_factory.mktemp("large")
    path, _ = harary.generate(nodes=2000, edges=16_000, factions=12, noise=0.03).write(folder / "g.parquet")
    return analyse(path, folder / "out", ["balance", "match", "cluster"])


@pytest.fixture(scope="session")
def yearly_folder(tmp_path_factory):
    """Two blocs over three years. In the last, one vertex changes sides, and with that the larger bloc."""
    names, rows = ["Ann", "Bo", "Cy", "<i>Eve</i>", "Di", "Flo", "Gus"], []
    for year, size in ((1982, 4), (1983, 4), (1990, 3)):
        for a, b in combinations(range(len(names)), 2):
            rows.append((names[a], names[b], 1 if (a < size) == (b < size) else -1, f"{year}-06-01"))
    return analyse(rows, tmp_path_factory.mktemp("yearly") / "out", ["cluster"], time=4, window="1y")
