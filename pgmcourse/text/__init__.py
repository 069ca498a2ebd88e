"""From text to words, and from documents to sparse rows of counts (lectures 02 and 10)."""

from ._stop_words import stop_words
from .tokens import count_words, tokenize
from .vectors import BagOfWords, TfIdf

__all__ = ["BagOfWords", "TfIdf", "count_words", "stop_words", "tokenize"]
