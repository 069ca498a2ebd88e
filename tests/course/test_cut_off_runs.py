"""A run that is cut off keeps its rows and goes on from them, and one that fails says so."""

import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from classes import ALL_BUT_FIRST, FULL, RIGHT, SET, WRONG, answered, rows_in
from support import ROOT, code, pgmcourse, write

from pgmcourse.course.grading._journal import Journal

needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs signals or resource limits")
# Without the sandbox, so that the notebooks can tell the test when they run.
COMMAND = ["grade", "class", "--csv", "grades.csv", "--feedback", "pages", "--jobs", "1", "--no-isolate"]


def logging_class(home, then):
    """Three students whose runs are logged. While there is a file `trouble`, the second does `then`."""
    log = f"import os, time; print({{!r}}, os.getpid(), file=open({str(home / 'log')!r}, 'a'), flush=True)"
    (home / "log").touch()
    (home / "trouble").touch()
    trouble = f"if os.path.exists({str(home / 'trouble')!r}): {then}"
    for name, body, cells in [("a", WRONG, []), ("b", RIGHT, [code(trouble)]), ("c", RIGHT, [])]:
        write(home / "class" / f"{name}.ipynb", answered(body, code(log.format(name)), *cells))


def logged(home):
    return (home / "log").read_text(encoding="utf-8").split()


def assert_goes_on(home):
    (home / "trouble").unlink()
    run = pgmcourse(*COMMAND, cwd=home)
    assert (run.returncode, logged(home)[::2]) == (0, ["a", "b", "b", "c"])
    assert "which had graded 1 of these files" in run.stdout
    assert [row["score"] for row in rows_in(home / "grades.csv")] == [
        str(ALL_BUT_FIRST),
        str(FULL),
        str(FULL),
    ]
    recalled = (home / "pages" / "a.html").read_bytes()
    assert b"That is the share of zeros" in recalled

    assert "earlier run" not in pgmcourse(*COMMAND, cwd=home).stdout  # a finished run leaves nothing
    assert (home / "pages" / "a.html").read_bytes() == recalled


@needs_posix
@pytest.mark.grader
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_any_stop_keeps_the_finished_rows_and_an_earlier_report(tmp_path, name):
    logging_class(tmp_path, "time.sleep(600)")
    if earlier := name != "SIGINT":
        (tmp_path / "grades.csv").write_bytes(b"an earlier, whole report")
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages" / "b.html").write_bytes(b'<meta name="generator" content="pgmcourse grade">')
    command = [sys.executable, "-m", "pgmcourse", *COMMAND]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # pytest may run under nohup
    ) as run:
        while run.poll() is None and len(logged(tmp_path)) < 4:
            time.sleep(0.1)
        runner = psutil.Process(int(logged(tmp_path)[-1]))
        run.send_signal(getattr(signal, name))
        said = run.communicate(timeout=120)[1]
    with suppress(psutil.NoSuchProcess):
        deadline = time.monotonic() + 60
        while runner.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline, "the runner outlived the grader"
    if name != "SIGKILL":
        assert (run.returncode, "stopped with 2 of 3 files not graded" in said) == (130, True)
        rows = rows_in(tmp_path / ("grades.partial.csv" if earlier else "grades.csv"))
        assert [row["status"] for row in rows] == ["graded", "interrupted", "interrupted"]
        assert [page.parent.name[:7] for page in (tmp_path / "pages").rglob("*.html")] == ["earlier"]
    if earlier:
        assert (tmp_path / "grades.csv").read_bytes() == b"an earlier, whole report"
    assert_goes_on(tmp_path)


@pytest.mark.skipif(sys.platform != "linux", reason="only there is a runner's parent the warm process")
@pytest.mark.grader
def test_a_failure_of_the_grader_is_nobodys_zero(tmp_path):
    logging_class(tmp_path, "os.kill(os.getppid(), 9); time.sleep(600)")
    run = pgmcourse(*COMMAND, cwd=tmp_path)
    assert (run.returncode, "the grader failed on 2 of 3 files" in run.stderr) == (1, True)
    rows = rows_in(tmp_path / "grades.csv")
    assert [(row["status"], row["score"]) for row in rows[1:]] == [("not graded", "")] * 2
    assert_goes_on(tmp_path)


@needs_posix
@pytest.mark.parametrize("jobs", [3, 40])
@pytest.mark.grader
def test_few_open_files_are_enough(tmp_path, jobs):
    for student in range(12):
        write(tmp_path / "class" / f"s{student}.ipynb", answered(RIGHT, code("import time; time.sleep(0.5)")))
    frugal = "import resource as r, pgmcourse.course as c; r.setrlimit(r.RLIMIT_NOFILE, (56, 56)); c.main()"
    run = pgmcourse(
        "grade", "class", "--csv", "grades.csv", "--jobs", jobs, cwd=tmp_path, program=["-c", frugal]
    )
    assert (run.returncode, {row["score"] for row in rows_in(tmp_path / "grades.csv")}) == (0, {str(FULL)})


def test_a_journal_in_format_1_is_read_up_to_a_torn_line(tmp_path):
    path = shutil.copy(ROOT / "tests/released/journal-1.jsonl", tmp_path / "journal")
    with path.open("a", encoding="utf-8") as file:
        file.write('\n{"format": 1, "notebook": "torn", "mark')
    journal = Journal(path)
    [marking] = journal.recall("the hash of a notebook")
    assert (marking.exercise, marking.score, journal.recall("torn")) == (SET, ALL_BUT_FIRST, None)
    assert marking.verdicts[0].got == pytest.approx(1 - marking.verdicts[0].case["sample"].mean())
