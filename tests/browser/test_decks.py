import pytest
from browser.decks import assert_sound
from playwright.sync_api import expect
from support import LECTURES, code, pgmcourse, prose, write

from pgmcourse.course.slides.browser import open_deck, slide_faults, small_text

pytestmark = pytest.mark.browser


def deck_of(lecture, folder):
    result = pgmcourse("slides", lecture, "--out", folder)
    assert result.returncode == 0, result.stderr
    [deck] = set(folder.glob("*.html")) - {folder / "index.html"}
    return deck


def test_the_command_makes_a_sound_deck_from_a_lectures_number(page, tmp_path):
    """The other lectures' decks are made in test_jupyterlab.py, where each has just been run."""
    assert_sound(page, deck_of(LECTURES[0].name[:2], tmp_path), LECTURES[0], n_sliders=3)


def test_faults_are_found(page, tmp_path):
    cells = [
        prose("fine: $x$", "slide"),
        code("print('line\\n' * 40)", "slide"),
        prose("$$" + "x + " * 80 + "x$$", "slide"),
        prose(r"$\nosuchcommand$", "slide"),
        prose(r"$\theta is never closed", "slide"),
    ]
    open_deck(page, deck_of(write(tmp_path / "bad.ipynb", cells), tmp_path))
    faults = slide_faults(page)
    assert [fault.split()[1] for fault in faults] == ["2", "3", "4", "5"]
    for fault, words in zip(faults, ["too tall", "too wide", "bad TeX", "raw TeX"], strict=True):
        assert words in fault


def test_small_text_is_found_in_words_figures_and_graphs(page, tmp_path):
    figure = "plt.subplots(figsize=({}, 3))[1].{}; plots.show('A figure.')"
    chain = "plots.draw_graph(plt.subplots(figsize=(8, 1))[1], [(n, n + 1) for n in range(40)])"
    cells = [
        code("import matplotlib.pyplot as plt; from pgmcourse import plots; plots.use_style()", "skip"),
        code(figure.format(8, "plot([1, 2])"), "slide"),
        code(figure.format(9, "plot([1, 2])"), "slide"),
        code(f"{chain}; plots.show('A chain.')", "slide"),
        prose("<span style='font-size: 15px'>finer</span>", "slide"),
    ]
    open_deck(page, deck_of(write(tmp_path / "small.ipynb", cells), tmp_path))
    faults = small_text(page)
    assert [fault.split()[1] for fault in faults] == ["2", "3", "4"] and "12.0 px" in faults[-1]


def test_notes_open_at_their_top(page, tmp_path):
    long = "\n\n".join(["A line."] * 200)
    cells = [prose("first", "slide"), prose(long, "notes"), prose("second", "slide"), prose(long, "notes")]
    open_deck(page, deck_of(write(tmp_path / "talk.ipynb", cells), tmp_path))
    with page.expect_popup() as popup:
        page.keyboard.press("s")
    (panel := popup.value.locator("#speaker-controls")).get_by_text(
        "A line."
    ).last.scroll_into_view_if_needed()
    assert panel.evaluate("panel => panel.scrollTop") > 0
    page.keyboard.press("ArrowRight")
    expect(panel).to_have_js_property("scrollTop", 0)


def test_keys_turn_the_page_and_open_the_speakers_notes(page, tmp_path):
    cells = [prose("first", "slide"), prose("second", "slide"), prose(r"Say why $\theta$ moves.", "notes")]
    open_deck(page, deck_of(write(tmp_path / "talk.ipynb", cells), tmp_path))
    page.keyboard.press("ArrowRight")
    expect(page.locator("section.present .body")).to_have_text("second")
    expect(page.get_by_text("Say why")).to_be_hidden()
    with page.expect_popup() as popup:
        page.keyboard.press("s")
    notes = popup.value.locator(".speaker-controls-notes .value")
    expect(notes).to_have_text("Say why moves.", timeout=60_000)
    expect(notes.locator("mjx-container svg")).to_be_visible()
