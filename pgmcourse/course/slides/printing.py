"""The browser that prints the decks, for other pages that are printed too."""

from ._browser import chromium

__all__ = ["chromium"]
