"""A learner's text in a table is shown as it was written."""

import pytest
from support import code

pytestmark = pytest.mark.browser

TEXT = r"Win $500, only $5 <b>now</b> \(x\)"
SET_UP = f"""
import pandas as pd
from pgmcourse import networks, plots
text = {TEXT!r}
frame = pd.DataFrame({{text: [text]}}, index=[text])
net = networks.BayesianNetwork({{text: [text, "no"]}}, {{}}, {{text: [0.5, 0.5]}})
"""
TABLES = ["net", "net.factors[0]", "plots.show_tables({text: frame})", "plots.use_style()\nframe"]


def test_dollars_are_not_mathematics_and_tags_are_not_html(lab_with):
    # The last cell shows that MathJax has been at work.
    cells = [SET_UP, *TABLES, "from IPython.display import HTML\nHTML('$x$')"]
    with lab_with(map(code, cells)) as lab:
        outputs = lab.find(".jp-OutputArea-output.jp-RenderedHTML")
        outputs.nth(len(TABLES)).locator("mjx-container").wait_for()
        assert outputs.locator("mjx-container").count() == 1
        assert [shown.count(TEXT) for shown in outputs.all_inner_texts()[:-1]] == [3, 2, 4, 3]
