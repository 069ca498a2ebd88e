"""Call an answer and record what happened. This is all that runs in a learner's kernel during grading."""

import contextlib
import inspect
import json
import sys
import traceback
import warnings
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from ._blank import is_blank
from ._watch import watching
from .packing import pack
from .plain import NotPlain, decode, encode
from .tasks import Case


class Outcome(NamedTuple):
    """How one call ended. `detail` is the encoded value, or the words of the error."""

    kind: Literal["value", "untried", "crashed", "borrowed", "unreadable"]
    detail: Any = None
    changed: Sequence[int] = ()  # the positions of the arguments that the call altered


def encode_cases(cases: Sequence[Case]) -> list[Any]:
    return [encode(list(case.values())) for case in cases]


def attempt(
    answer: Any, encoded_cases: Sequence[Any], giveaways: Sequence[str] | None = None
) -> list[Outcome]:
    """Call `answer` on its own copy of each case. With `giveaways`, also watch what it calls."""
    if not callable(answer):
        return [Outcome("crashed", f"Hand in the function itself, not a {type(answer).__name__}.")]
    with warnings.catch_warnings(action="ignore"), contextlib.redirect_stderr(sys.stdout):
        return [_call(answer, case, giveaways) for case in encoded_cases]


def hand_over(value: Any) -> Outcome:
    """The same for an answer that is a value. A blank one is `...`."""
    try:
        return Outcome("untried") if value is ... else Outcome("value", json.loads(json.dumps(pack(value))))
    except (TypeError, ValueError) as error:
        return Outcome("unreadable", str(error))


def _call(answer: Any, encoded_case: list[Any], giveaways: Sequence[str] | None) -> Outcome:
    arguments = decode(encoded_case)
    borrowed: list[str] = []
    with contextlib.nullcontext() if giveaways is None else watching(giveaways, borrowed):
        try:
            # A generator does its work only when it is read, so encoding is part of the call.
            outcome = Outcome("value", encode(answer(*arguments)))
        except NotPlain as error:
            outcome = Outcome("unreadable", str(error))
        except (Exception, SystemExit) as error:
            outcome = _failure(error, answer)
    if borrowed:
        return Outcome("borrowed", borrowed[0])
    if outcome.kind != "value":
        return outcome
    try:
        detail = json.loads(json.dumps(outcome.detail))
    except ValueError:
        return Outcome("unreadable", "it holds an integer with thousands of digits")
    pairs = enumerate(zip(arguments, encoded_case, strict=True))
    return Outcome("value", detail, [position for position, (now, before) in pairs if _differ(now, before)])


def _differ(now: Any, encoded_before: Any) -> bool:
    try:
        if (text := json.dumps(encode(now))) == json.dumps(encoded_before):  # as text, NaN equals itself
            return False
        return text != json.dumps(encode(decode(encoded_before)))  # decoding can reorder a set
    except ValueError:  # the answer put something into it that is not plain data
        return True


def _failure(error: BaseException, answer: Any) -> Outcome:
    *_, (frame, _line) = traceback.walk_tb(error.__traceback__)
    # Libraries raise NotImplementedError too, mostly with a message.
    if not isinstance(error, NotImplementedError) or error.args:
        return Outcome("crashed", _explain(error, answer))
    code, own = frame.f_code, inspect.unwrap(answer)
    if is_blank(code):
        if code is getattr(own, "__code__", code):
            return Outcome("untried")
        return Outcome("crashed", f"It calls {code.co_name}, which is not written yet. Write that first.")
    if frame.f_globals is not getattr(own, "__globals__", frame.f_globals):
        return Outcome("crashed", _explain(error, answer))
    return Outcome(
        "crashed",
        f"The line `raise NotImplementedError()` is still in {code.co_name}, and stops it before it returns "
        "a result. Delete that line.",
    )


def _explain(error: BaseException, answer: Any) -> str:
    """The error, and the last line of the learner's own code on the way to it."""
    home = getattr(answer, "__globals__", None)
    own = [(frame, line) for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_globals is home]
    message = f"{type(error).__name__}: {str(error)[:300]}"
    if not own:
        return message
    [where] = traceback.StackSummary.extract(iter(own[-1:]))
    return f"{message}\nin {where.name}, at: {where.line}" if where.line else message
