"""Stand-ins for rare words, and the baseline that looks at each word alone."""

import pytest

from pgmcourse.sequences import commonest_labels, with_stand_ins


def test_only_words_seen_twice_in_training_stay():
    X = [["twice", "once", "never", "never"], [], ["Zed", "42nd"]]
    assert with_stand_ins(X, [["twice", "once"], ["twice"]]) == [
        ["twice", "(ends in ce)", "(ends in er)", "(ends in er)"],
        [],
        ["(capital)", "(number)"],
    ]


def test_a_word_gets_its_own_commonest_label_and_a_new_one_that_of_all():
    X, y = [["can", "can", "can"], ["a", "b", "c"]], [["N", "V", "V"], ["D", "D", "D"]]
    assert commonest_labels(X, y, [["can", "new"], []]) == [["V", "D"], []]
    with pytest.raises(ValueError, match="no sequence with anything"):
        commonest_labels([[]], [[]], X)
