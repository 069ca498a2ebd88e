"""The functions that a learner calls."""

import sys
from collections import Counter
from dataclasses import replace
from typing import Any

from ._unwritten import shorten_errors_of_blank_answers
from .attempt import Outcome, attempt, encode_cases
from .catalogue import NOT_OPENED, find_task, id_of_set, set_names, tasks_of
from .feedback import feedback, paragraph
from .sealed import SEALED_KEYS
from .tasks import Case, Task
from .verdict import Verdict, judge, judge_by

_OTHER_ANSWERS = (
    "This task has more than one right answer. Yours is not the model answer, nor a known mistake. "
    "Check it against the statement yourself."
)
_hints_given: Counter[str] = Counter()


class CheckFailed(AssertionError):
    """An answer is not right yet. The message is the feedback.

    >>> try:
    ...     check("03.bernoulli_mle", lambda sample: 1 - sum(sample) / len(sample))
    ... except CheckFailed as feedback:
    ...     "That is the share of zeros" in str(feedback)
    True
    """

    def _render_traceback_(self) -> list[str]:
        # IPython shows these lines in place of a stack trace.
        return str(self).splitlines()


def check(task_id: str, answer: Any) -> None:
    """Call the function `answer` on the task's inputs. Print its points if it is right.

    Otherwise raise `CheckFailed`, whose message gives an input, the expected and actual results,
    and the mistake if it is a known one.

    >>> check("03.bernoulli_mle", lambda sample: sum(sample) / len(sample))
    ✓ bernoulli_mle   1 of 1 point
    """
    shorten_errors_of_blank_answers()
    task = find_task(task_id)
    cases = task.cases()
    outcomes = attempt(answer, encode_cases(cases), task.giveaways)
    verdict = _judge(task, cases, outcomes)
    if verdict.status not in ("right", "undecided"):
        raise CheckFailed(feedback(verdict))
    print(feedback(verdict))
    changed = [
        name for case, outcome in zip(cases, outcomes, strict=True) for name in _changed(case, outcome)
    ]
    if changed:
        print(
            paragraph(
                f"It changes its argument {changed[0]} in place, which will alter your data. Copy it first."
            )
        )


def _judge(task: Task, cases: list[Case], outcomes: list[Outcome]) -> Verdict:
    if (key := SEALED_KEYS.get(task)) is None:
        return judge(task, cases, outcomes)
    verdict = judge_by(key, outcomes)
    is_known = any(verdict.mistake == mistake.message for mistake, _ in key.mistaken)
    if verdict.status == "wrong" and key.has_other_answers and not is_known:
        return replace(verdict, status="undecided", remark=_OTHER_ANSWERS)
    return verdict


def _changed(case: Case, outcome: Outcome) -> list[str]:
    return [name for position, name in enumerate(case) if position in outcome.changed]


def hint(task_id: str) -> None:
    """Print one more of the task's hints than the last call did. Hints cost no points.

    >>> hint("03.bernoulli_mle")  # doctest: +ELLIPSIS
    Hint 1 of ...
    """
    hints = find_task(task_id).hints
    _hints_given[task_id] = given = min(_hints_given[task_id] + 1, len(hints))
    for number, text in enumerate(hints[:given], 1):
        print(f"Hint {number} of {len(hints)}\n{paragraph(text)}")
    if given < len(hints):
        print("Run this again for the next hint.")


def show_total(number: str) -> None:
    """Check every task of a set on the notebook's own functions, and print the points and what to do next.

    >>> def bernoulli_mle(sample):
    ...     return sum(sample) / len(sample)
    >>> show_total("03")  # doctest: +ELLIPSIS
    ✓ bernoulli_mle   1 of 1 point
    ○ poisson_rate   not tried yet, 0 of 3 points
    ...
    Total: 1 of 20 points. Next is task 2, poisson_rate.
    """
    if not (names := [name for name in set_names() if id_of_set(name) == number]):
        raise ValueError(
            f'there is no set {number!r}; give its number as a string, such as "03". {NOT_OPENED}'
        )
    answers = sys._getframe(1).f_globals
    verdicts = [_verdict_on(task, answers) for task in tasks_of(names[0])]
    for verdict in verdicts:
        print(feedback(verdict).splitlines()[0])
    score, points = sum(each.score for each in verdicts), sum(each.task.points for each in verdicts)
    still_open = [
        f"task {n}, {each.task.name}"
        for n, each in enumerate(verdicts, 1)
        if each.status not in ("right", "undecided")
    ]
    advice = f"Next is {still_open[0]}." if still_open else "You have finished this set."
    undecided = sum(each.task.points for each in verdicts if each.status == "undecided")
    more = f", and up to {undecided} more that the grader decides" if undecided else ""
    print(f"\nTotal: {score} of {points} points{more}. {advice}")


def _verdict_on(task: Task, answers: dict[str, Any]) -> Verdict:
    if task.name not in answers:
        return Verdict(task, "untried")
    cases = task.cases()
    return _judge(task, cases, attempt(answers[task.name], encode_cases(cases), task.giveaways))
