import gzip
import json
import re

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pgmcourse.io import _blocks, read_clicks
from pgmcourse.io.clicks import _log as _click_log
from pgmcourse.io.clicks import _pages as _click_pages
from pgmcourse.io.clicks import click_files as _clicks

HEADER = "session,query,rank,url,click\n"
TABLE = HEADER + "b,NA,2,007,1\na,owl,1,7,0\nb,NA,1,7,0\n"
ROWS = [("b", "NA", 1, "7", 0), ("b", "NA", 2, "007", 1), ("a", "owl", 1, "7", 0)]
YANDEX = "4_1\t7,8,9 : 9 , 7 , 9; 4_1\t8 :;  \n\n5_0\t7,8,7 : 7"
EVENTS = "0 0 Q 8 2 70 71\n0 5 Q 9 2 72 70 70\n0 6 C 70\n0 8 C 71\n0 9 C 71\n1 0 Q 8 3 71\n1 4 C 70\n"


def clickmodels(session="a", region=3, urls='["u", "v"]', clicks="[0, 2, 0]"):
    return f"{session}\tsnowy owl\t{region}\t0.5\t{urls}\t[false, true]\t{clicks}\n"


def read(folder, content, name="log.txt", **options):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_clicks(folder / name, **options)


def rows(log):
    return list(log.itertuples(index=False, name=None))


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(_blocks, "MAX_BYTES", 0)
    monkeypatch.setattr(_blocks, "BLOCK_BYTES", 40)


@pytest.mark.parametrize(
    "content",
    [
        *(TABLE.replace(",", sep) for sep in [",", ";", "\t", "|", " ", " , "]),
        "\ufeffClicks, by page\r\n\r\n" + TABLE.replace("\n", "\r\n,,,,\r\n"),
        "sep=;\n" + TABLE.replace(",", ";").replace("\n", ";;\n"),
        TABLE.encode("utf-16"),
        TABLE.replace(",1\n", ",Yes\n").replace(",0\n", ",no\n"),
        TABLE.replace(",1\n", ",WAHR\n").replace(",0\n", ",false\n"),
        TABLE.replace(",1\n", ",3.0\n").replace(",2,", ",2E+00,"),
        TABLE + "b,NA,2,007,1\n",
        TABLE.replace(",0\n", ",\n"),
        TABLE.replace(",1,", ",0,").replace(",2,", ",1,"),
        TABLE.replace("007,1", "007,0") + "b,NA,,007,1\n",
        ",Clicked?,URL,note,Position,Query,Session ID\n0,1,007,,2,NA,b\n1,0,7,x,1,owl,a\n2,0,7,,1,NA,b\n",
    ],
)
def test_a_table_as_people_save_it(tmp_path, content):
    log = read(tmp_path, content)
    assert list(log) == ["session", "query", "rank", "url", "click"]
    assert log.dtypes.astype(str).tolist() == ["category", "category", "int64", "category", "int64"]
    assert rows(log) == ROWS


def test_clicks_on_results_that_were_not_shown_are_counted_once(tmp_path):
    with pytest.warns(UserWarning, match=r"line 5: left out 2 click\(s\) .* session 'a'") as seen:
        assert rows(read(tmp_path, TABLE + "a,owl,,007,1\nb,NA,,ad,1\n")) == ROWS
    assert [warning.filename for warning in seen] == [__file__]


@pytest.mark.parametrize("sep", ["\t", " "])
def test_a_click_event_goes_to_the_latest_page_of_its_session_that_showed_the_url(tmp_path, sep):
    with pytest.warns(UserWarning, match="line 7: left out 1 click"):
        log = read(tmp_path, EVENTS.replace(" ", sep))
    assert rows(log) == [
        ("0/1", "8_2", 1, "70", 0),
        ("0/1", "8_2", 2, "71", 1),
        ("0/2", "9_2", 1, "72", 0),
        ("0/2", "9_2", 2, "70", 1),
        ("0/2", "9_2", 3, "70", 0),
        ("1/1", "8_3", 1, "71", 0),
    ]


