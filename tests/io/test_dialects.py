"""Delimited text as people save it: the right rows, or an error that names the line or the flag."""

import itertools

import pytest

from harary.core.errors import InputError, UsageError
from views import rows_of, warned

NUMBERED = [(1, 2, 1), (2, 3, -1)]
NAMED = [("a", "b", 1), ("b", "c", -1)]

READABLE = [
    ("1|2|1\n2|3|-1", {}, NUMBERED),
    ("1, 2, 1\n2 ,\t3 , -1\n", {}, NUMBERED),
    ("1 2\t1\n2 3\t-1\n", {}, NUMBERED),
    ("1\t2\t1\n2 3 -1\n", {}, NUMBERED),
    ("1 2 1 # friends\n2 3 -1\n", {}, NUMBERED),
    ("1,2,1,\r\r\n2,3,-1,,\r\r\n\x1a", {}, NUMBERED),
    ("1:2:1\n2:3:-1\n", {"separator": ":"}, NUMBERED),
    ("0,1,2\na,b,1\nb,c,-1\n", {}, NAMED),
    ("0,1\na,b\n", {}, [("a", "b", 1)]),
    ("who,whom,2024\na,b,friend\nb,c,foe\n", {}, NAMED),
    ("1::2::1::978300001\n# note\n2::3::-1::978300002\n", {}, NUMBERED),
    ("from::to::sign\na::b::1\nb::c::-1\n", {}, NAMED),
    ("a::b::c,d::e::f,-1\n", {}, [("a::b::c", "d::e::f", -1)]),
    ("from,to,Vote\na,b,Yes\nb,c,NO\n", {}, NAMED),
    ("from,to,vote\na,b,no\nb,c,yes\n", {"sign_map": "no=+,yes=-"}, NAMED),
    ("a\tb\tup-regulates activity\nb\tc\tdown-regulates quantity\n", {}, NAMED),
    ("ORC1,ORC2,-1\n", {}, [("ORC1", "ORC2", -1)]),
    ("sep=;\ns;t;w\n1;2;1\n2;3;-1\n", {}, NUMBERED),
    ("Trust survey of 2024\n1 2 1\n2 3 -1\n", {}, NUMBERED),
    ("Survey,,\nExported,2024-01-05,\n,,\nfrom,to,sign\n1,2,1\n2,3,-1\n", {}, NUMBERED),
    ("From Rome to Paris\nfrom to sign\na b 1\nb c -1\n", {}, NAMED),
    ("3 2\n1 2 1\n2 3 -1\n", {"skip_lines": 1}, NUMBERED),
    ("# sign to from\n1 2 1\n-1 3 2\n", {}, NUMBERED),
    ("#source,target,sign\na,b,1\n#\nb,c,-1\n", {}, NAMED),
    ("1,2,1\n#5,6,1\n2,3,-1\n", {}, NUMBERED),
    ("//x\n1,2,1\n2,3,-1\n", {"comments": "/"}, NUMBERED),
    ('"","x","y","w"\n"1","a","b",1\n"2","b","c",-1\n', {}, NAMED),
    ('"from" "to" "sign"\n"1" "a" "b" 1\n"2" "b" "c" -1\n', {}, NAMED),
    ("from,to,sign\n1,a,b,1\n2,b,c,-1\n", {}, NAMED),
    (",0,1,2\n0,1,2,1\n1,2,3,-1\n", {}, NUMBERED),
    ("0,a,b,1\n1,b,c,-1\n", {}, NAMED),
    ("Source,Target,Type,Id,Label,timeset,Weight\na,b,Directed,0,,,1\nb,c,Directed,1,,,-1\n", {}, NAMED),
    ("year,state1,state2,relation\n1990,a,b,ally\n1991,b,c,enemy\n", {}, NAMED),
    ("rating,userId,movieId\n1,1,2\n-1,2,3\n", {}, NUMBERED),
    ("who,whom,trust\na,b,1\nb,c,-1\n", {}, NAMED),
    ("x,p,q,r\n9,1,a,b\n9,-1,b,c\n", {"columns": "q,R,p"}, NAMED),
    ("9,1,a,b\n9,-1,b,c,more\n", {"columns": [3, 4, 2]}, NAMED),
    ('"a,x",b,1\n"b,x",c,-1\n', {"columns": "1,2,3"}, [("a,x", "b", 1), ("b,x", "c", -1)]),
    ("7,8,9\n1,2,1\n2,3,-1\n", {"header": True}, NUMBERED),
    ("s,t,w\n1,2,1\n\ufeffs,t,w\n2,3,-1\n", {}, NUMBERED),
    ('s,t,w,note\na,b,1,"two\n1,2,1\nlines"\nb,c,-1\n', {}, NAMED),
    ("'a','b',1\n'b','c',-1\n", {"quote": "single"}, NAMED),
    ("a,b,yes\nb,c,No\n", {"sign_map": {"yes": 1, "no": "-"}}, NAMED),
    ("a,b,0.0\nb,c,1\n", {"sign_map": "0=+,1=-"}, NAMED),
    ("source,target\na,b\n", {}, [("a", "b", 1)]),
    ("x,y,1\nz,w,-1\n1,2,1\n2,3,1\n", {}, [("x", "y", 1), ("z", "w", -1), ("1", "2", 1), ("2", "3", 1)]),
    ("a,b\nhead,tail\n", {}, [("a", "b", 1), ("head", "tail", 1)]),
    ("from,to,+\n", {}, [("from", "to", 1)]),
    ("x,y\n1,2\n", {}, [(1, 2, 1)]),
    ("source,target,time\n1,2,1400000000\n", {}, [(1, 2, 1)]),
    ("Team 1,Team 2\nTeam 2,Team 3\n", {}, [("Team 1", "Team 2", 1), ("Team 2", "Team 3", 1)]),
    ('" a ", "b ""x""" ,1\n5" disk,b,-1\n', {}, [(" a ", 'b "x"', 1), ('5" disk', "b", -1)]),
    ('"a\tb\t1\n', {"quote": "none"}, [('"a', "b", 1)]),
    ("#a,#b,1\n", {"comments": "none"}, [("#a", "#b", 1)]),
    ("1 2 0,5\n2 3 -1,234\n", {}, [(1, 2, 0.5), (2, 3, -1.234)]),
    ("Survey\nsign to from\n-0,5 2 1\n2,5 3 2\n", {}, [(1, 2, -0.5), (2, 3, 2.5)]),
    ("a;b;1,234\n", {}, [("a", "b", 1.234)]),
    ("a\tb\t1,234\n", {"decimal": "point"}, [("a", "b", 1234)]),
    ("a;b;-1.234,5\n", {"decimal": "comma"}, [("a", "b", -1234.5)]),
    ("1,2,1\n", {"text_ids": True}, [("1", "2", 1)]),
    (f"{-(2**63)},{2**63 - 1},1\n", {}, [(-(2**63), 2**63 - 1, 1)]),
    (f"{2**64 - 1},1,1\n", {}, [(2**64 - 1, 1, 1)]),
    (f"{2**64 - 1},-1,1\n", {}, [(str(2**64 - 1), "-1", 1)]),
    (f"{2**64},0,1\n", {}, [(str(2**64), "0", 1)]),
    ("0x10,16,1\n-0,0,1\n+1,1,1\n", {}, [("0x10", "16", 1), ("-0", "0", 1), ("+1", "1", 1)]),
    ("0,1,1\n1,0,-1\n1,1,0\n", {}, [(0, 1, 1), (1, 0, -1), (1, 1, 0)]),
    ("東京,b,1\n".encode("shift-jis"), {"encoding": "shift-jis"}, [("東京", "b", 1)]),
    ("é,b,1\n".encode("utf-16-be"), {}, [("é", "b", 1)]),
    ("é,b,1\n".encode("utf-32"), {}, [("é", "b", 1)]),
]

