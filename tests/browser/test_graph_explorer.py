"""The graph widget under the mouse and the keyboard, in a real JupyterLab."""

from pathlib import Path

import graph_explorers
import pytest
from playwright.sync_api import expect
from support import code

from scripts.jupyterlab_driver import changing, click_on

pytestmark = pytest.mark.browser

NAMES = ["separation", "quiz", "evidence", "elimination", "wiring", "fragile"]


@pytest.fixture(scope="module")
def lab(lab_with):
    source = Path(graph_explorers.__file__).read_text(encoding="utf-8")
    with lab_with([code(source), *(code(f"{name}()") for name in NAMES)]) as lab:
        expect(lab.find(".pgm-graph")).to_have_count(len(NAMES))
        expect(lab.find('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)
        yield lab


def widget(lab, name):
    return lab.find(".pgm-explorer").nth(NAMES.index(name))


def test_a_click_observes_a_node_and_reset_forgets_it(lab):
    explorer = widget(lab, "separation")
    click_on(explorer.get_by_role("button", name="xray"))
    expect(explorer.get_by_role("status")).to_have_text("Connected.")
    expect(explorer.get_by_role("button", pressed=True)).to_have_accessible_name("xray, observed")
    expect(explorer.get_by_role("button", name="asia")).to_have_count(0)
    explorer.get_by_role("button", name="Reset").click()
    expect(explorer.get_by_role("status")).to_have_text("Separated.")


def test_the_keyboard_does_it_all_and_the_focus_stays(lab):
    explorer, keyboard = widget(lab, "evidence"), lab.page.keyboard
    explorer.get_by_role("button", name="Reset").focus()
    keyboard.press("Tab")
    asia = explorer.get_by_role("button", name="asia")
    for key, name in [("Enter", "observed, yes 1.000, no 0.000"), ("Space", "observed, yes 0.000, no 1.000")]:
        keyboard.press(key)
        expect(asia).to_have_accessible_name(f"asia, {name}")
        expect(asia).to_be_focused()
    expect(asia.locator(".pgm-halo")).to_have_css("stroke", "rgb(176, 64, 127)")
    keyboard.press("Shift+Tab")
    keyboard.press("Enter")
    expect(asia).to_have_attribute("aria-pressed", "false")


def test_edges_answer_the_mouse_and_the_keyboard(lab):
    explorer = widget(lab, "wiring")
    click_on(explorer.get_by_role("button", name="edge between X1 and X3, absent"))
    expect(explorer.get_by_role("button", name="arrow from X1 to X3")).to_be_focused()
    lab.page.keyboard.press("Enter")
    expect(explorer.get_by_role("button", name="arrow from X3 to X1")).to_be_focused()
    lab.page.keyboard.press("Tab")
    lab.page.keyboard.press("Space")
    expect(explorer.get_by_role("status")).to_have_text("ca bc")


def test_the_focus_stays_in_the_graph_when_its_node_is_locked(lab):
    explorer = widget(lab, "elimination")
    explorer.get_by_role("button", name="1,1").press("Enter")
    expect(explorer.get_by_role("img", name="dashed")).to_have_count(6)
    expect(explorer.locator(".pgm-graph")).to_be_focused()


def test_labels_stay_text_and_a_slider_changes_the_graph(lab):
    explorer = widget(lab, "quiz")
    expect(explorer.locator("text").first).to_have_text("<b>$0$</b>")
    with changing(explorer):
        click_on(explorer.get_by_role("button", name="6"))
    with changing(explorer):
        explorer.locator(".noUi-handle").press("ArrowRight")
    expect(explorer.locator("g[role=button]")).to_have_count(6)
    expect(explorer.get_by_role("status")).to_have_text("0 observed.")


def test_an_error_shows_in_place_and_the_click_can_be_taken_back(lab):
    explorer = widget(lab, "fragile")
    node = explorer.locator("g[role=button]").first
    click_on(node)
    expect(explorer.get_by_role("alert")).to_contain_text("ZeroDivisionError")
    expect(node).to_have_css("opacity", "0.4")
    click_on(node)
    expect(explorer.get_by_role("status")).to_have_text("1.0")