@pytest.mark.parametrize("start", ["5 M 4 17\n", ""])
def test_the_personalized_log_names_its_pages_and_withholds_some_clicks(tmp_path, start):
    text = "5 0 Q 0 8 1,2 70,7 71,7\n5 3 Q 1 9 3 70,7\n5 4 C 0 70\n5 6 T 2 9 3 72,7\n"
    assert rows(read(tmp_path, (start + text).replace(" ", "\t"))) == [
        ("5/1", "8", 1, "70", 1),
        ("5/1", "8", 2, "71", 0),
        ("5/2", "9", 1, "70", 0),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TABLE + "a,lark,2,8,0", "line 5: session 'a' has the query 'lark', but 'owl' on line 3"),
        (TABLE + "a,owl,3,8,0", "line 5: session 'a' has rank 3 but no rank 2"),
        (TABLE + "c,owl,2,8,0", "line 5: session 'c' has rank 2 but no rank 1"),
        (TABLE + "a,owl,1,7,0", "line 5: session 'a' repeats the rank of line 3"),
        (TABLE + "c,owl,0,8,0", "line 5: session 'c' has rank 0"),
        (TABLE + "a,owl,1.5,8,0", "line 5: the rank '1.5'"),
        (TABLE + "a,owl,2,8,-1", "line 5: the click '-1'"),
        (TABLE + "a,owl,2,,0", "line 5: the url is empty"),
        (TABLE + "a,owl, barn,2,8,0", "line 5: .* 6 cells for 5 columns"),
        (TABLE + 'a,"owl,2,8,0', "line 5: a quote"),
        (TABLE.replace("rank", "place"), "line 1: found no column rank in"),
        (TABLE.replace("click", "click,Click"), "line 1: two columns are called 'click'"),
        (HEADER, "no results"),
        (TABLE + "a,owl,2,8,", "line 5: the click is empty, though other rows"),
        ("4_1\t7,8 : 7.0;" * 11, "line 1: 11 click.* outnumber the rest"),
        (EVENTS + "0 9 C 70", "line 8: session '0' comes again"),
        (EVENTS + "1 0 C 71", "line 8: the time '0' does not follow"),
        (EVENTS + "1 9 Q 8 2", "line 8: '1 9 Q 8 2' is not 'session time Q query region"),
        (EVENTS + "1 9 C 0 71", "line 8: .* is not"),
        (clickmodels().replace("snowy owl", ""), "line 1: the query is empty"),
        (clickmodels() + "b\towl\n", "line 2: .*7 fields"),
        (clickmodels() + clickmodels(clicks="[1]"), "line 2: each of the 2 urls needs"),
        (clickmodels(urls='{"0": "u"}'), "line 1: the urls must be a JSON list"),
        (clickmodels(urls="[null]"), "line 1: the urls must be"),
        pytest.param(clickmodels(urls="[" * 100_000), "line 1: .*JSON list", id="deep"),
        (YANDEX + "; 5_0\t7,8", "line 3: page 2 of the line"),
        pytest.param(f"{YANDEX};1\t{'1,' * 500_000}1 :", "line 3: .*1,000,000 characters", id="long"),
    ],
)
def test_damage_is_named(tmp_path, content, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, content)


def test_a_query_is_the_same_however_its_accents_are_stored(tmp_path):
    assert read(tmp_path, HEADER + "a,\xe9,1,u,0\nb,e\u0301,1,u,0\n")["query"].tolist() == ["\xe9"] * 2


def test_events_that_a_spreadsheet_quoted_and_padded(tmp_path):
    text = '"0"\t"0"\t"Q"\t"8"\t"2"\t"70"\n"0"\t"1"\t"C"\t"70"\t\t\n'
    assert rows(read(tmp_path, text)) == [("0/1", "8_2", 1, "70", 1)]


def test_clickmodels_pages_stay_apart(tmp_path):
    with pytest.warns(UserWarning, match="line 2: left out 1 click"):
        log = read(tmp_path, clickmodels() + clickmodels(region=4, urls='["v"]'))
    assert rows(log) == [
        ("a", "snowy owl_3", 1, "u", 0),
        ("a", "snowy owl_3", 2, "v", 1),
        ("a@2", "snowy owl_4", 1, "v", 0),
    ]


def test_quotes_in_clickmodels_are_the_query_s_unless_a_spreadsheet_added_them(tmp_path):
    plain = clickmodels().replace("snowy owl", '"snowy owl"')
    quoted = "\t".join('"' + field.replace('"', '""') + '"' for field in plain.strip().split("\t"))
    assert rows(read(tmp_path, plain)) == rows(read(tmp_path, quoted))
    assert read(tmp_path, plain)["query"][0] == '"snowy owl"_3'


def test_yandex_clicks_count_once(tmp_path):
    with pytest.warns(UserWarning, match="line 3: left out 2 click.*session '3'"):
        log = read(tmp_path, gzip.compress(f"{YANDEX} , 1 , 2 , 1".encode()), "log.gz")
    assert log["session"].tolist() == list("1112333")
    assert log["query"].tolist() == ["4_1"] * 4 + ["5_0"] * 3
    assert log["rank"].tolist() == [1, 2, 3, 1, 1, 2, 3]
    assert log["click"].tolist() == [1, 0, 1, 0, 1, 0, 0]