REFUSED = [
    ("a,b,1\nsource,target,sign\nc,d,1\n", "line 2"),
    ("1,2,oops\n2,3,1\n", "line 1: 'oops'"),
    ("a,b,oops\nb,c,1\n", "line 1: 'oops'"),
    ("a,b,\nc,d,1\ne,f,1\n", "line 1: the sign is missing"),
    ("a,b,NaN\nc,d,1\n", "line 1"),
    ("1,2\n2,3,1\n3,4,1\n", "line 1.*--skip-lines"),
    ("1,2\n2,3\n3,4,-1\n", "line 3"),
    ("s,t,w\n1,2,1\n2,3,-0,5\n", "line 3.*header has 3"),
    ("source,target,sign\n1,2,1,7\n2,3,-1,8\n", "line 2.*header has 3"),
    ("1,2,1\n2,3,1\n2,3,1,,x\n", "line 3.*--columns"),
    ("1,2,1\n,3,1\n", "line 2: the source is empty"),
    ("1\t2\t1\t9\n1\t\t1\t9\n", "line 2: the target is empty"),
    ("1,2,1\n2,3,1e999\n", "line 2"),
    ("1,2,1\n2,3,-1e-999\n", "line 2"),
    ("1,2,1\n2,3,(1.25)\n", "line 2.*not a plain number"),
    ("1,2,1\n2,3,1_0\n", "line 2"),
    ('a,b,1\n"x"y,b,1\n', "line 2: text follows"),
    ('a,b,1\n"x,y,1\n"y",z,1\n', "line 2: a quote is opened"),
    ("a,b,1\nc\0,d,1\n", "line 2.*zero byte"),
    ("a,b,yes\nb,c,no\n", "line 1.*--sign-map"),
    ("a b,c d,likes\nc d,e f,hates\n", "--sign-map"),
    ("a\tb\t1,234\n", "line 1.*--decimal"),
    ("a;b;1,5\nb;c;1.234\n", "line 2.*--decimal"),
    ("a;b;1.200\nb;c;-1\n", "line 1.*--decimal"),
    ("1,2,1\n#N/A,3,1\n", "line 2.*--comments"),
    ("target,weight,date\na,1,2024-01-05\n", "--columns"),
    ("#tag,b,1\nb,c,1\n", "line 1.*--comments"),
    ("#a,#b,1\n", "no edges.*--comments none"),
    ("Team 1\t5\nTeam 2\t6\n", "--separator"),
    ("a,b;c\nd,e;f\n", "--separator"),
    ("0,1,2\n7,8,0.5\n8,9,-0.25\n", "line 1.*--header"),
    ("0,1,2,3\n7,8,2,2001\n8,9,-3,2002\n", "line 1.*--header"),
    ("0 1 2 3 0\n1 2 3 0 2\n", "2 long rows.*transpose"),
    (
        "house,member,bill,code\n" + "upper,501,1,1\nupper,502,1,6\nupper,502,2,6\n",
        "'house' is the same.*--columns",
    ),
    ("7 1 1 501 1\n7 1 1 502 6\n7 1 2 501 6\n", "column 1 is the same.*--columns"),
    ("source,target,hostile\na,b,yes\nb,c,no\n", "--sign-map"),
    ("2\n3 2\n1 2 5\n2 3 -4\n3 1\n1 3 7\n", "OR-Library file of several instances"),
    ("0,5,6,1\n1,6,7,-1\n", "--columns"),
    ("from,to,rating,score\n1,2,1,1\n", "--columns"),
    ("from_name,from_city,to_name,sign\na,x,b,1\n", "--columns"),
    ("a\nb\n", "one field"),
    ("é,b,1\n".encode() + "é,c,1\n".encode("cp1252"), "line 2.*--encoding"),
    ("é,b,1\n".encode("cp1252") + "é,c,1\n".encode(), "line 2.*--encoding"),
    (("Zoë,b,1\n" * 3).encode() + b"\xff,c,1\n" + "é,c,1\n".encode(), "line 4.*--encoding"),
    ("a,b,1\nb,c,1\n".encode("utf-16")[:-1], "line 2.*--encoding"),
    (b"\x89PNG\0\0\0\1\2", "neither text nor"),
]


