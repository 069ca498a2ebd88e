"""The small words of English."""

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

# scikit-learn's list has these too, and any of them can be what a collection is about.
_MEANINGFUL = """amount back bill bottom call co con cry de describe detail empty fill find fire found front
    full inc interest ltd mill move name part serious show side sincere system thick thin top un"""
# `tokenize` keeps a contraction whole.
_MISSING = """did does doing having just shall ain't aren't can't couldn't didn't doesn't don't hadn't hasn't
    haven't he'd he'll he's here's i'd i'll i'm i've isn't it'll it's let's she'd she'll she's shouldn't
    that's there's they'd they'll they're they've wasn't we'd we'll we're we've weren't what's who's won't
    wouldn't you'd you'll you're you've"""


def stop_words() -> list[str]:
    """English words that say nothing about a text's subject, as a new list in alphabetical order.

    It is scikit-learn's list with contractions added, and without nouns such as "fire", "bill" and "system".

    >>> [word in stop_words() for word in ["the", "don't", "fire"]]
    [True, True, False]
    """
    return sorted(ENGLISH_STOP_WORDS.difference(_MEANINGFUL.split()).union(_MISSING.split()))
