"""A learner marks their own written answer. Their notebook keeps the mark, as the call that gave it."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from ..checks.catalogue import find_task, is_public, set_of
from ..checks.tasks import Written
from ._files import NotANotebook, read_notebook_json

_CALL = r"""^mark_yourself\(\s*["']{}["']\s*,\s*(?:met\s*=\s*)?[\[(]([\d,\s]*)[\])]"""
_ANSWER_FIRST = (
    "Write your answer in the text cell above and save the notebook. Then run this again.\n"
    "If you answered on paper, or this notebook is not a file here, as on Colab, add answered=True."
)


def mark_yourself(task_id: str, met: Sequence[int] | None = None, *, answered: bool = False) -> None:
    """Show a written task's model answer and rubric, once your own answer is saved.

    Then call it with the numbers of the items that your answer meets, as in `met=[1, 3]`. The start page
    counts that mark. An instructor's grader does not.
    """
    from IPython.display import Markdown, display

    task = find_task(task_id)
    if not isinstance(task, Written):
        raise ValueError(f"{task_id} is not a written task: its check marks it")
    if not is_public(task):
        raise ValueError(f"{task_id} is from your instructor's own set, so they have its model answer")
    if met is not None:
        print(f"✎ {task.name}   by your own mark, {_points(task, met):g} of {task.points} points")
    elif answered or _is_answered(task):
        display(Markdown(_marking_guide(task)))
    else:
        print(_ANSWER_FIRST)


def own_mark(task: Written, code: Iterable[str]) -> float | None:
    """What the last call of `mark_yourself` in these cells gives the task, if it is a sound one."""
    calls = re.findall(_CALL.format(re.escape(task.id)), "\n".join(code), re.MULTILINE)
    with suppress(IndexError, ValueError):
        return _points(task, [int(item) for item in re.findall(r"\d+", calls[-1])])
    return None


def _points(task: Written, met: Sequence[int]) -> float:
    points = dict(enumerate(task.rubric.values(), 1))
    if not isinstance(met, list | tuple) or not all(type(item) is int and item in points for item in met):
        raise ValueError(f"met must list items of the rubric, from 1 to {len(points)}, as in met=[1]")
    return sum(points[item] for item in set(met))


def _is_answered(task: Written) -> bool:
    """A kernel is not told which notebook it serves, but it starts in that notebook's folder."""
    from .grading.writing import Writing

    for path in Path().glob("*.ipynb"):
        with suppress(NotANotebook, OSError):
            cells = read_notebook_json(path)["cells"]
            is_this_set = any(task.id in cell["source"] for cell in cells)
            if is_this_set and Writing.of(cells, [set_of(task)]).answers[task.id]:
                return True
    return False


def _marking_guide(task: Written) -> str:
    rubric = [
        f"{number}. {item} ({points:g} point{'s' * (points != 1)})"
        for number, (item, points) in enumerate(task.rubric.items(), 1)
    ]
    return "\n\n".join(
        [
            "**A model answer**",
            task.model_answer,
            "**The rubric.** An item counts if your answer does what it says, in whatever words.",
            "\n".join(rubric),
            f'List the items that you met, as in `mark_yourself("{task.id}", met=[1])`, and run this again.',
        ]
    )
