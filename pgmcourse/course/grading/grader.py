"""Grade files side by side."""

import hashlib
import os
import sys
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace

from tqdm import tqdm

from .._files import NotANotebook, parse_notebook, require_notebook_size
from .._fingerprint import digest
from ..running.launcher import Launcher
from ._examine import DESK, Examination
from ._follow_through import followed_through
from ._journal import Journal
from ._modules import Modules
from .reading import Script
from .result import Result, Rules, ungraded
from .submissions import Submission
from .writing import Writing

_FILES_FOR_A_JOB, _FILES_TO_SPARE = 5, 20


def grade_each(
    submissions: Sequence[Submission],
    rules: Rules,
    launcher: Launcher,
    jobs: int | None = None,
    journal: Journal | None = None,
) -> Generator[tuple[int, list[Result]]]:
    """Each submission's position and its result for each set that it answers, as soon as it is done."""

    def grade_one(submission: Submission) -> list[Result]:
        try:
            return _grade(submission, rules, launcher, journal)
        except Exception as error:  # one file must not cost the class its marks
            return [ungraded(submission, "not graded", f"the grader failed: {str(error) or repr(error)}")]

    pool = ThreadPoolExecutor(_possible_jobs(jobs))
    try:
        positions = {pool.submit(grade_one, each): n for n, each in enumerate(submissions)}
        finishing = as_completed(positions)
        for finished in tqdm(finishing, "Grading", len(positions), leave=False, unit="file", disable=None):
            yield positions[finished], finished.result()
    except BaseException:
        pool.shutdown(wait=False, cancel_futures=True)
        launcher.stop()
        raise
    finally:
        pool.shutdown()


def _possible_jobs(wanted: int | None) -> int:
    jobs = wanted or (len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()) or 1
    if sys.platform != "win32" and (open_files := os.sysconf("SC_OPEN_MAX")) > 0:
        jobs = min(jobs, max(1, (open_files - _FILES_TO_SPARE) // _FILES_FOR_A_JOB))
    return jobs


def _grade(submission: Submission, rules: Rules, launcher: Launcher, journal: Journal | None) -> list[Result]:
    entry = submission.entry
    if submission.absent:
        return [Result(submission=submission, status="missing", notes=["nothing was handed in"])]
    if entry.refusal:
        return [ungraded(submission, "refused", entry.refusal)]
    with DESK:
        try:
            require_notebook_size(entry.path, entry.size)
            content = entry.read()
            script = Script.of(cells := parse_notebook(entry.path, content)["cells"])
        except NotANotebook as error:
            return [ungraded(submission, "not a notebook", error.reason)]
        except OSError as error:
            return [ungraded(submission, "unreadable", str(error.strerror))]
        if own := script.unknown_own_set():
            reason = (
                f"it answers an instructor's own set, {own}, which only the instructor can grade, with --sets"
            )
            return [ungraded(submission, "wrong set" if rules.due else "not an exercise", reason)]
        if not (exercises := script.exercises()):
            return [ungraded(submission, "not an exercise", "the notebook holds none of the course's tasks")]
        if rules.due and rules.due not in exercises:
            return [
                ungraded(submission, "wrong set", f"it answers {' and '.join(exercises)}, not {rules.due}")
            ]
        notebook = hashlib.sha256(content).hexdigest()
        writing = Writing.of(cells, exercises)
        del content, cells
        modules = Modules.of(submission, script, exercises)
        version = digest([notebook, modules.version]) if modules.files else notebook
        markings = journal and journal.recall(version)
        examination = None if markings else Examination(script, exercises, rules, modules.files)
    if examination:
        markings = [
            followed_through(each, examination, rules, launcher) for each in examination.run(launcher)
        ]
        if journal:
            journal.record(version, markings)
    return [
        Result(
            **vars(
                writing.entered_in(
                    replace(each, notes=[*modules.notes, *each.notes]), len(submission.beside) > 1
                )
            ),
            submission=submission,
            status="graded",
            notebook=version,
            own_cells=writing.own_cells,
            script=script,
            modules=modules,
        )
        for each in markings or []
        if rules.due in (None, each.exercise)
    ]
