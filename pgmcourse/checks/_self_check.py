"""The functions that a learner calls."""

import inspect
import sys
from collections import Counter
from contextlib import redirect_stdout
from dataclasses import replace
from types import CodeType
from typing import Any

from ._unwritten import shorten_errors_of_blank_answers
from .attempt import Outcome, attempt, encode_cases, hand_over
from .catalogue import NOT_OPENED, find_task, id_of_set, is_public, set_names, tasks_before, tasks_of
from .feedback import feedback, paragraph
from .sealed import SEALED_KEYS
from .tasks import Case, Task, Written
from .values import ValueTask
from .verdict import Verdict, judge, judge_by, judge_value

_OTHER_ANSWERS = (
    "This task has more than one right answer. Yours is not the model answer, nor a known mistake. "
    "Check it against the statement yourself."
)
_WRITTEN = "Write your answer in the text cell above. This check cannot see it, so save before you hand in."
_SELF_MARKING = "\nOn your own? Then save, remove the # before mark_yourself below, and run that cell."
_SETTLED = ("right", "undecided", "pending")  # as far as a self-check can tell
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


def check(task_id: str, answer: Any = ...) -> None:
    """Call the function `answer` on the task's inputs. Print its points if it is right.

    Otherwise raise `CheckFailed`, whose message gives an input, the expected and actual results,
    and the mistake if it is a known one. In a private set, a value is tested only for its form.

    >>> check("03.bernoulli_mle", lambda sample: sum(sample) / len(sample))
    ✓ bernoulli_mle   1 of 1 point
    """
    shorten_errors_of_blank_answers()
    task = find_task(task_id)
    if answer is ... and task.kind == "function":
        raise TypeError(f'hand the function to its check, as in check("{task.id}", {task.name})')
    verdict, changed = _try(task, answer)
    if verdict.status not in _SETTLED:
        raise CheckFailed(feedback(_with_faulty_steps(verdict, answer)))
    print(feedback(verdict))
    if changed:
        print(
            paragraph(
                f"It changes its argument {changed[0]} in place, which will alter your data. Copy it first."
            )
        )


def _try(task: Task, answer: Any) -> tuple[Verdict, list[str]]:
    """The verdict, and the arguments that the answer changed."""
    if isinstance(task, Written):
        return Verdict(task, "pending", _WRITTEN + _SELF_MARKING * is_public(task)), []
    if isinstance(task, ValueTask):
        # In a private set, a student could try every choice until one passed.
        only_form = task.is_sealed or (task.kind != "model" and not is_public(task))
        return replace(judge_value(task, hand_over(answer), only_form=only_form), expected=None), []
    cases = task.cases()
    outcomes = attempt(answer, encode_cases(cases), task.giveaways)
    changed = [
        name for case, outcome in zip(cases, outcomes, strict=False) for name in _changed(case, outcome)
    ]
    return _judge(task, cases, outcomes), changed


def _with_faulty_steps(verdict: Verdict, answer: Any) -> Verdict:
    """The fault may lie in an earlier answer that this one calls."""
    if not inspect.isfunction(answer):
        return verdict
    called = _names_in(answer.__code__) & answer.__globals__.keys()
    steps = [step for step in tasks_before(verdict.task) if step.kind == "function" and step.name in called]
    with redirect_stdout(None):
        faulty = [step.name for step in steps if _verdict_on(step, answer.__globals__).status not in _SETTLED]
    if not faulty:
        return verdict
    advice = (
        f"The fault may be in {' and '.join(faulty)}, which this uses and which does not pass yet. "
        "The grader also tries this task with the right one in its place."
    )
    return replace(verdict, remark=f"{verdict.remark}\n{advice}")


def _names_in(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names_in(each) for each in code.co_consts if inspect.iscode(each)))


def _judge(task: Task, cases: list[Case], outcomes: list[Outcome]) -> Verdict:
    if (key := SEALED_KEYS.get(task)) is None:
        return judge(task, cases, outcomes)
    verdict = judge_by(key, outcomes)
    is_known = any(verdict.mistake == mistake.message for mistake, _ in key.mistaken)
    is_unlike = verdict.status == "wrong" or (verdict.status == "partly" and verdict.got is not None)
    if is_unlike and key.has_other_answers and not is_known:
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
    if not hints:
        print("This task has no hints.")
    elif given < len(hints):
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
        f"task {n}, {each.task.name}" for n, each in enumerate(verdicts, 1) if each.status not in _SETTLED
    ]
    advice = f"Next is {still_open[0]}." if still_open else "You have finished this set."
    if not still_open and (unseen := [each.task.name for each in verdicts if each.status == "pending"]):
        advice = f"Make sure that you have answered and saved {', '.join(unseen)}."
    undecided = sum(each.task.points for each in verdicts if each.status in ("undecided", "pending"))
    more = f", and up to {undecided} more that the grader decides" if undecided else ""
    print(f"\nTotal: {score:g} of {points} points{more}. {advice}")


def _verdict_on(task: Task, answers: dict[str, Any]) -> Verdict:
    if task.name not in answers and task.kind != "written":
        return Verdict(task, "untried")
    return _try(task, answers.get(task.name))[0]
