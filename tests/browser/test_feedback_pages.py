"""The grader's pages fit a phone, whatever the students wrote."""

import pytest
from classes import TASKS
from made_up_results import handed_in, marked, missing, pages_of, wrong_set

from pgmcourse.checks.verdict import Verdict
from pgmcourse.course.grading.result import Rules, ungraded

pytestmark = pytest.mark.browser

LONG = "unbroken" * 20
# Anything that reaches past the window, or that scrolls within itself.
TOO_WIDE = """() => [...document.querySelectorAll("html, body *")]
    .filter(each => each.getBoundingClientRect().right > innerWidth
        || (each.matches("html, pre, dl, table") && each.scrollWidth > each.clientWidth))
    .map(each => each.outerHTML.slice(0, 80))"""


@pytest.mark.parametrize("width", [360, 768, 970])
def test_no_page_scrolls_sideways(page, tmp_path, width):
    verdict = Verdict(TASKS[0], "wrong", LONG, {"sample": [0.123456789] * 99}, 0.5, LONG, LONG)
    results = [
        marked(handed_in(LONG, f"{LONG}.ipynb"), verdict, notes=[LONG], answers={TASKS[0].id: f"# {LONG}"}),
        marked(handed_in("ann"), rest="untried", exercise="02_probability_and_information"),
        ungraded(handed_in("bob", f"{LONG}.py"), "not a notebook", "the file is not JSON (line 1)"),
        wrong_set(handed_in("cy")),
        missing("dee"),
    ]
    pages_of(tmp_path, *results)
    names = pages_of(tmp_path, *results, rules=Rules(due="02_probability_and_information"))
    assert len(names) == 6
    page.set_viewport_size({"width": width, "height": 700})
    for name in names:
        page.goto((tmp_path / f"{name}.html").as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.evaluate(TOO_WIDE) == [], name
