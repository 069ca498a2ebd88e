from contextlib import contextmanager

import pytest
from playwright.sync_api import expect
from support import KERNEL, write

from pgmcourse.course.slides.browser import chromium
from scripts.jupyterlab_driver import Lab, offline_page, serve, serve_from

pytest.register_assert_rewrite("browser.decks")
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A page without the network. The test fails if the page tries to reach it."""
    blocked = []
    page = offline_page(browser, blocked)
    yield page
    page.context.close()
    assert blocked == []


@pytest.fixture(scope="module")
def lab_with(browser, tmp_path_factory):
    """Each use serves a notebook of these cells, a.ipynb, and runs it. It must not reach the network."""

    @contextmanager
    def lab_with(cells, *, run=True, init_script="", height=900):
        workspace, blocked = tmp_path_factory.mktemp("workspace"), []
        write(workspace / "a.ipynb", cells, KERNEL)
        with serve(workspace) as address:
            page = offline_page(browser, blocked, height=height)
            if init_script:
                page.add_init_script(init_script)
            lab = Lab(page, address)
            if run:
                lab.open("a.ipynb")
                lab.run_all()
            yield lab
            page.context.close()
        assert blocked == []

    return lab_with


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
