import gzip
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from graphs import make_graph
from harary.core.columns import side_by_side, to_arrow
from harary.core.errors import HararyWarning, InputError, UsageError
from harary.io.attributes import read_attributes
from harary.jobs import attributes as step


@pytest.fixture
def read(tmp_path):
    def read(content, key=None, name="names.csv"):
        if isinstance(content, dict):
            pq.write_table(pa.table(content), tmp_path / name)
        else:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_attributes(tmp_path / name, key)

    return read


def graph_of(ids, part=None):
    graph = make_graph([(0, len(ids) - 1, 1)])
    return replace(graph, ids=pa.array(ids), part=part and np.array(part, np.int8))


@pytest.mark.parametrize(
    "content",
    [
        "id,name\n1,Zoë\n2,Bo\n",
        "id\tname\r\n1\tZoë\r\n2\tBo",
        "id;name\r1;Zoë\r2;Bo\r;\r",
        '\ufeff"id", "name"\n\n1 , "Zoë"\n2,Bo,\n',
        "sep=;\nid;name\n1;Zoë\n2;Bo\n",
        "name|id\nZoë|1\nBo|2\n",
        "id\tname\n1\tZoë\n2\tBo\n".encode("utf-16"),
        "id,name\n1,Zoë\n2,Bo\n".encode("cp1252"),
        {"id": [1, 2], "name": ["Zoë", "Bo"]},
        {"id": pa.array(["1", "2"]).dictionary_encode(), "name": ["Zoë", "Bo"]},
    ],
)
def test_tables_as_people_save_them(read, content):
    assert read(content).to_pydict() == {"id": ["1", "2"], "name": ["Zoë", "Bo"]}


def test_gzip_and_a_named_key(read):
    table = read(gzip.compress(b"id,code\n1,a\n"), key="code", name="names.csv.gz")
    assert table.to_pydict() == {"code": ["a"], "id": [1]}


def test_a_column_becomes_numbers_only_if_that_loses_nothing(read):
    table = read(
        "id,age,score,zip,huge,name,land\na,31,1.5,02134,99999999999999999999,12,NA\nb,NA,,10001,1,,FR\n"
    )
    assert table.drop_columns("id").to_pydict() == {
        "age": [31, None],
        "score": [1.5, None],
        "zip": ["02134", "10001"],
        "huge": ["99999999999999999999", "1"],
        "name": ["12", None],
        "land": ["NA", "FR"],
    }


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('id,name\n1,"two\nlines"\n\n2,b\n1,c\n', "line 6: the id '1' is also on line 2"),
        ("id,name\n1,a\n,b\n", "line 3: the id .* is empty"),
        ("id,name\n1,Doe, Jane\n", "line 2: this row has 3 fields"),
        ('id,name\n1,a\n2,"b\n3,c\n', "line 3: a quote"),
        (b"id,name\n1,Zo\xc3\xab\n2,Zo\xeb\n", "line 3: the line is not text"),
        ("1,Ann\n2,Bo\n", "first row must name the columns"),
        ("id,x,x\n1,2,3\n", "two columns are named 'x'"),
        ("id name\n1 Ann\n", "only one column"),
        ("id,name\n", "no rows"),
        ("", "empty"),
        (b"PAR1 cut short", "not a whole Parquet file"),
        ({"id": [1.0, 2.0], "x": [1, 2]}, "must be integers or text"),
        ({"id": [1, None], "x": [1, 2]}, "row 2: the id .* is empty"),
        ({"id": [4, 5, 4], "x": [1, 2, 3]}, "row 3: the id '4' is also on row 1"),
    ],
)
def test_mistakes_name_the_place_and_the_cause(read, content, words):
    with pytest.raises(InputError, match=rf"names\.csv.*{words}"):
        read(content)


def join_attributes(graph, table):
    found = step.join_attributes(graph, table, "attributes")
    added = found.tables["nodes"]
    nodes = to_arrow(side_by_side(graph.node_columns(), added))
    return SimpleNamespace(nodes=nodes, node_columns=to_arrow(added), summary=found.summary)


def test_a_misspelt_key_gets_a_suggestion(read):
    with pytest.raises(UsageError, match="Did you mean 'user'"):
        read("user,name\n1,a\n", key="usr")


def test_ids_match_exactly_and_the_rest_is_counted(read):
    attributes = read("id,name\n9007199254740993,odd\n007,spy\n9007199254740992,even\n")
    with pytest.warns(HararyWarning, match="1 of 3 ids name no vertex, such as '007'"):
        result = join_attributes(graph_of([7, 2**53, 2**53 + 1]), attributes)
    assert result.nodes["name"].to_pylist() == [None, "even", "odd"]
    assert [result.summary[key] for key in ("matched", "unmatched_rows", "unmatched_nodes")] == [2, 1, 1]
    assert b"description" in result.nodes.field("name").metadata


def test_a_vertex_in_place_of_the_header_is_pointed_out(read):
    with pytest.warns(HararyWarning, match="Is the header missing"):
        join_attributes(graph_of(["ann", "bo"]), read("ann,Ann Lee\nbo,Bo Li\n"))


def test_a_clashing_column_is_renamed(read):
    attributes = read("id,degree,Status,attribute_degree\na,PhD,active,own\n")
    with pytest.warns(HararyWarning, match="is taken"):
        nodes = join_attributes(graph_of(["a", "b"]), attributes).nodes
    assert nodes.to_pylist()[0] == {
        "node": "a",
        "degree": 1,
        "component": 0,
        "attribute_attribute_degree": "PhD",
        "attribute_Status": "active",
        "attribute_degree": "own",
    }


def test_a_bipartite_graph_needs_a_part_only_where_ids_are_shared(read):
    graph = graph_of([1, 2, 1], part=[0, 0, 1])
    by_part = read("id,part,name\n1,1,film\n1,0,viewer\n")
    assert join_attributes(graph, by_part).node_columns.to_pydict() == {"name": ["viewer", None, "film"]}
    assert join_attributes(graph, read("id,name\n2,b\n")).nodes["name"].to_pylist() == [None, "b", None]
    with pytest.raises(InputError, match="both a source and a target"):
        join_attributes(graph, read("id,name\n1,which\n"))
    with pytest.raises(InputError, match="--bipartite"):
        join_attributes(graph_of([1, 2]), by_part)
