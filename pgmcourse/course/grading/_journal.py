"""The marks that a run has given so far, kept on disk so that it can go on after it is cut off."""

import json
import threading
from contextlib import suppress
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from ...checks.catalogue import find_task
from ...checks.plain import decode, encode
from ...checks.verdict import Verdict
from .._fingerprint import digest, grader_version
from .._ownership import private_folder
from .own_sets import own_set_files
from .result import Marking, Rules

_FORMAT = 1


class Journal:
    """A line of JSON for each notebook, under the hash of its content. A torn line is passed over."""

    def __init__(self, path: Path) -> None:
        self.path, self._turn = path, threading.Lock()
        self._lines: dict[str, list[Any]] = {}
        self.n_recalled = 0
        with suppress(OSError):
            for line in path.read_bytes().splitlines():
                with suppress(KeyError, TypeError, ValueError):
                    if (entry := json.loads(line))["format"] == _FORMAT:
                        self._lines[entry["notebook"]] = entry["markings"]

    @classmethod
    def of(cls, given: list[Path], rules: Rules) -> "Journal":
        """Only the same command, with the same version of the grader, finds the same journal."""
        version = grader_version(own_set_files())
        run = digest([[str(path.resolve()) for path in given], asdict(rules), version])
        return cls(private_folder() / f"run-{run[:20]}.jsonl")

    def recall(self, notebook: str) -> list[Marking] | None:
        if notebook not in self._lines:
            return None
        self.n_recalled += 1
        return [
            Marking(**m | {"verdicts": list(map(_verdict, m["verdicts"]))}) for m in self._lines[notebook]
        ]

    def record(self, notebook: str, markings: list[Marking]) -> None:
        plain = [vars(marking) | {"verdicts": list(map(_plain, marking.verdicts))} for marking in markings]
        line = json.dumps({"format": _FORMAT, "notebook": notebook, "markings": plain})
        # A full or read-only home costs only the chance to go on.
        with self._turn, suppress(OSError), self.path.open("a", encoding="utf-8") as file:
            file.write(f"\n{line}")

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()


def _plain(verdict: Verdict) -> dict[str, Any]:
    values = {each.name: getattr(verdict, each.name) for each in fields(verdict)} | {"task": verdict.task.id}
    return {name: encode(value) for name, value in values.items()}


def _verdict(plain: dict[str, Any]) -> Verdict:
    values = {name: decode(value) for name, value in plain.items()}
    return Verdict(find_task(values.pop("task")), **values)
