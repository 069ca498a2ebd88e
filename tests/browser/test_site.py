"""The static site builds without a warning, and can be read and searched with no network."""

import subprocess
import sys

import pytest
from support import LECTURES, ROOT, each, read

pytestmark = pytest.mark.site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    command = [sys.executable, "-m", "scripts.site", folder]
    built = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", check=False)
    assert (built.returncode, built.stderr) == (0, "")
    return folder


@each(LECTURES)
def test_a_lecture_has_its_maths_and_its_pictures(path, site, page):
    page.goto((site / "lectures" / f"{path.stem}.html").as_uri())
    page.evaluate("MathJax.startup.promise.then(() => true)")
    assert page.locator(".math mjx-container").count() == page.locator(".math").count() > 20
    assert page.locator("mjx-merror").count() == 0
    assert [
        text for text in page.locator("article p, article summary").all_inner_texts() if "$" in text
    ] == []
    outputs = [output for cell in read(path).cells for output in cell.get("outputs", [])]
    stored = [
        output.metadata["image/png"]["alt"] for output in outputs if "image/png" in output.get("data", {})
    ]
    shown = page.eval_on_selector_all(
        ".cell_output img", "all => all.map(img => img.naturalWidth && img.alt)"
    )
    assert shown == stored


def test_search_finds_a_lecture_and_a_function(site, page):
    page.goto((site / "search.html").as_uri() + "?q=viterbi")
    page.get_by_text("Search finished").wait_for()
    found = page.eval_on_selector_all("#search-results a", "all => all.map(link => link.href).join()")
    assert "lectures/20_hidden_markov_models.html" in found
    assert "#pgmcourse.sequences.viterbi" in found


def test_a_lecture_leads_to_its_code_and_the_reference_leads_back(site, page):
    page.goto((site / "lectures" / "08_exact_inference.html").as_uri())
    page.get_by_role("link", name="networks.inference.elimination").click()
    assert "def eliminate(" in page.locator("article pre").inner_text()
    page.goto((site / "library" / "pgmcourse.sequences.html").as_uri())
    page.locator('[id="pgmcourse.sequences.viterbi"] + dd').get_by_role("link", name="lecture 20").click()
    page.wait_for_url("**/lectures/20_hidden_markov_models.html")
