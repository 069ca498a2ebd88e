"""Start JupyterLab in a workspace, or for marking."""

import tempfile
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jupyter_server import serverapp
from jupyterlab.labapp import LabApp

from .._workspace import STATE_FOLDER
from . import _marking

if TYPE_CHECKING:
    from ..marking.desk import Desk

# `release` needs nbgrader, but its Validate button would mislead a learner. News would need the network.
_HIDDEN = ("@jupyter/nbgrader", "@jupyterlab/apputils-extension:announcements")


class ServerApp(serverapp.ServerApp):  # Jupyter finds its options by this name
    """Without nbgrader, whose pages are hidden, and whose import would hold up every start."""

    def find_server_extensions(self) -> None:
        super().find_server_extensions()
        for name in self.jpserver_extensions:
            if name.startswith("nbgrader."):
                self.jpserver_extensions[name] = False


def open_lab(folder: Path, options: list[str]) -> None:
    # JupyterLab would otherwise keep one set of open tabs for all of a user's projects.
    _launch(folder, folder.resolve() / STATE_FOLDER / "tabs", options)


def open_marking(desk: "Desk", options: list[str]) -> None:
    _marking.desk = desk
    # An empty root: the marker's own folder would list names, and invite running a student's code unconfined.
    root = Path(tempfile.mkdtemp(prefix="pgmcourse-marking-"))
    try:
        with tempfile.TemporaryDirectory() as tabs:
            _launch(root, Path(tabs), options)
    finally:
        with suppress(OSError):  # anything that the marker made there is kept
            root.rmdir()


def _launch(folder: Path, tabs: Path, options: list[str]) -> None:
    LabApp.serverapp_class = ServerApp
    LabApp.serverapp_config |= {"tornado_settings": {"page_config_hook": _hide_extensions}}
    folders = [f"--ServerApp.root_dir={folder.resolve()}", f"--LabApp.workspaces_dir={tabs}"]
    LabApp.launch_instance(argv=[*folders, *options])


def _hide_extensions(_handler: object, page: dict[str, Any]) -> dict[str, Any]:
    return page | {"disabledExtensions": [*page.get("disabledExtensions", []), *_HIDDEN]}
