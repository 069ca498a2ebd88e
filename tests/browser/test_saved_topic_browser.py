"""The saved topic browser shows what the widget shows, offline, and on a phone."""

import pytest

from pgmcourse import text, topics
from pgmcourse.widgets import topic_browser

pytestmark = pytest.mark.browser

MARKUP = "</script><!-- <img src=x onerror='document.title=1'> &amp; {{ title }} $x$ 🙂 "
SUBJECTS = ["ship sea", "tax debt", "wheat farm", "judge court", "school pupil", "army war"]
TEXTS = [f"The {words}, the {words} and {SUBJECTS[k - 1]}." for k, words in enumerate(SUBJECTS)] * 2
TEXTS += [MARKUP + " ".join(SUBJECTS) + " " + "unbroken" * 30, ""]
# Each list's rows, and each stretch of text with its colour.
SHOWN = """root => [...root.querySelectorAll("b, i, [role=option], div.pgm-line, .pgm-text, .pgm-text *")]
    .map(each => [each.textContent.trim(), each.ariaSelected, each.style.cssText, each.title.trim()])"""


@pytest.mark.parametrize("model", [topics.PLSI(6, random_state=0), topics.LSI(3, random_state=0)], ids=str)
@pytest.mark.parametrize("width", [390, 1000])
def test_clicks_keys_and_searches_give_the_pages_of_the_widget(page, tmp_path, model, width):
    X = (bag := text.BagOfWords(stop_words="english")).fit_transform(TEXTS)
    widget = topic_browser(model.fit(X), bag, TEXTS, names=[f"<i>{d}" for d in range(len(TEXTS))], document=3)
    widget.save_html(tmp_path / "topics.html", title=MARKUP)
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.set_viewport_size({"width": width, "height": 800})
    page.goto((tmp_path / "topics.html").as_uri())

    def agree(**values):
        widget.set(**values)
        parsed = "html => new DOMParser().parseFromString(html, 'text/html').body"
        expected = page.evaluate_handle(parsed, widget.children[1].shown["html"]).evaluate(SHOWN)
        for found, wanted in zip(page.locator("main").evaluate(SHOWN), expected, strict=True):
            assert found == wanted, (found, wanted)
        assert page.evaluate("document.documentElement.scrollWidth") <= width

    agree()
    for k in (0, 2):
        page.click(f"[data-control=topic] [data-value='{k}']")
        agree(topic=k)
    page.click("[data-control=rank] [data-value='5']")
    agree(rank=5)
    page.keyboard.press("ArrowDown")
    agree(rank=6)
    page.click("#next")
    agree(rank=7)
    for find in ("THE  tax", "<img src", "$x$"):
        page.fill("#find", find)
        agree(find=find)
    assert page.inner_text(".pgm-text").startswith(MARKUP)
    page.fill("#find", "(nowhere")
    assert "No document" in page.inner_text("main")
    assert (page.title(), page.locator("img").count(), errors) == (MARKUP.strip(), 0, [])
