"""Tell the workspace that this user made from one that somebody handed in, which has a manifest too."""

import hmac
import secrets
from contextlib import suppress
from pathlib import Path

from jupyter_core.paths import jupyter_data_dir


def private_folder() -> Path:
    """Where the course keeps what belongs to this user and to no workspace."""
    folder = Path(jupyter_data_dir(), "pgmcourse")
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def signature(workspace: Path) -> str:
    """Only this user can give it, and it holds only at this path. It is empty if their home is read-only."""
    key = private_folder() / "key"
    try:
        with suppress(FileExistsError), key.open("xb") as file:
            file.write(secrets.token_bytes(32))
        return hmac.new(key.read_bytes(), bytes(workspace.resolve()), "sha256").hexdigest()
    except OSError:
        return ""
