"""Photograph a deck for proofreading, four slides to a sheet, and list the slides that have faults.

uv run python scripts/slide_pictures.py slides/04_bayesian_estimation.html pictures
"""

import io
import sys
from pathlib import Path

import PIL.Image

from pgmcourse.course.slides.browser import PROJECTOR, chromium, open_deck, slide_faults, small_text, turn_to

(WIDTH, HEIGHT), GAP = PROJECTOR, 8

if __name__ == "__main__":
    deck, folder = Path(sys.argv[1]), Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        count = open_deck(page, deck)
        print(f"{count} slides", *slide_faults(page), *small_text(page), sep="\n")
        for first in range(0, count, 4):
            sheet = PIL.Image.new("RGB", (2 * WIDTH + GAP, 2 * HEIGHT + GAP), "grey")
            for place, index in enumerate(range(first, min(first + 4, count))):
                turn_to(page, index)
                corner = (place % 2 * (WIDTH + GAP), place // 2 * (HEIGHT + GAP))
                sheet.paste(PIL.Image.open(io.BytesIO(page.screenshot())), corner)
            sheet.save(path := folder / f"{deck.stem}_{first + 1:02}.png")
            print(path)