@pytest.mark.parametrize(("content", "options", "rows"), READABLE, ids=range(len(READABLE)))
def test_readable(read_text, content, options, rows):
    assert rows_of(read_text(content, **options)) == rows


@pytest.mark.parametrize(("content", "words"), REFUSED, ids=range(len(REFUSED)))
def test_refused(read_text, content, words):
    with pytest.raises(InputError, match=words):
        read_text(content)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("1,2,0\n2,3,1\n", "--sign-map"),
        ("1,2,5\n2,3,1\n", "--threshold"),
        ("1,2,1\n2,1,-1\n", "Each takes the mean"),
        ("1,2,1\n2.0,3,-1\n", "'2.0'"),
        ("1.0,2,1\n2.0,1,-1\n3.0,1,1\n", "'1.0'"),
        ("userId,movieId,rating\n1,1,-1\n", "--bipartite"),
        ("Bob,Al,1\nBOB,Al,-1\n", "'BOB' and 'Bob'"),
        ("Al,Zoë,1\nAl,Zoe\u0308,-1\n", "Unicode form"),
        ("Quelle;Senke;Gewicht\na;b;-1\n", "--no-header"),
        ("source,target,sign,weight\na,b,-1,3\n", "'weight' is not used"),
    ],
)
def test_warning(read_text, content, words):
    assert warned(read_text(content), words)


def test_a_plain_file_has_no_warning_and_is_described(read_text):
    origin = read_text("Title\nto;from;sign\né;b;-0,5\n".encode("cp1252")).origin
    assert origin.warnings == ()
    assert origin.counts["title_lines"] == 1
    assert origin.detected.items() >= {
        ("encoding", "cp1252"),
        ("separator", "semicolon"),
        ("header_line", 2),
        ("decimal", "comma"),
        ("signed", True),
    }
    assert origin.detected["columns"] == {"source": "from", "target": "to", "sign": "sign"}


