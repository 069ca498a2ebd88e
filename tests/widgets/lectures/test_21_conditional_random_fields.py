import math

import pytest

from pgmcourse import widgets
from pgmcourse.sequences import CRF, word_features


@pytest.fixture(scope="module")
def bias():
    return widgets.label_bias()


@pytest.mark.parametrize(
    ("percent", "look_ahead", "memm", "bayes"),
    [
        (70, False, 0.30, 0.3 * 0.95 / (0.3 * 0.95 + 0.7 * 0.05)),
        (70, True, 0.89, 0.3 * 0.95 / (0.3 * 0.95 + 0.7 * 0.05)),
        (50, False, 0.50, 0.95),
    ],
)
def test_the_memm_keeps_its_prior_unless_it_looks_ahead(bias, percent, look_ahead, memm, bayes):
    bias.set(seen="rob", percent=percent, look_ahead=look_ahead)
    assert f"MEMM {memm:.2f}, CRF {bayes:.2f}. By Bayes' rule it is {bayes:.2f}." in bias.caption


def test_a_near_miss_has_better_tokens_and_worse_spans_than_a_miss():
    explorer = widgets.span_by_hand()
    assert explorer.caption == "Token accuracy 1.00, span F1 1.00."
    explorer.set(last=6)
    assert explorer.caption == f"Token accuracy {11 / 12:.2f}, span F1 {2 / 4:.2f}."
    explorer.set(dropped=True)
    assert explorer.caption == f"Token accuracy {9 / 12:.2f}, span F1 {2 / 3:.2f}."


@pytest.fixture(scope="module")
def model():
    tagged = {"the can fell": "DET NOUN VERB", "we can go": "PRON VERB VERB", "go home": "VERB NOUN"}
    return CRF(l2=0.1).fit([word_features(x.split()) for x in tagged], [y.split() for y in tagged.values()])


@pytest.mark.parametrize("t", range(3))
def test_the_bars_add_up_to_the_log_odds(model, t):
    best, second = model.marginals(word_features(["we", "can", "blick"])).iloc[t].nlargest(2)
    (bars,) = widgets.tag_a_sentence(model, ["we can blick"], position=t + 1).figure.axes[1].collections
    assert sum(end[0] for _, end in bars.get_segments()) == pytest.approx(math.log(best / second))


def test_typed_text_is_split_like_the_corpus(model):
    explorer = widgets.tag_a_sentence(model, ["I can’t pay Jo's well-known $1,500.50..."])
    tokens = [text.get_text() for text in explorer.figure.axes[0].texts]
    assert tokens == ["I", "ca", "n't", "pay", "Jo", "'s", "well-known", "$1,500.50", "..."]
    explorer.set(typed="नमस्ते дом")
    assert explorer.caption.startswith("Token 1 of 2")


def test_the_slider_follows_the_length_of_the_text(model):
    explorer = widgets.tag_a_sentence(model, ["the can fell"], position=2)
    assert explorer.caption.startswith("Token 2 of 3: NOUN")
    explorer.set(typed="we can go " * 1000, position=200)
    assert explorer.caption.startswith("Token 200 of 200")
    assert "Only the first 200" in explorer.caption
    explorer.set(typed="go")
    assert explorer.caption.startswith("Token 1 of 1")
    assert explorer.controls["position"].max == 1
    explorer.set(typed=" \n")
    assert explorer.caption == "Type a sentence."


@pytest.mark.parametrize("typed", [r"$\frac{ <b> $5$", "你好 مرحبا 🙂", "w" * 100_000, "\x00\u200b"], ids=len)
def test_any_text_is_tagged(model, typed):
    explorer = widgets.tag_a_sentence(model, [typed])
    assert explorer.error is None
    assert explorer.caption.startswith("Token 1 of")
    assert explorer.still()
