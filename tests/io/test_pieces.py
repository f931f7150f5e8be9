"""An input that is read in pieces gives the rows, the places and the errors of one pass through it."""

import gzip
import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harary.core.errors import InputError
from harary.core.options.reading import ReadOptions
from harary.core.options.splitting import SplitOptions
from harary.execution.executor import Executor
from harary.execution.lazy import Lazy, itself
from harary.io import Source
from harary.io.edge_list import on_host
from harary.io.source import with_keys
from harary.io.table.keys import take_times
from harary.jobs.scanning import Collected, Scan
from harary.storage.memo import Memo
from harary_kernels.runtime.device import CPU, GPU, to_host


def scan_of(source, options, rows, device=CPU):
    return Scan(source, options, rows, device.name, Executor(), Memo(None, False))


def outcome(path, options, rows=None, device=CPU):
    """All that reading gives, in one pass or in pieces of about this many `rows`."""
    try:
        with Source(path) as source:
            source = Collected(scan_of(source, options, rows, device)) if rows else source
            listed = source.read(options)
            columns = [on_host(listed.source), on_host(listed.target), *listed.extra]
            return {
                "rows": [each.cast(pa.large_string()).to_pylist() for each in columns],
                "values": None if listed.value is None else to_host(listed.value).tolist(),
                "places": [listed.place_of(row) for row in range(len(listed))],
                "skipped": listed.skipped.tolist(),
                "counts": +listed.counts,
                "checksum": source.checksum(),
                **{key: getattr(listed, key) for key in ("bad_rows", "detected", "warnings", "id_type")},
            }
    except InputError as error:
        return str(error)


def messy_text(chance):
    """A log with some of the things that make one line depend on those before it."""
    has = {
        name: chance.random() < 0.3
        for name in ["title", "quotes", "accents", "commas", "comments", "gaps", "bad", "header", "late"]
    }
    separator, lines = ";" if has["commas"] else ",", ["Ratings of 2020", ""] * has["title"]
    header = separator.join(["source", "target", "weight", "note"])
    lines.append(header)
    for row in range(400):
        name = "José" if has["accents"] and row > 250 and chance.random() < 0.1 else chance.randrange(40)
        value = chance.choice(["1", "-1", "2"] + ["-0,5" if has["commas"] else "-0.5"] * (row > 300))
        value = chance.choice(["1.5", "1,250"]) if has["late"] and has["commas"] and row == 20 else value
        note = '"a\n1,2,3,b\n\n4,5,6,c"' if has["quotes"] and chance.random() < 0.4 else "plain"
        lines.append(separator.join(map(str, [name, chance.randrange(40), value, note])))
        for kind, line in [("comments", "# so far"), ("gaps", ""), ("bad", "7;8"), ("header", header)]:
            lines += [line] * (has[kind] and row > 210 and chance.random() < 0.02)
    end = chance.choice(["\n", "\n", "\r\n", "\r\r\n"])
    return (end.join(lines) + end * chance.randrange(2)).encode(
        chance.choice(["utf-8", "utf-8-sig", "cp1252"])
    )


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize(
    "device", [CPU, pytest.param(GPU, marks=pytest.mark.gpu("cudf"))], ids=["cpu", "cudf"]
)
def test_ranges_of_text_give_the_rows_of_one_pass(seed, tmp_path, device):
    chance = random.Random(seed)
    (path := tmp_path / "log.csv").write_bytes(messy_text(chance))
    options = with_keys(ReadOptions(bad_rows=chance.choice(["skip", "skip", "error"])), ["note"])
    on_device = options.model_copy(update={"reader": "arrow" if device == CPU else "cudf"})
    assert outcome(path, on_device, chance.choice([3, 11, 40]), device) == outcome(path, options)


def test_a_file_is_really_cut_and_a_mistake_in_a_late_range_names_its_line(tmp_path):
    rows = [f"{row},{row + 1},1" for row in range(1000)]
    (path := tmp_path / "in.csv").write_text("\n".join(["a,b,sign", *rows]))
    with Source(path) as source:
        assert len(scan_of(source, ReadOptions(), 30).pieces) == 10
    path.write_text("\n".join(["a,b,sign", *rows[:900], "1,2,what", *rows[900:], "3,4,ever"]))
    assert outcome(path, ReadOptions(), 30).startswith(f"{path}, line 902: ")


