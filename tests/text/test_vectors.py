import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array, issparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from pgmcourse.classify import MultinomialNaiveBayes
from pgmcourse.text import BagOfWords, TfIdf, count_words, stop_words, tokenize

TEXTS = ["The cat sat; the dog sat.", "", "A dog, a DOG, a café!", "the end of the cat", "Dog days"]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({}, {}),
        ({"min_documents": 2}, {"min_df": 2}),
        ({"max_share": 0.4}, {"max_df": 0.4}),
        ({"max_words": 3}, {"max_features": 3}),
        ({"stop_words": ["The", "a"], "ngrams": 3}, {"stop_words": ["the", "a"], "ngram_range": (1, 3)}),
    ],
)
def test_counts_agree_with_scikit_learn(ours, theirs):
    bag, peer = BagOfWords(**ours), CountVectorizer(tokenizer=tokenize, token_pattern=None, **theirs)
    counts = bag.fit_transform(iter(TEXTS))
    assert issparse(counts)
    assert counts.toarray().tolist() == peer.fit_transform(TEXTS).toarray().tolist()
    assert bag.vocabulary_ == peer.vocabulary_
    new = ["unheard of", "cat cat dog"]
    assert (
        pickle.loads(pickle.dumps(bag)).transform(new).toarray().tolist()
        == peer.transform(new).toarray().tolist()
    )


@given(st.lists(st.text("ab É'1,", max_size=20), max_size=6))
def test_each_row_holds_its_texts_counts(texts):
    bag = BagOfWords().fit([*texts, "a"])
    for text, row in zip(texts, bag.transform(texts).toarray(), strict=True):
        assert row.tolist() == count_words(text, bag.get_feature_names_out()).tolist()


@pytest.mark.parametrize("sublinear", [False, True])
def test_tf_idf_agrees_with_scikit_learn(sublinear):
    counts = csr_array(np.random.default_rng(0).poisson(0.4, (30, 12)) * (np.arange(30) > 0)[:, None] * 1.0)
    before = counts.toarray()
    ours = TfIdf(sublinear=sublinear).fit(counts[:4]).transform(counts)
    theirs = TfidfTransformer(sublinear_tf=sublinear).fit(counts[:4]).transform(counts)
    np.testing.assert_allclose(ours.toarray(), theirs.toarray())
    np.testing.assert_array_equal(counts.toarray(), before)


def test_a_pipeline_takes_texts_and_names_its_features():
    texts, labels = pd.Series(["win cash now", "lunch at noon"] * 6), ["spam", "ham"] * 6
    pipeline = make_pipeline(BagOfWords(), TfIdf(), MultinomialNaiveBayes())
    assert cross_val_score(pipeline, texts, labels, cv=3).tolist() == [1, 1, 1]
    assert pipeline.fit(texts, labels)[:-1].get_feature_names_out()[1] == "cash"


@pytest.mark.parametrize(
    ("bag", "texts", "message"),
    [
        (BagOfWords(), "one string", r"pass \[text\]"),
        (BagOfWords(), pd.DataFrame({"text": TEXTS}), "a column"),
        (BagOfWords(), ["a", np.nan], "must be a string"),
        (BagOfWords(), ["", "?!"], "hold no words"),
        (BagOfWords(), [], "hold no words"),
        (BagOfWords(min_documents=9), TEXTS, "leave no word"),
        (BagOfWords(stop_words="french"), TEXTS, "list of words, but got 'french'"),
    ],
)
def test_bad_input_is_named(bag, texts, message):
    with pytest.raises((TypeError, ValueError), match=message):
        bag.fit(texts)


def test_each_word_left_out_is_listed_under_the_setting_that_barred_it():
    texts = ["the owl hunts mice mice rare", "the owl hunts mice", "owl naps odd odd", "owl naps"]
    bag = BagOfWords(stop_words=["The"], min_documents=2, max_share=0.5, max_words=2).fit(texts)
    assert list(bag.vocabulary_) == ["hunts", "mice"]
    assert bag.left_out(texts) == {
        "stop_words": ["the"],
        "min_documents": ["odd", "rare"],
        "max_share": ["owl"],
        "max_words": ["naps"],
    }
    assert BagOfWords().fit(texts).left_out(texts) == {}


def test_the_stop_words_spare_nouns_and_take_contractions():
    bag = BagOfWords(stop_words=stop_words())
    assert list(bag.fit(["We don’t have the fire bill"]).vocabulary_) == ["bill", "fire"]
    with pytest.raises(ValueError, match="no words but stop words"):
        bag.fit(["to be or not to be"])


@pytest.mark.parametrize(
    ("setting", "kept"), [("english", ["fire", "spread"]), (None, ["didn't", "fire", "spread", "the"])]
)
def test_stop_words_can_be_given_as_in_scikit_learn(setting, kept):
    bag = BagOfWords(stop_words=setting).fit(["The fire didn’t spread"])
    assert list(bag.vocabulary_) == kept
    assert bag.get_params()["stop_words"] == setting
