import base64
import io

import matplotlib.pyplot as plt
import PIL.Image
import pytest
from matplotlib.figure import Figure

from pgmcourse import plots
from pgmcourse.probability import Beta, entropy


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    monkeypatch.setattr(plots.display, "display", lambda data, **more: outputs.append(data | more))
    return outputs


def test_a_figure_is_shown_once_with_its_alt_text(shown):
    plt.switch_backend("agg")
    plt.figure(figsize=(4, 2), dpi=100)
    plots.show("An empty figure.")
    [output] = shown
    assert output["metadata"] == {"image/png": {"alt": "An empty figure.", "width": 400}}
    assert PIL.Image.open(io.BytesIO(base64.b64decode(output["image/png"]))).size == (600, 300)
    assert plt.get_fignums() == []


def test_alt_text_is_required():
    with pytest.raises(ValueError, match="alt is empty"):
        plots.show(" ", Figure())


def test_the_source_shown_is_the_code_without_its_docstrings(shown):
    plots.show_source(entropy, Beta.mean)
    plots.show_source(entropy, docstrings=True)
    short, full = (output["text/plain"] for output in shown)
    assert "xlogy(p, p)" in short
    assert "\ndef mean(self) -> float:\n    return self.a / (self.a + self.b)" in short
    assert '"""' not in short
    assert ">>> round(entropy" in full


def test_a_module_is_shown_whole_by_its_name(shown):
    plots.show_source("networks.inference.elimination")
    assert shown[0]["text/plain"].startswith('"""Variable elimination (lecture 08)')
    assert "def max_product(" in shown[0]["text/plain"]
