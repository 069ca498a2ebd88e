"""Start `pgmcourse lab` and work it from a browser, for the browser tests and the benchmarks."""

import json
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Locator, Page, ProxySettings, Request

_PATIENCE_SECONDS = 180
_NOTEBOOK_SETTINGS = "lab/user-settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
_PROGRAM = (sys.executable, "-m", "pgmcourse")
_NOTEBOOK = "window.jupyterapp?.shell.currentWidget"


def offline_page(browser: Browser, blocked: list[str], width: int = 1280, height: int = 900) -> Page:
    """A page that reaches only files and this machine. Other requests are refused and added to `blocked`."""

    def note(request: Request) -> None:
        if urlsplit(request.url).hostname not in (None, "127.0.0.1"):
            blocked.append(request.url)

    # Nothing can listen on port 0. A route would do too, but it holds up every request and turns caches off.
    nowhere: ProxySettings = {"server": "127.0.0.1:0", "bypass": "<-loopback>,127.0.0.1"}
    context = browser.new_context(viewport={"width": width, "height": height}, proxy=nowhere)
    context.on("request", note)
    context.set_default_timeout(_PATIENCE_SECONDS * 1000)
    return context.new_page()


@contextmanager
def serve(workspace: Path, program: Sequence[str] = _PROGRAM) -> Iterator[str]:
    """As `serve_from`, for a new user whose JupyterLab keeps the cells that are out of sight in the page."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        keep_all_cells(Path(home))
        with serve_from(Path(home), workspace, program) as address:
            yield address


def keep_all_cells(home: Path) -> None:
    settings = home / _NOTEBOOK_SETTINGS
    settings.parent.mkdir(parents=True)
    settings.write_text(json.dumps({"windowingMode": "none"}), encoding="utf-8")


@contextmanager
def serve_from(home: Path, workspace: Path, program: Sequence[str] = _PROGRAM) -> Iterator[str]:
    """Run `pgmcourse lab` on a free loopback port, and yield its address with the token.

    Jupyter keeps its settings in `home`, and its record of the notebooks that it trusts.
    """
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = secrets.token_hex(16)
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}", "--port-retries=0"]
    options += ["--LabApp.expose_app_in_browser=True", "--LabApp.extension_manager=readonly"]
    private = dict.fromkeys(("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"), str(home))
    command = [*program, "lab", str(workspace), *options]
    log = home / "server.log"
    with log.open("wb") as output:
        variables = os.environ | private | {"JUPYTER_TOKEN": token}
        server = subprocess.Popen(command, env=variables, stdout=output, stderr=output)
    try:
        _wait_for_port(port, server, log)
        yield f"http://127.0.0.1:{port}/?token={token}"
    finally:
        server.terminate()
        server.wait()


def _wait_for_port(port: int, server: subprocess.Popen[bytes], log: Path) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.2)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text(encoding='utf-8')}")


def click_on(button: Locator) -> None:
    """Click a graph's node in its centre, or its edge on the line, which the centre of a curve is not."""
    script = """button => {
        const halo = button.firstChild, box = halo.getBBox();
        const point = halo.tagName === "rect" ? new DOMPoint(box.x + box.width / 2, box.y + box.height / 2)
            : halo.getPointAtLength(0.4 * halo.getTotalLength());
        const {x, y} = point.matrixTransform(halo.getScreenCTM());
        return [x, y];
    }"""
    button.evaluate("button => button.scrollIntoView({block: 'center'})")
    button.page.mouse.click(*button.evaluate(script))


@contextmanager
def changing(widget: Locator) -> Iterator[None]:
    """Wait, after the block, until the widget's picture is no longer what it was before."""
    look = """widget => widget.querySelector(":scope > img")?.src
        ?? (widget.querySelector(".pgm-graph") ? widget.querySelector(".pgm-graph").innerHTML
            + widget.lastChild.textContent : widget.innerHTML)"""
    before = widget.evaluate(look)
    yield
    changed = f"([widget, before]) => ({look})(widget) !== before"
    widget.page.wait_for_function(changed, arg=[widget.element_handle(), before])


