"""The files that a grading run leaves: under awkward names, and with another seed."""

import zipfile

import pytest
from bs4 import BeautifulSoup
from classes import FULL, RIGHT, SOLUTION, WRONG, answered, grades
from support import code, pgmcourse, write


def test_a_platforms_zip_becomes_a_csv_and_pages_in_which_names_stay_text(tmp_path):
    names = ["<b>x<b>", "=1+1", "@a;=2", 'Zoë, "Z"', "CON", "ann", "Ann"]
    with zipfile.ZipFile(tmp_path / "moodle.zip", "w") as archive:
        for number, name in enumerate(names):
            content = SOLUTION.read_bytes() if number == 0 else b""
            archive.writestr(f"{name}_{number}_assignsubmission_file/hw.ipynb", content)
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages" / "ann.html").write_text("the instructor's own", encoding="utf-8")
    rows = grades(tmp_path, "--feedback", "pages", given="moodle.zip")

    assert set(rows) == {"<b>x<b>", "'=1+1", "'@a;'=2", 'Zoë, "Z"', "CON", "ann", "Ann"}
    assert (rows["<b>x<b>"]["score"], rows["<b>x<b>"]["student_id"]) == (str(FULL), "0")
    assert (tmp_path / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,")
    summary = BeautifulSoup((tmp_path / "pages" / "_summary.html").read_bytes(), "html.parser")
    pages = {link.get_text(): link["href"] for link in summary.find_all("a")}
    assert set(pages) == set(names)
    assert len({page.casefold() for page in pages.values()} - {"con.html", "ann.html"}) == len(names)
    page = BeautifulSoup((tmp_path / "pages" / pages["<b>x<b>"]).read_bytes(), "html.parser")
    assert (page.h1.get_text(), page.find("b")) == ("Feedback for <b>x<b>", None)
    assert (tmp_path / "pages" / "ann.html").read_text(encoding="utf-8") == "the instructor's own"


@pytest.mark.parametrize("target", ["class", "missing/grades.csv", "class/ann.ipynb"])
def test_a_csv_that_cannot_be_written_stops_the_run_before_any_grading(tmp_path, target):
    ran = tmp_path / "ran"
    write(tmp_path / "class" / "ann.ipynb", answered(RIGHT, code(f"open({str(ran)!r}, 'w')")))
    run = pgmcourse("grade", "class", "--csv", target, "--no-isolate", cwd=tmp_path)
    assert (run.returncode, run.stderr.count("\n"), ran.exists()) == (1, 1, False)


@pytest.mark.grader
def test_the_seed_chooses_the_inputs(tmp_path):
    log = tmp_path / "inputs"
    body = f"with open({str(log)!r}, 'a') as file: print(sample.tolist(), file=file)\n    {WRONG}"
    write(tmp_path / "class" / "ann.ipynb", answered(body))

    def inputs_and_rows(seed):
        log.write_bytes(b"")
        rows = grades(tmp_path, "--seed", seed, "--no-isolate")
        return log.read_bytes(), rows

    first = inputs_and_rows(1)
    assert inputs_and_rows(1) == first
    assert inputs_and_rows(2)[0] != first[0]
