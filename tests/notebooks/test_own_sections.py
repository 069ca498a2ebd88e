"""What every section on a learner's own files promises, and the sections with no test module of their own."""

import re

import numpy as np
import pytest
from notebooks.own_section import SECTIONS, run, section
from support import LECTURES, ROOT, read, sources

from pgmcourse import datasets, io

each_section = pytest.mark.parametrize("lecture", SECTIONS)


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    return write


def test_every_lecture_that_reads_a_path_is_listed():
    reading = {path.name[:2] for path in LECTURES if "path = None" in "\n".join(sources(path, "code"))}
    assert reading == set(SECTIONS)


@each_section
def test_a_section_runs_with_no_cell_above_it(lecture):
    assert run(lecture, None)["path"] is None
    [path] = ROOT.glob(f"lectures/{lecture}_*.ipynb")
    [tagged] = [cell for cell in read(path).cells if "self-contained" in cell.metadata.get("tags", [])]
    assert section(lecture, "code").startswith(tagged.source)  # so JupyterLab runs none


@each_section
def test_a_section_says_where_paths_start(lecture, tmp_path, monkeypatch, write):
    assert "Paths start in this notebook's folder, `lectures/`" in section(lecture, "markdown")
    write("mine.txt", "")
    (tmp_path / "lectures").mkdir()
    monkeypatch.chdir(tmp_path / "lectures")
    with pytest.raises(FileNotFoundError, match=r"folder 'lectures'\. Did you mean '\.\./mine\.txt'\?"):
        run(lecture, "mine.txt")


def test_05_lists_the_states_and_then_answers(tmp_path, capsys):
    io.write_network(datasets.load_network("asia"), tmp_path / "asia.bif")
    run("05", tmp_path / "asia.bif")
    assert "'smoke' has the states ('yes', 'no')" in capsys.readouterr().out
    run("05", tmp_path / "asia.bif", asked="lung", evidence={"smoke": "yes"})
    assert re.search(r"yes +0\.1\n", capsys.readouterr().out)


def test_17_keeps_the_words_that_a_collection_is_about(tmp_path, capsys):
    for n in range(60):
        (tmp_path / f"{n}.txt").write_text(f"The fire crew {['saves', 'trains'][n % 2]} x{n}", "utf-8")
    (tmp_path / "logo.png").write_bytes(b"\x89PNG\0")
    page = run("17", tmp_path)["browser"].page
    assert {"fire", "crew"} < {piece.text for piece in page.pieces if piece.topic is not None}
    printed = capsys.readouterr().out
    assert "Cut 60 document(s)" in printed
    assert "stop_words left out 1 words. The commonest: the\n" in printed
    assert "min_documents left out 60 words" in printed

    (tmp_path / "logo.png").unlink()
    run("17", tmp_path, limits={"max_share": 0.6, "min_documents": 1})
    printed = capsys.readouterr().out
    assert "max_share left out 2 words. The commonest: crew fire\n" in printed
    assert "min_documents" not in printed


def test_18_names_undated_rows_and_a_period_that_is_too_long(write, capsys):
    rows = ["Published,text", "2020-03-01,ships sail", "2022-03-01,taxes rise", ",lost words"]
    path = write("papers.csv", "\n".join(rows))
    with pytest.raises(ValueError, match=r"date= with one of \['Published'"):
        run("18", path)
    assert run("18", path, date="Published")["times"].tolist() == [2020, 2022]
    printed = capsys.readouterr().out
    assert "Left out 1 with no date: 'document 3'." in printed
    assert "one period" not in printed
    run("18", path, date="Published", period=10)
    assert "All the dates are in one period" in capsys.readouterr().out


def test_19_aligns_two_files_from_notepad(tmp_path, monkeypatch, write):
    write("en.txt", "\ufeffThe house.\r\nThe book\r\nA house\r\n")
    write("es.txt", "\ufeffLa casa.\r\nLa obra\r\nUna casa\r\n")
    monkeypatch.chdir(tmp_path)
    prose = sources(ROOT / "lectures" / "19_word_alignment.ipynb", "markdown")
    [code] = re.findall(r"(?s)corpus of your own.*?```python(.*?)```", "\n".join(prose))
    names = {}
    exec(code, names)
    assert names["model"].translations("house").idxmax() == "casa"


@pytest.mark.parametrize(
    ("lecture", "result"), [("20", "word alone 100.0%, HMM 100.0%"), ("21", "span F1 1.000")]
)
@pytest.mark.parametrize("sentence", ["in O\nOslo B-CITY\n\n", "in IN O\nOslo NNP B-CITY\n\n"])
def test_the_taggers_take_two_columns_or_three(lecture, result, sentence, write, capsys):
    path = write("tagged.txt", sentence * 10)
    assert run(lecture, path)["y"] == [["O", "B-CITY"]] * 10
    assert result in capsys.readouterr().out
    with pytest.raises(ValueError, match="no column 3; set label_column to one of 0 for 'in'"):
        run(lecture, path, label_column=3)


def test_22_counts_the_queries_that_cannot_score(write, capsys):
    lines = [f"{grade * (q > 0)} qid:{q} 1:{grade} 2:{q}\n" for q in range(6) for grade in (0, 1, 2)]
    run("22", write("judged.txt", "".join(lines)))
    assert (
        "Kept all 18 rows, of 6 queries.\n1 of the queries have only grades of 0" in capsys.readouterr().out
    )
    with pytest.raises(ValueError, match="needs four queries or more, but has 1"):
        run("22", write("judged.txt", "".join(lines[:3])))


def test_22_takes_the_option_that_its_reader_asks_for(write):
    path = write("judged.txt", "".join(f"{g} qid:{q} 0:{g}\n" for q in range(4) for g in (0, 1)))
    compare = run("22", None)["compare_rankers"]
    with pytest.raises(ValueError, match="pass zero_based=True"):
        compare(path)
    assert compare(path, zero_based=True)["NDCG"].tolist() == [1, 1, 1]


def test_23_reports_on_a_log_and_refuses_one_session(write):
    rows = ["session,query,rank,url,click", *(f"{n},$5 or $6,1,shop,1" for n in range(8))]
    report = run("23", write("clicks.csv", "\n".join(rows)))["report"]
    assert report["click"].to_dict() == {("$5 or $6", "shop"): 6}
    with pytest.raises(ValueError, match="two sessions or more"):
        run("23", write("clicks.csv", "\n".join(rows[:2])))


def test_24_has_every_setting_that_its_advice_names(write, capsys):
    slants = ["?", *np.linspace(60, 90, 39).round(1)]
    rows = [f"w{n},{'ab'[n % 2]},{slant},{'odd' * (n == 3)}" for n, slant in enumerate(slants)]
    path = write("writers.csv", "\n".join(["id,loop,slant,note", *rows]))
    with pytest.raises(ValueError, match=r"missing=\['\?'\]"):
        run("24", path)
    with pytest.raises(ValueError, match=r"\['slant'\]: add each to `drop` or `cut`; and in \['id'\]"):
        run("24", path, missing=["?"])
    records = run("24", path, missing=["?"], drop=["id"], cut=["slant"])["records"]
    assert (list(records), list(records.index)) == (["loop", "slant"], list(range(1, 40)))
    assert "'note' is blank in 39 of 40 rows. To keep those rows, the column is left out." in (
        capsys.readouterr().out
    )
