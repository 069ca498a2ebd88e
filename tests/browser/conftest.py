from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from support import KERNEL, write

from pgmcourse.course._workspace import START_PAGE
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


@pytest.fixture(scope="module")
def user(tmp_path_factory):
    """Who has the module's `window`. A module overrides this to give them other settings."""
    return SimpleNamespace(home=tmp_path_factory.mktemp("user"), height=720)


@pytest.fixture(scope="module")
def window(browser, user):
    """One for a whole module, since JupyterLab takes longer to load than most tests take to run."""
    workspace, blocked = user.home / "my course", []
    with serve_from(user.home, workspace) as address:
        lab = Lab(offline_page(browser, blocked, height=user.height), address)
        assert lab.path == START_PAGE
        yield SimpleNamespace(lab=lab, address=address, workspace=workspace, blocked=blocked)
        lab.page.context.close()


@pytest.fixture
def lab(window):
    """The module's window, with the start page in front. The test must not reach the network."""
    lab = window.lab
    yield lab
    for other in lab.page.context.pages[1:]:
        other.close()
    if lab.path != START_PAGE:
        lab.close_notebook()
    lab.open(START_PAGE)
    requests, window.blocked[:] = list(window.blocked), []
    assert requests == []