class Lab:
    """JupyterLab in a page, opened as a learner opens it."""

    def __init__(self, page: Page, address: str) -> None:
        self.page = page
        page.goto(address)
        self._wait_until_idle()

    @property
    def path(self) -> str:
        return self.page.evaluate(f"{_NOTEBOOK}.context.path")

    def find(self, selector: str) -> Locator:
        """Elements of the notebook in front."""
        panel = self.page.evaluate(f"{_NOTEBOOK}.id")
        return self.page.locator(f'[id="{panel}"]').locator(selector)

    def execute(self, command: str, **arguments: object) -> None:
        script = "async ([command, args]) => { await jupyterapp.commands.execute(command, args) }"
        self.page.evaluate(script, [command, arguments])

    def open(self, path: str) -> None:
        self.execute("docmanager:open", path=path)
        self.wait_for(path)

    def wait_for(self, path: str) -> None:
        """Wait until this notebook is in front, with its kernel ready."""
        self.page.wait_for_function(f"path => {_NOTEBOOK}?.context?.path === path", arg=path)
        self._wait_until_idle()

    def go_to(self, containing: str) -> Locator:
        """Select the first cell with this text in its source, scroll to it, and return it."""
        script = f"""async containing => {{
            const notebook = {_NOTEBOOK}.content;
            const holdsIt = ({{model}}) => model.sharedModel.getSource().includes(containing);
            const cell = notebook.widgets.find(holdsIt);
            notebook.activeCellIndex = notebook.widgets.indexOf(cell);
            await notebook.scrollToCell(cell, "start");
            return notebook.activeCellIndex;
        }}"""
        return self.find(f'.jp-Cell[data-windowed-list-index="{self.page.evaluate(script, containing)}"]')

    def run(self, containing: str) -> Locator:
        """Run the first cell with this text in its source, as Ctrl+Enter does, and return it."""
        cell = self.go_to(containing)
        self.execute("notebook:run-cell")
        self._wait_until_idle()
        return cell

    def cells(self) -> list[dict[str, Any]]:
        """The cells of the notebook in front, as they would be saved."""
        return self.page.evaluate(f"{_NOTEBOOK}.model.toJSON().cells")

    def run_all(self) -> None:
        self.execute("notebook:run-all-cells")
        self._wait_until_idle()

    def replace_cell(self, containing: str, source: str) -> None:
        script = f"""([containing, source]) => [...{_NOTEBOOK}.content.model.cells]
            .map(cell => cell.sharedModel)
            .find(cell => cell.cell_type === "code" && cell.getSource().includes(containing))
            .setSource(source)"""
        self.page.evaluate(script, [containing, source])

    def close_notebook(self) -> None:
        """Close the notebook in front without saving it, and end its kernel."""
        self.page.evaluate(f"""async () => {{
            const panel = {_NOTEBOOK};
            await panel.sessionContext.shutdown();
            panel.dispose();
        }}""")

    def save_and_leave(self) -> None:
        """Save the notebook in front, and close the window once JupyterLab has stored the learner's place."""
        self.execute("docmanager:save")
        self.page.wait_for_timeout(3000)  # it writes its record of the tabs after a pause
        self.page.context.close()

    def in_terminal(self, command: str) -> str:
        """Type a command into a new terminal from the File menu, and return what it prints."""
        for label in ("File", "New", "Terminal"):
            self.page.locator(".lm-MenuBar, .lm-Menu").get_by_text(label, exact=True).click()
        self.page.locator(".jp-Terminal .xterm-screen").click()
        listen = """() => {
            window.printed = "";
            jupyterapp.shell.currentWidget.content.session.messageReceived
                .connect((_, { content }) => window.printed += content);
        }"""
        self.page.evaluate(listen)
        self.page.keyboard.type(f"{command}; echo fini''shed\n")
        self.page.wait_for_function("window.printed.includes('finished')")
        return self.page.evaluate("window.printed")

    def _wait_until_idle(self) -> None:
        self.page.wait_for_function(f"{_NOTEBOOK}?.sessionContext?.session?.kernel?.status === 'idle'")
        # A kernel answers in order, so after this the page has every reply that it was waiting for.
        self.page.evaluate(
            f"async () => {{ await {_NOTEBOOK}.sessionContext.session.kernel.requestKernelInfo() }}"
        )