def test_blocks_keep_quoted_cells_and_line_numbers(tmp_path, small_blocks):
    text = HEADER + "".join(f'a,"two\r\nlines",{rank},é{rank},0\r\n' for rank in range(1, 501))
    assert rows(read(tmp_path, text)) == [("a", "two\nlines", rank, f"é{rank}", 0) for rank in range(1, 501)]
    for end in (b"a,b,c,d,e", b'a,"b', b"\xff"):
        with pytest.raises(ValueError, match="line 1002: "):
            read(tmp_path, text.encode() + end)


@pytest.mark.parametrize(
    ("module", "limit", "value"),
    [
        (_clicks, "MAX_LOG_BYTES", 50),
        (_click_log, "MAX_ROWS", 2),
        (_blocks, "MAX_LINE_BYTES", 2),
    ],
)
def test_each_limit_holds(tmp_path, monkeypatch, small_blocks, module, limit, value):
    monkeypatch.setattr(module, limit, value)
    with pytest.raises(ValueError, match="over the limit"):
        read(tmp_path, TABLE)


@pytest.mark.parametrize(
    "text", [TABLE * 20, YANDEX, clickmodels() * 2, EVENTS.replace(" ", "\t") * 2], ids=range(4)
)
def test_too_many_rows_are_refused_before_any_is_read(tmp_path, monkeypatch, text):
    for module in (_clicks, _click_pages):
        monkeypatch.setattr(module, "MAX_ROWS", 3)
    with pytest.raises(ValueError, match=r"log\.txt: .*over the limit"):
        read(tmp_path, text)


PAGE = st.dictionaries(st.text("ab07/.", min_size=1, max_size=4), st.integers(0, 1), min_size=1)


@given(st.lists(PAGE, min_size=1), st.randoms(), st.sampled_from(",;\t"))
def test_any_log_survives_in_every_format(tmp_path_factory, pages, random, sep):
    folder, numbered = tmp_path_factory.getbasetemp(), list(enumerate(pages, 1))
    log = [(str(s), "q_1", r, url, page[url]) for s, page in numbered for r, url in enumerate(page, 1)]
    yandex = "; ".join(f"q_1\t{','.join(page)} : {' , '.join(filter(page.get, page))}" for page in pages)
    lists = "".join(f"{s}\tq\t1\t0\t{json.dumps(list(p))}\t[]\t{list(p.values())}\n" for s, p in numbered)
    shuffled = sorted(log, key=lambda row: (int(row[0]), random.random()))
    table = pd.DataFrame(shuffled, columns=HEADER.strip().split(",")).to_csv(sep=sep, lineterminator="\n")
    assert [rows(read(folder, text)) for text in (yandex, lists, table)] == [log] * 3


@pytest.mark.filterwarnings("ignore:.*log.txt")
@settings(max_examples=400)
@given(
    st.sampled_from([TABLE, YANDEX, EVENTS, clickmodels(), ""]),
    st.integers(0, 70),
    st.integers(0, 4),
    st.binary(max_size=8) | st.text('01a,;:"[] \t\n', max_size=4).map(str.encode),
)
def test_any_mutation_gives_pages_or_names_the_file(tmp_path_factory, sample, at, cut, insert):
    try:
        log = read(
            tmp_path_factory.getbasetemp(), sample[:at].encode() + insert + sample[at + cut :].encode()
        )
    except ValueError as error:
        assert re.search(r"log\.txt(, line \d+)?: ", str(error))
    else:
        pages = log.groupby("session", observed=True)
        assert (log["rank"] == pages.cumcount() + 1).all() and (pages["query"].nunique() == 1).all()


@pytest.mark.parametrize(
    ("name", "pages", "clicks", "strays"), [("train", 35_064, 42_703, 369), ("test", 21_413, 31_243, 236)]
)
def test_the_yandex_sample(outside_data, name, pages, clicks, strays):
    with pytest.warns(UserWarning, match=f"left out {strays} click"):
        log = read_clicks(outside_data / "clicks-yandex-wscd" / f"{name}Sample.gz")
    assert (len(log), log["session"].nunique(), log["click"].sum()) == (10 * pages, pages, clicks)


def test_the_clickmodels_sample(outside_data):
    log = read_clicks(outside_data / "clicks-format-sample" / "click_log_sample.tsv")
    assert (len(log), log["session"].nunique(), log["click"].sum()) == (30, 3, 4)
