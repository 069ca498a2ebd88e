"""A private set as students get it: what the self-check needs, with no solution and no code for inputs."""

import base64
import json
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .attempt import Outcome
from .catalogue import OwnSet, add_own_set, load_own_set
from .choices import Choice
from .models import Model
from .numbers import Number
from .plain import decode
from .scores import Scored
from .tasks import EdgeCase, Mistake, Task, Written
from .values import ValueTask
from .verdict import Key

_FORMAT = 3  # format 1 had only functions, and no edge cases; format 2 had no scored tasks
_SETTINGS = ("id", "points", "hints", "giveaways", "rtol", "atol", "edge_points", "withhold")
_KINDS: dict[str, type[Task]] = {each.kind: each for each in (Number, Choice, Model, Scored, Written)}


class SealedKey(Key):
    """The results of the solution and of each mistake on the self-check's inputs, as they were recorded."""

    def __init__(self, task: Task, record: Mapping[str, Any]) -> None:
        super().__init__(task, task.cases())
        self.solved = [Outcome(*outcome) for outcome in record["solved"]]
        self.mistaken = [
            (Mistake(message, _not_here), [Outcome(*outcome) for outcome in outcomes])
            for message, outcomes in record["mistakes"]
        ]
        self.has_other_answers: bool = record["has_other_answers"]


SEALED_KEYS: dict[Task, SealedKey] = {}


def seal(name: str, tasks: Sequence[Task], files: Sequence[Path]) -> str:
    """The text for `open_set`. It is packed to be short, not to be secret: it holds nothing that is."""
    content = {
        "format": _FORMAT,
        "name": name,
        "tasks": list(map(_record, tasks)),
        "files": {path.name: base64.b64encode(path.read_bytes()).decode() for path in files},
    }
    return base64.encodebytes(zlib.compress(json.dumps(content).encode())).decode()


def open_set(source: str) -> None:
    """Let `check`, `hint` and `show_total` find an instructor's own set.

    The instructor's notebook passes the name of the set's `.py` file. In the students' notebook, `release`
    puts the self-check's inputs and results in its place, and the set's data files, which this writes out.

    >>> open_set(seal("empty", [], []))
    """
    if source.endswith(".py"):
        add_own_set(load_own_set(Path(source).resolve()))
        return
    try:
        content = json.loads(zlib.decompress(base64.b64decode(source)))
    except (ValueError, zlib.error):
        raise ValueError("this cell was changed. Copy it again from a fresh copy of the notebook") from None
    if content["format"] > _FORMAT:
        raise ValueError("this set was made with a newer pgmcourse. Install that, and restart the kernel")
    for name, text in content["files"].items():
        path, data = Path(Path(name).name), base64.b64decode(text)
        if not path.exists():
            path.write_bytes(data)
        elif path.read_bytes() != data:  # a right answer that read it would fail its check
            raise FileExistsError(
                f"your {path} differs from this set's, and was kept. Rename yours, and run this cell again"
            )
    if content["tasks"]:
        add_own_set(OwnSet(content["name"], list(map(_task_from, content["tasks"]))))


def _record(task: Task) -> dict[str, Any]:
    settings = {name: getattr(task, name) for name in _SETTINGS}
    if task.kind != "function":  # no value, requirement or rubric leaves the instructor
        return settings | {"kind": task.kind, "form": task.form if isinstance(task, ValueTask) else None}
    key = Key(task, task.cases())
    return {
        **settings,
        "edges": [position for position, case in enumerate(key.cases) if isinstance(case, EdgeCase)],
        "cases": [[list(case), values] for case, values in zip(key.cases, key.encoded, strict=True)],
        "solved": key.solved,
        "mistakes": [
            [mistake.message, list(map(_first_line, outcomes))] for mistake, outcomes in key.mistaken
        ],
        "has_other_answers": task.accept is not None,
    }


def _first_line(outcome: Outcome) -> Outcome:
    """The rest of an error quotes the code that raised it."""
    return outcome if outcome.kind == "value" else Outcome(outcome.kind, str(outcome.detail).split("\n")[0])


def _task_from(record: Mapping[str, Any]) -> Task:
    settings = {name: record[name] for name in _SETTINGS if name in record}
    if "kind" in record:
        if isinstance(task := _KINDS[record["kind"]](**settings), ValueTask):
            task.form, task.is_sealed = record["form"], True
        return task
    cases = [
        (EdgeCase if position in record.get("edges", []) else dict)(zip(names, decode(values), strict=True))
        for position, (names, values) in enumerate(record["cases"])
    ]
    task = Task(draw_cases=lambda rng: cases, **settings)
    SEALED_KEYS[task] = SealedKey(task, record)
    return task


def _not_here(*_: object) -> None:
    raise NotImplementedError("only the results of a private set's wrong solutions are handed out")
