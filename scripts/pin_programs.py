"""At a release, freeze what it shows its users: the code in its notebooks and docs, and the names they use.

uv run python -m scripts.pin_programs tests/released/programs-0.2.0.zip
"""

import inspect
import json
import pkgutil
import re
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

import pgmcourse
from pgmcourse.course._cli import app

ROOT = Path(pgmcourse.__file__).resolve().parent.parent


def subpackages() -> list[str]:
    found = pkgutil.iter_modules(pgmcourse.__path__, "pgmcourse.")
    return [module.name for module in found if module.ispkg] + ["pgmcourse.plots.colors"]


def code_cells(notebook: Path) -> list[str]:
    cells = json.loads(notebook.read_bytes())["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def arguments_of(value: Any) -> list[str]:
    try:
        return list(inspect.signature(value).parameters)
    except (TypeError, ValueError):  # a constant, a property or an exception
        return []


def flags_of_commands() -> dict[str, list[str]]:
    commands = typer.main.get_command(app).commands  # type: ignore[attr-defined]
    return {
        name: [flag for p in command.params for flag in [*p.opts, *p.secondary_opts] if flag.startswith("-")]
        for name, command in commands.items()
    }


def _library() -> Iterator[tuple[str, Any]]:
    for module in map(pkgutil.resolve_name, subpackages()):
        for name in module.__all__:
            yield f"{module.__name__}.{name}", (value := getattr(module, name))
            for owner in inspect.getmro(value) if inspect.isclass(value) else ():
                for member in vars(owner) if owner.__module__.startswith("pgmcourse") else ():
                    if not member.startswith("_"):
                        yield f"{module.__name__}.{name}.{member}", getattr(value, member)


def main(target: str) -> None:
    docs = {
        path.name: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    }
    paths = sorted([*ROOT.glob("lectures/*.ipynb"), *ROOT.glob("solutions/*.ipynb")])
    notebooks = {f"{path.parent.name}/{path.name}": code_cells(path) for path in paths}
    prose = [*docs.values(), *(path.read_text(encoding="utf-8") for path in paths)]
    code = re.findall(r"```.*?```|`[^`]+`", "\n".join(prose), re.S)
    code += [cell for cells in notebooks.values() for cell in cells]
    shown = set(re.findall(r"\w+", " ".join(code)))
    names = {
        path: [argument for argument in arguments_of(value) if argument in shown]
        for path, value in _library()
        if shown.issuperset(path.split(".")[2:])
    }
    examples = {name: re.findall(r"```pycon\n(.*?)```", text, re.S) for name, text in sorted(docs.items())}
    parts = {
        "notebooks": notebooks,
        "examples": {name: "\n".join(blocks) for name, blocks in examples.items() if blocks},
        "names": names,
        "commands": flags_of_commands(),
    }
    with zipfile.ZipFile(target, "x", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(f"{name}.json", json.dumps(part, indent=0, ensure_ascii=False))


if __name__ == "__main__":
    main(*sys.argv[1:])
