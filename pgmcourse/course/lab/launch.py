"""Start JupyterLab in a workspace."""

import os
from pathlib import Path
from typing import Any

from jupyterlab.labapp import LabApp

from .._workspace import STATE_FOLDER

# `release` needs nbgrader, but its Validate button would mislead a learner. News would need the network.
_HIDDEN = ("@jupyter/nbgrader", "@jupyterlab/apputils-extension:announcements")


def open_lab(folder: Path, options: list[str]) -> None:
    # JupyterLab would otherwise keep one set of open tabs for all of a user's projects.
    os.environ["JUPYTERLAB_WORKSPACES_DIR"] = str(folder.resolve() / STATE_FOLDER / "tabs")
    LabApp.serverapp_config |= {"tornado_settings": {"page_config_hook": _hide_extensions}}
    LabApp.launch_instance(argv=[f"--ServerApp.root_dir={folder.resolve()}", *options])


def _hide_extensions(_handler: object, page: dict[str, Any]) -> dict[str, Any]:
    return page | {"disabledExtensions": [*page.get("disabledExtensions", []), *_HIDDEN]}