@pytest.mark.parametrize("skipped", [0, 150])
def test_a_heading_may_be_longer_than_a_range(skipped, tmp_path):
    (path := tmp_path / "in.csv").write_text("# notes\n" * 150 + "a,b,sign\n" + "1,2,1\n2,3,-1\n" * 100)
    options = ReadOptions(skip_lines=skipped or None)
    assert (
        outcome(path, options, 4) == outcome(path, options) and len(outcome(path, options)["values"]) == 200
    )


@pytest.mark.parametrize("agree", [True, False])
def test_row_groups_agree_on_whether_weights_stand_for_signs(agree, tmp_path):
    weights, sources = [(-1) ** row * (row + 1.0) for row in range(300)], [*range(250), None, *range(49)]
    signs = [1 if each > 0 or (at == 201 and not agree) else -1 for at, each in enumerate(weights)]
    table = pa.table(
        {
            "source": pa.array(sources, pa.int32()),
            "target": pa.array(range(300), pa.int32()),
            "sign": signs,
            "weight": weights,
        }
    )
    pq.write_table(table, path := tmp_path / "in.parquet", row_group_size=40)
    for rule in ("skip", "error"):
        assert outcome(path, ReadOptions(bad_rows=rule), 70) == outcome(path, ReadOptions(bad_rows=rule))


def test_the_files_of_a_folder_are_joined_as_in_one_pass(tmp_path):
    rows = "".join(f"{row},{row + 2},-1\n" for row in range(200))
    (tmp_path / "edges.csv").write_text(f"source,target,sign\n{rows}")
    (tmp_path / "nodes.csv").write_text("id\n1\n")
    (tmp_path / "more.csv.gz").write_bytes(gzip.compress(f"source,target,sign\n{rows}x,y,1\n".encode()))
    (tmp_path / "none.csv").write_text("source,target,sign\n")
    lines = (json.dumps({"source": row, "target": 1, "sign": 1}) for row in range(100))
    (tmp_path / "other.jsonl").write_text("\n\n".join(lines))
    found = outcome(tmp_path, ReadOptions(), 20)
    assert found == outcome(tmp_path, ReadOptions()) and found["detected"]["files"] == 4
    (tmp_path / "unsigned.csv").write_text("source,target\n1,2\n")
    assert "not parts of one graph" in outcome(tmp_path, ReadOptions(), 20)


@pytest.mark.parametrize(
    "times",
    [
        [f"0{day % 9 + 1}/0{day % 7 + 1}/2011" for day in range(900)] + ["25/03/2011"],
        [f"0{day % 9 + 1}/0{day % 7 + 1}/2011 10:{day % 60:02}" for day in range(900)] + ["03/25/2011 11:00"],
        [f"0{day % 9 + 1}/0{day % 7 + 1}/2011" for day in range(900)],
        [*range(900), 1_400_000_000_000],
        [*range(1_401_011_200, 1_401_011_210), *range(1_400_000_000, 1_400_000_900)],
        [*range(1_400_000_000, 1_400_000_900), 1_400_000_000_000],
        [20110305] * 300 + ["2011-03-06"] * 600,
        [*range(1_400_000_000, 1_400_000_900), *["soon"] * 60],
    ],
    ids=["day first", "month first", "ambiguous", "ms", "like dates", "two units", "basic", "junk"],
)
def test_the_whole_column_decides_how_each_piece_reads_its_times(times, tmp_path):
    (path := tmp_path / "in.csv").write_text("a,b,sign,when\n" + "".join(f"1,2,1,{each}\n" for each in times))
    options = with_keys(ReadOptions(time="when", bad_rows="skip"), [])

    def read(in_pieces):
        try:
            with Source(path) as source:
                if not in_pieces:
                    return take_times("", source.read(options), options).tolist()
                scan = scan_of(source, options, 5)
                reading, tables = (
                    scan.reading(SplitOptions()),
                    Executor().evaluate(Lazy(itself, inputs=[each]) for each in scan.tables),
                )
                return [each for table in tables for each in reading.rows_of(table, 0)[1].tolist()]
        except InputError as error:
            return str(error)

    assert read(True) == read(False)
