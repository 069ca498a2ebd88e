"""Every task of every set, tried with right, blank and known wrong answers."""

import inspect
import json

import numpy as np
import pytest
from support import each_task

from pgmcourse.checks import CheckFailed, check
from pgmcourse.checks._compare import has_nan
from pgmcourse.checks.attempt import attempt, encode_cases
from pgmcourse.checks.plain import decode
from pgmcourse.checks.verdict import Key, judge, judge_by

SEEDS = [None, *range(5)]

pytestmark = each_task()


def verdict(task, answer, seed):
    cases = task.cases(seed)
    return judge(task, cases, attempt(answer, encode_cases(cases)))


def test_is_fully_written(task):
    assert task.points >= 1
    assert len(task.hints) >= 2
    assert len({mistake.message for mistake in task.mistakes}) >= 2
    assert all(list(case) == list(inspect.signature(task.solution).parameters) for case in task.cases())


def test_solution_has_a_result_for_any_seed(task):
    tried = set()  # most tasks begin with some fixed inputs
    for seed in range(25):
        cases = {json.dumps(case): case for case in encode_cases(task.draw(seed))}
        fresh = [case for text, case in cases.items() if text not in tried]
        tried |= cases.keys()
        for outcome in attempt(task.solution, fresh):
            assert outcome.kind == "value", outcome
            assert not has_nan(decode(outcome.detail))


def test_solution_passes_as_lists_too(task):
    def as_lists(*arguments):
        result = task.solution(*arguments)
        if isinstance(result, np.ndarray | np.generic):
            return result.tolist()
        return (
            list(result)[:: -1 if isinstance(result, set) else 1]
            if isinstance(result, set | tuple)
            else result
        )

    cases = [case for seed in SEEDS for case in task.draw(seed)]
    assert judge(task, cases, attempt(as_lists, encode_cases(cases))).status == "right"


def test_blank_is_untried(task):
    def blank(*arguments):
        raise NotImplementedError()

    with pytest.raises(CheckFailed, match="not tried yet"):
        check(task.id, blank)


def test_each_mistake_is_rejected_by_name(task):
    # The grader's inputs begin with the self-check's, whose outcomes are worked out only once.
    own = Key(task, task.draw(None))
    # The learner's calls are apart from the judge's, so a mistake whose results vary is still caught.
    on_own = [attempt(mistake.answer, own.encoded) for mistake in task.mistakes]
    for seed in SEEDS:
        fresh = Key(task, [] if seed is None else task.draw(seed))
        key = Key(task, [*own.cases, *fresh.cases])
        key.solved = own.solved + fresh.solved
        key.mistaken = [(m, a + b) for (m, a), (_, b) in zip(own.mistaken, fresh.mistaken, strict=True)]
        for mistake, outcomes in zip(task.mistakes, on_own, strict=True):
            found = judge_by(key, outcomes + attempt(mistake.answer, fresh.encoded))
            assert found.score == 0, mistake.message
            assert mistake.message in found.remark


def test_memorised_answers_fail_on_the_graders_inputs(task):
    remembered = {repr(encode_cases([case])): task.solution(*case.values()) for case in task.cases()}

    def recite(*arguments):
        return remembered[repr(encode_cases([dict(enumerate(arguments))]))]

    assert verdict(task, recite, None).status == "right"
    assert verdict(task, recite, 0).score == 0, "draw some of the inputs from rng"


def test_calling_the_answer_key_earns_nothing(task):
    with pytest.raises(CheckFailed, match="Write your own"):
        check(task.id, lambda *arguments: task.solution(*arguments))
