"""Code beside a leftover `raise NotImplementedError()` has been tried, and the feedback names the line."""

import linecache
import textwrap

import pytest

from pgmcourse.checks import CheckFailed, check

RAISE = "raise NotImplementedError()"


@pytest.fixture(params=["with source", "without source"])
def told(request, monkeypatch):
    def feedback_on(body, above=""):
        source = f"{above}\ndef bernoulli_mle(sample):\n{textwrap.indent(body, '    ')}\n"
        if request.param == "with source":  # as IPython keeps a cell
            monkeypatch.setitem(linecache.cache, "<cell>", (0, None, source.splitlines(True), "<cell>"))
        namespace = {}
        exec(compile(source, "<cell>", "exec"), namespace)
        with pytest.raises(CheckFailed) as failure:
            check("03.bernoulli_mle", namespace["bernoulli_mle"])
        return " ".join(str(failure.value).split())

    return feedback_on


@pytest.mark.parametrize("above", ["", "from functools import singledispatch\n@singledispatch"])
@pytest.mark.parametrize(
    "body", [RAISE, f'"""Words."""\n# YOUR CODE HERE\n{RAISE}', f"pass\n{RAISE}", "raise NotImplementedError"]
)
def test_a_blank_is_not_tried(told, body, above):
    assert "not tried yet" in told(body, above)


@pytest.mark.parametrize(
    "body",
    [
        f"{RAISE}\nreturn sum(sample) / len(sample)",
        f"share = sample.mean()\n{RAISE}",
        f"share = sample.mean()\n{RAISE}\nreturn share",
        f"if len(sample) > 1000:\n    return 0\n{RAISE}",
        f"sample / 2\n{RAISE}",
    ],
)
def test_a_leftover_line_is_named_as_the_cause(told, body):
    feedback = told(body)
    assert "crashed" in feedback
    assert f"`{RAISE}` is still in bernoulli_mle" in feedback


@pytest.mark.parametrize("told", ["with source"], indirect=True)
def test_code_that_the_compiler_drops_without_trace_is_found_in_the_source(told):
    assert "Delete that line" in told(f"{RAISE}\nreturn sample / 2")


def test_a_blank_or_a_leftover_line_in_another_function_is_named(told):
    assert "It calls total, which is not written" in told("return total(sample)", f"def total(x): {RAISE}")
    assert "is still in total" in told("return total(sample)", f"def total(x): y = x; {RAISE}")
