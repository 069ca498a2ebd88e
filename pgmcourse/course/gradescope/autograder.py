"""Write the zip that Gradescope builds an autograder from. It holds the package, which is on no index."""

import io
import re
import secrets
import stat
import sys
import zipfile
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from ... import __version__
from ..._locations import content_root
from ..._writing import write_whole
from ...checks.catalogue import OWN_SETS, course_set_names, tasks_of
from ...checks.notebook import BrokenSet
from .._errors import CourseError
from ..authoring.release import exercise_from
from ..grading.own_sets import add_sets_in, is_own_set
from ..grading.reading import find_set
from ._settings import OWN_FOLDER, SETTINGS, Settings

_HERE = Path(__file__).resolve().parent
_SCRIPTS = ("setup.sh", "run_autograder")


def write_autograder(name: str, folder: Path, seed: int | None) -> Path:
    """`folder` gets the zip, and may hold an instructor's `solutions/`. No seed means a secret one."""
    try:
        if any(map(is_own_set, folder.glob("solutions/*.ipynb"))):
            add_sets_in(folder)
        name = find_set(name)
        if all(task.kind == "written" for task in tasks_of(name)):
            raise CourseError(f"{name} has only written tasks, which an autograder cannot mark")
        files = _package() | _own_set(name)
    except BrokenSet as error:
        raise CourseError(str(error)) from None
    # A checkout on Windows may have given the scripts its line ends.
    files |= {each: (_HERE / "scripts" / each).read_text("utf-8").encode() for each in _SCRIPTS}
    files[SETTINGS] = Settings(name, secrets.randbits(52) if seed is None else seed).content()
    files["python-version"] = f"{sys.version_info.major}.{sys.version_info.minor}\n".encode()
    files["requirements.txt"] = "".join(f"{line}\n" for line in _requirements()).encode()
    write_whole(path := folder / f"{name}-autograder.zip", _zipped(files))
    return path


def _package() -> dict[str, bytes]:
    """As in a checkout, the course's sets lie beside the package, where students' code cannot read them."""
    package, content = _HERE.parents[1], content_root()
    paths = {f"pgmcourse/{path.relative_to(package).as_posix()}": path for path in package.rglob("*")}
    paths = {
        name: path for name, path in paths.items() if not re.search(r"/(\.|__pycache__|_content/)", name)
    }
    for name in course_set_names():
        if not is_own_set(content / "solutions" / f"{name}.ipynb"):  # a checkout may hold an instructor's
            own = (f"solutions/{name}.py", f"solutions/{name}.ipynb", f"exercises/{name}.ipynb")
            paths |= {each: content / each for each in own}
    files = {name: path.read_bytes() for name, path in paths.items() if path.is_file()}
    about = f"Metadata-Version: 2.1\nName: pgmcourse\nVersion: {__version__}\n"  # it reads its version here
    return files | {f"pgmcourse-{__version__}.dist-info/METADATA": about.encode()}


def _own_set(name: str) -> dict[str, bytes]:
    """Only the set that is due. Making its blank notebook also tests it."""
    if not ((own := OWN_SETS.get(name)) and own.path):
        return {}
    notebook = own.path.with_suffix(".ipynb")
    paths = (own.path, notebook, *own.data_files, *own.hidden_files)
    files = {f"solutions/{path.name}": path.read_bytes() for path in paths}
    files[f"exercises/{notebook.name}"] = exercise_from(notebook)
    return {f"{OWN_FOLDER}/{file}": content for file, content in files.items()}


def _requirements() -> list[str]:
    """At the versions installed here, so that a seed draws the same inputs there."""
    lines = []
    for line in metadata.requires("pgmcourse") or []:
        name, marker = re.split(r"[^\w.-]", line)[0], line.partition(";")[2]
        if "extra" not in marker and "darwin" not in marker:
            with suppress(metadata.PackageNotFoundError):  # Linux needs some that this system may not
                line = f"{name}=={metadata.version(name).partition('+')[0]}"
            lines.append(line)
    return lines


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, or unzip would pass over the modes
            member.external_attr = (stat.S_IFREG | (0o755 if name in _SCRIPTS else 0o644)) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
