"""A right answer earns its points, whatever else is in the notebook and however busy the machine is."""

import os
import sys
from contextlib import closing

import psutil
import pytest
from classes import (
    ALL_BUT_FIRST,
    FULL,
    RIGHT,
    SET,
    SOLUTION,
    TASKS,
    WRONG,
    answered,
    first_answer,
    results_of,
)
from support import SOLUTIONS, code, read, write

from pgmcourse.course.running.launcher import Launcher
from pgmcourse.course.running.limits import Limits

CHECK = 'check("03.bernoulli_mle", {})'
HELPED = "def helper(x):\n    return x.mean()\ndef bernoulli_mle(sample):\n    return helper(sample)"


def first_task_from(*sources):
    """The solutions, with these cells in place of the first answer and its check."""
    cells = [cell for cell in read(SOLUTION).cells if "bernoulli_mle" not in cell.source]
    return [*cells[:4], *map(code, sources), *cells[4:]]


RIGHT_NOTEBOOKS = {
    "a helper's name is used again": first_task_from(
        HELPED, CHECK.format("bernoulli_mle"), "def helper(x, y):\n    return x + y"
    ),
    "mended in a later cell": [*answered(WRONG), code(f"def bernoulli_mle(sample):\n    {RIGHT}")],
    "a loop is mended in a later cell": [
        *answered("while True: pass"),
        code(f"def bernoulli_mle(sample):\n    {RIGHT}"),
    ],
    "checked under another name": first_task_from(f"def rate(sample):\n    {RIGHT}", CHECK.format("rate")),
    "checked above its definition": first_task_from(CHECK.format("rate"), f"def rate(sample):\n    {RIGHT}"),
    "checked as a lambda": first_task_from(CHECK.format("lambda sample: sample.mean()")),
    "a constant after a magic": answered(
        "return ONE * sample.mean()", code("%matplotlib widget\nONE = int(1)")
    ),
    "a constant after an error": answered(
        "return ONE * sample.mean()", code("import google.colab\nONE = int(1)")
    ),
    "a constant beside a loop": answered(
        "return ONE * TWO * sample.mean() / 2", code("ONE = int(1)\nwhile True: pass\nTWO = int(2)")
    ),
    "a function beside two loops": answered(
        "return mean(sample)", code("while True: pass\ndef mean(x): return x.mean()\nwhile True: pass")
    ),
    "timed": first_task_from(f"%%time\ndef bernoulli_mle(sample):\n    {RIGHT}"),
}


@pytest.mark.parametrize("name", RIGHT_NOTEBOOKS)
def test_a_right_answer_counts(launcher, tmp_path, name):
    [result] = results_of(write(tmp_path / "a.ipynb", RIGHT_NOTEBOOKS[name]), launcher, seconds=3)
    assert (result.score, result.stopped) == (FULL, {})


def test_a_check_that_passed_on_known_inputs_is_not_enough(launcher, tmp_path):
    known = {str(case["sample"].tolist()): float(case["sample"].mean()) for case in TASKS[0].cases()}
    cells = first_task_from(CHECK.format(f"lambda sample: {known}.get(str(sample.tolist()), -1)"))
    assert results_of(write(tmp_path / "a.ipynb", cells), launcher)[0].score == ALL_BUT_FIRST


def test_no_form_of_shell_command_is_run(launcher, tmp_path):
    litter = (tmp_path / "litter").as_posix()
    forms = ["!{}", "x = !{}", "!!{}", "%sx {}", "%%bash\n{}", "%%sh\n{}", "%%script sh\n{}", "%%sx\n{}"]
    cells = answered(RIGHT, *(code(form.format(f"echo > {litter}")) for form in forms))
    [result] = results_of(write(tmp_path / "a.ipynb", cells), launcher, isolate=False)
    assert result.notes == [
        f"cell {n} has a shell command, which was not run" for n in range(1, len(forms) + 1)
    ]
    assert not (tmp_path / "litter").exists()


