"""A learner's progress, for the terminal."""

import textwrap
from pathlib import Path

from .overview import Overview

_SIGNS = {"right": "✓", "untried": "○", "partly": "◐", "pending": "?", "marked": "✎"}


def screen_report(overview: Overview, workspace: Path) -> str:
    width = max(len(each.title) for each in overview.sets)
    lines = [f"Your marks in {workspace}", ""]
    for each in overview.sets:
        signs = " ".join(_SIGNS.get(task.status, "✗") for task in each.tasks)
        mark = f"{each.score:2g} / {each.points}   {signs}" if each.saved else "not begun"
        lines.append(f"{each.number}  {each.title:{width}}   {mark}")
        lines += [f"      {note}" for note in each.notes]
    lines += ["", f"Total: {overview.score:g} of {overview.points} points"]
    lines += [f"Not counted: {problem}" for problem in overview.problems]
    return "\n".join([*lines, _next_step(overview)])


def _next_step(overview: Overview) -> str:
    for each in overview.sets:
        for task in each.tasks:
            if task.id == overview.next:
                reading = "" if each.saved or not each.lecture else f"read {each.lecture}, and then "
                step = f'Next: {reading}task {task.number}, "{task.title}" ({task.id}), in {each.path}'
                return step if task.status == "untried" else f"{step}\n{textwrap.indent(task.feedback, '  ')}"
    return "Every task is done. You have finished the course."