NAMES_IN = {
    "cp1252": ["é", "Zoë", "Gößmann", "São Paulo", "Çelik", "O\u2019Brien"],
    "cp1251": ["Иван", "Пётр", "Москва", "Южный завод"],
    "gbk": ["张三", "李四", "诸葛亮", "中国银行"],
    "shift-jis": ["東京", "山田", "ソニー", "さくら"],
}


@pytest.mark.parametrize("encoding", NAMES_IN)
@pytest.mark.parametrize("above", [0, 9000])
def test_a_few_names_among_numbers_show_the_code_page(read_text, encoding, above):
    for pair in itertools.combinations(NAMES_IN[encoding], 2):
        text = "source,target,sign\n" + "100,200,1\n" * above + "{},{},-1\n".format(*pair)
        assert set(pair) <= set(read_text(text.encode(encoding)).ids.to_pylist())


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_a_chunk_may_end_within_a_character_or_a_line_end(read_text, monkeypatch, encoding, end):
    text = f"u,v,sign{end}a,b,1{end}Москва,Иван,-1{end}b,c,?{end}"
    for size in range(14, 26):
        monkeypatch.setattr("harary.io.open.streams.FIRST_CHUNK_BYTES", size)
        graph = read_text(text.encode(encoding), bad_rows="skip")
        assert rows_of(graph) == [("a", "b", 1), ("Москва", "Иван", -1)]
        assert graph.origin.bad_rows["line"].to_pylist() == [4]


def test_a_line_outside_the_encoding_is_a_bad_row(read_text):
    content = "東京,b,1\n".encode("shift-jis") + b"\x81,c,1\nb,c,-1\n"
    graph = read_text(content, encoding="shift-jis", bad_rows="skip")
    assert (graph.edge_count, graph.origin.bad_rows["line"].to_pylist()) == (2, [2])


def test_a_long_file_with_two_colons(read_text, small_blocks):
    rows = [(index, index + 1, (-1) ** index) for index in range(400)]
    assert rows_of(read_text("".join("{}::{}::{}\n".format(*row) for row in rows))) == rows


def test_two_columns_have_no_signs(read_text):
    assert read_text("1 2\n2 3\n").origin.detected["signed"] is False
    with pytest.raises(InputError, match="no sign column"):
        read_text("1 2\n2 3\n", threshold=3)


LATE_ROWS = [
    ("007\t7\t1", ("007", "7", 1)),
    (f"{2**63}\t7\t1", (2**63, 7, 1)),
    ("7\t8\t-0.5", (7, 8, -0.5)),
    ("7\t8\t-0,5", (7, 8, -0.5)),
    ("7\t8\t+", (7, 8, 1)),
    ("7\t8\t1e3", (7, 8, 1000)),
    (' "7" \t8 \t Negative\t', (7, 8, -1)),
    ('"x\ty"\té\t1', ("x\ty", "é", 1)),
    ('"x' + "\n1\t2\t1" * 400 + '"\t8\t1', ("x" + "\n1\t2\t1" * 400, "8", 1)),
]


def with_late_row(row):
    rows = [f"{index}\t{index + 1}\t-1\n" for index in range(600)]
    return "".join([*rows[:500], row + "\n", *rows[500:]])


@pytest.mark.parametrize(("text", "row"), LATE_ROWS, ids=range(len(LATE_ROWS)))
def test_a_late_odd_row_is_read_like_an_early_one(read_text, small_blocks, text, row):
    rows = rows_of(read_text(with_late_row(text).encode("cp1252")))
    assert (len(rows), rows[500]) == (601, row)
    assert rows[-1] == (type(row[0])(599), type(row[0])(600), -1)


@pytest.mark.parametrize(
    "text", ["7\t8", "7\t8\t1\t1", "7\t8\tnan", "\t8\t1", '"7\t8\t1', "7\t8\n7\t8\t1\t1"]
)
def test_a_late_bad_row_is_reported_or_skipped(read_text, small_blocks, text):
    with pytest.raises(InputError, match="line 501"):
        read_text(with_late_row(text))
    graph = read_text(with_late_row(text), bad_rows="skip")
    assert len(rows_of(graph)) == 600
    listed = graph.origin.bad_rows.select(["line", "text"]).to_pylist()
    assert listed == [{"line": line, "text": each} for line, each in enumerate(text.split("\n"), 501)]


@pytest.mark.parametrize(
    "options",
    [
        {"sign_map": "0"},
        {"sign_map": "0=+,0.0=-"},
        {"columns": "a"},
        {"separator": "ab"},
        {"encoding": "zip"},
    ],
)
def test_a_wrong_option_is_named(read_text, options):
    with pytest.raises(UsageError, match=next(iter(options))):
        read_text("1,2,1\n", **options)
