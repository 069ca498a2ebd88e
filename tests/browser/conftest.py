from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from pgmcourse.course.slides._browser import chromium
from scripts.jupyterlab_driver import Lab, offline_page, serve_from

pytest.register_assert_rewrite("browser.decks")
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A page with no way out. The test fails if it looks for one."""
    blocked = []
    page = offline_page(browser, blocked)
    yield page
    page.context.close()
    assert blocked == []


@pytest.fixture
def start(browser, tmp_path):
    """Each use starts the server anew, for the same user and workspace, and opens a new window on it."""

    @contextmanager
    def start():
        with serve_from(tmp_path, tmp_path / "my course") as address:
            page = offline_page(browser, [], height=720)
            yield Lab(page, address)
            page.context.close()

    return start
