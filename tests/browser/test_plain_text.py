"""A learner's text in a table is shown as it was written."""

import pytest
from support import KERNEL, code, write

from scripts.jupyterlab_driver import Lab, serve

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


def test_dollars_are_not_mathematics_and_tags_are_not_html(page, tmp_path):
    # The last cell shows that MathJax has been at work.
    cells = [SET_UP, *TABLES, "from IPython.display import HTML\nHTML('$x$')"]
    write(tmp_path / "tables.ipynb", map(code, cells), KERNEL)
    with serve(tmp_path) as address:
        lab = Lab(page, address)
        lab.open("tables.ipynb")
        lab.run_all()
        outputs = lab.find(".jp-OutputArea-output.jp-RenderedHTML")
        outputs.nth(len(TABLES)).locator("mjx-container").wait_for()
        assert outputs.locator("mjx-container").count() == 1
        assert [shown.count(TEXT) for shown in outputs.all_inner_texts()[:-1]] == [3, 2, 4, 3]
