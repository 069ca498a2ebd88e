import pytest
from support import pgmcourse

from pgmcourse.course.exams.exam import PLANS, draw_exam
from pgmcourse.course.exams.pages import page_html
from pgmcourse.course.slides.deck import mathjax

pytestmark = pytest.mark.browser

# What fits on both A4 and Letter, within the margins, in pixels.
WIDTH, HEIGHT = 657, 927
FAULTS = r"""height => {
    const all = selector => [...document.querySelectorAll(selector)], right = document.body.clientWidth + 1;
    const prose = document.body.cloneNode(true);
    prose.querySelectorAll("script, mjx-container").forEach(part => part.remove());
    return [
        ...all("[data-mjx-error]").map(bad => bad.getAttribute("data-mjx-error")),
        ...prose.textContent.match(/\$.*|\\[a-zA-Z]{2,}.*/g) ?? [],
        ...all("svg, table").filter(part => part.getBoundingClientRect().right > right)
            .map(part => `too wide in ${part.closest("section").querySelector("h2").textContent}`),
        ...all(".opening, .part, .elective").filter(part => part.offsetHeight > height).map(() => "too tall"),
    ];
}"""


@pytest.mark.parametrize("name", PLANS)
@pytest.mark.parametrize(("seed", "scheme"), [(0, False), (1, True), (2, True)])
def test_the_maths_is_typeset_offline_and_every_part_fits_a_page(page, name, seed, scheme):
    page.set_viewport_size({"width": WIDTH, "height": HEIGHT})
    page.emulate_media(media="print")
    page.set_content(page_html(draw_exam(name, seed), mathjax(), scheme=scheme))
    page.wait_for_selector("html.printable", state="attached")
    assert page.evaluate(FAULTS, HEIGHT) == []


def test_pdfs_are_written_beside_the_pages(tmp_path):
    run = pgmcourse("exam", "midterm", "--without", "3-9", "--pdf", "--letter", cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    for kind in ("paper", "scheme"):
        assert b"/MediaBox [0 0 612 792]" in (tmp_path / f"exams/midterm-{kind}.pdf").read_bytes()
