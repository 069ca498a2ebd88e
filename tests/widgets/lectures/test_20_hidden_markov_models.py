"""The widgets of lecture 20 give the numbers that its text quotes."""

from itertools import pairwise
from string import ascii_lowercase

import numpy as np
import pandas as pd
import pytest

from pgmcourse import datasets, widgets
from pgmcourse.sequences import HMM, Chain


@pytest.fixture(scope="module")
def film():
    emissions = pd.DataFrame([[0.6, 0.3, 0.1], [0.1, 0.3, 0.6]], ["walk", "run"], ["down", "blur", "air"])
    return HMM.from_tables([0.6, 0.4], [[0.9, 0.1], [0.2, 0.8]], emissions)


@pytest.fixture(scope="module")
def smudge():
    images, words, folds = datasets.load_handwritten_words()
    train, starts, steps = np.flatnonzero(folds != 0), np.ones(26), np.ones((26, 26))
    spellings = [[ascii_lowercase.index(letter) for letter in words[n]] for n in train]
    for y in spellings:
        starts[y[0]] += 1
        for j, k in pairwise(y):
            steps[j, k] += 1
    ink, letters = np.concatenate([images[n] for n in train]).reshape(-1, 128), np.concatenate(spellings)
    theta = np.array([(ink[letters == k].sum(axis=0) + 1) / (np.sum(letters == k) + 2) for k in range(26)])
    pixels = images[2671].reshape(-1, 128)
    evidence = pixels @ np.log(theta).T + (1 - pixels) @ np.log(1 - theta).T
    chain = Chain(np.log(starts / starts.sum()), np.log(steps / steps.sum(axis=1, keepdims=True)), evidence)
    return widgets.smudged_letter(images[2671], words[2671], chain)


def test_a_fourth_frame_changes_the_past_of_the_best_path(film):
    trellis = widgets.trellis_steps(film, ["down", "blur", "air", "air"])
    assert trellis.caption.endswith(": walk, walk, walk.")
    trellis.set(frames=4)
    assert trellis.caption.endswith(": walk, walk, run, run.")


def test_the_forward_trellis_holds_the_values_worked_by_hand(film):
    trellis = widgets.trellis_steps(film, ["down", "blur", "air"])
    trellis.set(frames=2, method="forward")
    assert [text.get_text() for text in trellis.figure.axes[0].texts] == ["0.36", "0.04", "0.0996", "0.0204"]
    assert trellis.caption.endswith("adds up to 0.12.")


def test_a_long_blur_leaves_the_stationary_distribution(film):
    blur = widgets.through_the_blur(film)
    blur.set(blurred=21)
    assert blur.caption.endswith("filtered 0.33, smoothed 0.34.")
    blur.set(ending="down")
    assert "filtered 0.33" in blur.caption


@pytest.mark.parametrize(
    ("position", "context", "caption"),
    [
        (3, "both sides", "gets 0.85"),
        (5, "both sides", "gets 0.06"),
        (7, "no other letters", "gets 0.08"),
        (7, "the letters before", "gets 0.36"),
        (7, "both sides", "gets 0.92"),
    ],
)
def test_the_neighbours_restore_one_n_and_not_the_other(smudge, position, context, caption):
    smudge.set(position=position, context=context)
    assert caption in smudge.caption
