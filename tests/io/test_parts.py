"""Inputs of many files: one detection for all, signs in the names of folders, and tables beside the edges."""

import pickle
import random

import pandas as pd
import pytest

from harary.core.errors import InputError
from harary.core.options.reading import ReadOptions
from harary.io import Source, formats
from harary.io.formats.text.blocks import TextFile
from packers import zipped
from views import rows_of, warned

ROWS = [(10 + at, 11 + at, (-1) ** at) for at in range(12)]
WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "bare": lambda frame, path: frame.to_csv(path, index=False, header=False, sep=" "),
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "parquet": lambda frame, path: frame.to_parquet(path, index=False),
    "orc": lambda frame, path: frame.reset_index(drop=True).to_orc(path),
    "feather": lambda frame, path: frame.reset_index(drop=True).to_feather(path),
}


def frame_of(rows):
    return pd.DataFrame(rows, columns=["source", "target", "sign"])


@pytest.mark.parametrize("kind", ["csv", "bare", "jsonl", "parquet"])
def test_parts_that_are_alike_are_detected_once(read, tmp_path, monkeypatch, kind):
    for part in range(3):
        WRITERS[kind](frame_of(ROWS[4 * part :][:4]), tmp_path / f"part-{part}")
    calls, format_of = [], formats._format_of
    monkeypatch.setattr(formats, "_format_of", lambda *given: calls.append(1) or format_of(*given))
    assert (rows_of(read(tmp_path)), len(calls)) == (ROWS, 1)


@pytest.mark.parametrize("kind", WRITERS)
def test_a_detection_can_be_sent_to_another_process(tmp_path, kind):
    WRITERS[kind](frame_of(ROWS), tmp_path / "part")
    options = ReadOptions()
    with Source(tmp_path) as source:
        ((_, sent),) = source.each(
            lambda file: pickle.dumps(formats.detect(TextFile(file, options), options))
        )
    with Source(tmp_path) as source:
        ((_, listed),) = source.each(lambda file: formats.parse(TextFile(file, options), pickle.loads(sent)))
    assert list(zip(listed.source.to_pylist(), listed.target.to_pylist(), listed.value, strict=True)) == ROWS


FORMS = [
    ("", "{0},{1},{2}"),
    ("", "{0} {1} {2}"),
    ("", "{0};{1};{2};1400000000"),
    ("# note\n", "{0},{1},{2}"),
    ("source,target,sign\n", "{0},{1},{2}"),
    ("Survey\n\nsource,target,sign\n", "{0},{1},{2}"),
    ("sep=;\nsource;target;sign\n", "{0};{1};{2}"),
    ("30 30 4\n", "{0} {1} {2}"),
    ("30 4\n", "{0} {1} {2}"),
    ("*Vertices 30 1\n*Arcs\n", "{0} {1} {2}"),
    ("", '{{"source": {0}, "target": {1}, "sign": {2}}}'),
    ("", '{{"sign": {2}, "target": {1}, "source": {0}}}'),
]


def test_a_part_is_read_as_it_is_alone_whatever_comes_before_it(read, tmp_path):
    rng = random.Random(0)
    for _ in range(120):
        for part, (top, form) in enumerate(rng.choices(FORMS, k=3)):
            lines = [form.format(*row) + "\n" for row in ROWS[4 * part :][:4]]
            (tmp_path / f"part-{part}").write_text(top + "".join(lines))
        assert rows_of(read(tmp_path)) == ROWS


def test_parquet_parts_may_order_their_columns_differently(read, tmp_path):
    frame_of(ROWS[:6]).to_parquet(tmp_path / "a")
    frame_of(ROWS[6:]).iloc[:, ::-1].to_parquet(tmp_path / "b")
    assert rows_of(read(tmp_path)) == ROWS


def by_sign(folder, kind, key="sign", **others):
    for sign, rows in frame_of(ROWS).groupby("sign"):
        (folder / f"{key}={sign}").mkdir()
        WRITERS[kind](rows.drop(columns="sign").assign(**others), folder / f"{key}={sign}" / "part")
    return folder


@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.parametrize("others", [{}, {"count": 7}])
def test_the_sign_in_the_names_of_folders(read, tmp_path, kind, others):
    assert sorted(rows_of(read(by_sign(tmp_path, kind, **others)))) == ROWS


@pytest.mark.parametrize("kind", ["csv", "jsonl", "parquet", "orc"])
def test_columns_may_name_a_folder(read, tmp_path, kind):
    graph = read(by_sign(tmp_path, kind, "mood", note="text"), columns="source,target,mood")
    assert sorted(rows_of(graph)) == ROWS


@pytest.mark.parametrize("folder", ["weight=0.5", "sign=mixed"])
def test_a_folder_does_not_replace_the_files_own_signs(read, tmp_path, folder):
    (tmp_path / folder).mkdir()
    WRITERS["csv"](frame_of(ROWS), tmp_path / folder / "part")
    assert rows_of(read(tmp_path)) == ROWS


def test_a_folder_without_a_sign_is_named(read_text):
    with pytest.raises(InputError, match="in its folder 'sign=odd', 'odd' is not a sign"):
        read_text(zipped({"sign=odd/part": b"1,2\n"}))


def test_a_dry_run_looks_at_the_edges_of_an_archive(tmp_path):
    (tmp_path / "graph").write_bytes(zipped({"nodes.csv": b"id\n1\n2\n", "edges.csv": b"1;2;-1\n"}))
    with Source(tmp_path / "graph") as source:
        assert source.check(ReadOptions())["separator"] == "semicolon"


def test_a_table_of_vertices_is_passed_over_only_beside_its_edges(read_text):
    graph = read_text(zipped({"g_nodes.csv": b"id\n1\n2\n", "g_edges.csv": b"1,2,-1\n"}))
    assert rows_of(graph) == [(1, 2, -1)] and warned(graph, "g_nodes.csv is passed over")
    assert read_text(zipped({"9_nodes.csv": b"2,3,1\n", "edges.csv": b"1,2,-1\n"})).edge_count == 2
    with pytest.raises(InputError, match=r"nodes.csv, line 1: has one field"):
        read_text(zipped({"nodes.csv": b"id\n1\n", "ties.csv": b"1,2,-1\n"}))