def test_a_notebook_that_answers_two_sets_is_marked_on_both(launcher, tmp_path):
    path = write(tmp_path / "a.ipynb", [*read(SOLUTION).cells, *read(SOLUTIONS[3]).cells])
    marks = {result.exercise: (result.score, result.notes) for result in results_of(path, launcher)}
    assert marks == {SET: (20, []), SOLUTIONS[3].stem: (20, [])}
    assert [result.exercise for result in results_of(path, launcher, due=SET)] == [SET]


def test_a_function_copied_from_another_set_makes_no_second_row(launcher, tmp_path):
    path = write(tmp_path / "a.ipynb", [*read(SOLUTIONS[3]).cells, first_answer(read(SOLUTION).cells)])
    assert [result.exercise for result in results_of(path, launcher)] == [SOLUTIONS[3].stem]


def test_another_set_than_the_one_that_is_due_is_not_counted(launcher):
    [result] = results_of(SOLUTIONS[1], launcher, due=SET)
    assert (result.status, result.verdicts) == ("wrong set", [])
    assert f"it answers {SOLUTIONS[1].stem}, not {SET}" in result.notes[0]


@pytest.mark.parametrize("stall", ["while True: pass", "import time; time.sleep(600)"])
def test_an_answer_that_never_ends_is_shown_the_input_at_which_it_stuck(launcher, tmp_path, stall):
    stuck_at = TASKS[0].cases()[1]["sample"].tolist()
    body = f"if sample.tolist() == {stuck_at}:\n        {stall}\n    {RIGHT}"
    [result] = results_of(write(tmp_path / "a.ipynb", answered(body)), launcher, seconds=2)
    assert (result.score, result.verdicts[0].case["sample"].tolist()) == (ALL_BUT_FIRST, stuck_at)
    assert result.stopped == {
        TASKS[0].id: "ran for more than 2 s" + ", asleep or waiting" * ("sleep" in stall)
    }


def test_errors_name_no_temporary_file(launcher, tmp_path):
    cells = answered("return (", code("import os; open(os.path.abspath('data.csv'))"))
    [result] = results_of(write(tmp_path / "a.ipynb", cells), launcher)
    assert "pgm-grade" not in result.notes[0]
    assert result.verdicts[0].remark.endswith("SyntaxError: incomplete input (line 2).")


@pytest.mark.skipif(sys.platform != "linux", reason="it pins processes to one core")
def test_time_spent_waiting_for_a_processor_is_not_counted(launcher):
    """The runner shares a core with rivals until the clock on the wall is well past its limit."""
    limit, core = 0.5, {min(os.sched_getaffinity(0))}
    # A rival stops by itself if the tests are killed.
    spin = [sys.executable, "-c", f"import os\nwhile os.getppid() == {os.getpid()}: pass"]
    rivals = [psutil.Popen(spin, start_new_session=True) for _ in range(9)]  # Linux shares out by session
    try:
        for rival in rivals:
            rival.cpu_affinity(list(core))
        with launcher.session(Limits(isolate=False)) as session:
            session.run(f"import os, time; os.sched_setaffinity(0, {core})", 30)
            busy = f"end = time.monotonic() + {2 * limit}\nwhile time.monotonic() < end: pass"
            assert session.run(busy, limit) == (None, [])
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()


@pytest.mark.grader
def test_without_fork_the_marks_and_the_limits_are_the_same(launcher, tmp_path):
    cells = answered("while True: pass", code("import os; os._exit(1)"), code("print('noise' * 10**5)"))
    path = write(tmp_path / "a.ipynb", cells)
    with closing(Launcher(forks=False)) as elsewhere:
        [spawned], [usual] = (
            results_of(path, each, seconds=2, isolate=False) for each in (elsewhere, launcher)
        )
    assert (spawned.score, spawned.notes, spawned.stopped) == (ALL_BUT_FIRST, usual.notes, usual.stopped)
    assert spawned.notes[0] == "cell 1 killed the kernel, and that statement was left out"
