"""The command line. Each command imports what it needs, so that the others start quickly."""

import io
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from .._startup import start_quickly
from .._writing import write_whole
from . import _content
from ._errors import CourseError, require_teach_extra
from ._files import read_notebook_json
from ._workspace import DEFAULT_WORKSPACE, init_workspace, workspace_around
from ._workspace_report import describe
from .exams.command import exam
from .grading.command import grade
from .marking.command import mark
from .server.commands import collect, hand_out, hub_config
from .site.command import site

_WORKSPACE_HELP = "By default, the workspace around the current folder, or else pgm-workspace."

app = typer.Typer(
    help="A course on probabilistic graphical models. Start with: pgmcourse lab",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.command(context_settings={"ignore_unknown_options": True})
def lab(
    arguments: Annotated[list[str] | None, typer.Argument(metavar="[FOLDER] [JUPYTERLAB OPTIONS]")] = None,
) -> None:
    """Set up your workspace (default: pgm-workspace), and open it in JupyterLab."""
    from .lab.launch import open_lab

    options = list(arguments or [])
    folder = Path(options.pop(0)) if options and not options[0].startswith("-") else _usual_workspace()
    init(folder)
    open_lab(folder, options)


@app.command()
def init(
    folder: Annotated[Path | None, typer.Argument(help=_WORKSPACE_HELP)] = None,
    newer: Annotated[
        bool, typer.Option("--newer", help="Put newer versions of the files that you edited beside yours.")
    ] = False,
) -> None:
    """Copy the lectures and exercises to a folder of your own. Your edits are never overwritten."""
    folder = folder or _usual_workspace()
    print(describe(init_workspace(folder, newer=newer), folder.resolve()), flush=True)


@app.command()
def progress(
    folder: Annotated[Path | None, typer.Argument(help=_WORKSPACE_HELP)] = None,
    again: Annotated[
        bool, typer.Option("--again", help="Also grade the sets that have not changed.")
    ] = False,
) -> None:
    """Show your marks by set, and what to do next. This runs the sets that you have changed."""
    from .progress.grade import grade_changed
    from .progress.overview import overview
    from .progress.report import screen_report

    if folder and not folder.is_dir():
        raise CourseError(f"there is no folder {folder}")
    if not (workspace := workspace_around(folder or _usual_workspace())):
        where = (folder or Path.cwd()).resolve()
        raise CourseError(f"{where} is not in a workspace: name yours, or make one with pgmcourse lab")
    grade_changed(workspace, again=again)
    print(screen_report(overview(workspace), workspace))


app.command(context_settings={"ignore_unknown_options": True})(mark)


app.command()(grade)


@app.command()
def gradebook(
    grades: Annotated[
        list[Path], typer.Argument(help="Files from grade --csv. Of two for one set, the later counts.")
    ],
    roster: Annotated[
        Path, typer.Option(metavar="FILE", help="The class: a Canvas or Moodle export, or a list.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The .csv file to write.")],
    settings: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Weights, the late penalty and excuses, in TOML.")
    ] = None,
    only: Annotated[
        str | None,
        typer.Option("--set", metavar="NAME", help="Write only this set, as for a Moodle worksheet."),
    ] = None,
) -> None:
    """Join grades files by student, in the form that the roster came in."""
    from .term.gradebook import write_gradebook

    print(write_gradebook(grades, roster, out, settings, only))


@app.command()
def slides(
    lectures: Annotated[list[str] | None, typer.Argument(help="Numbers or paths; all by default.")] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the decks.")] = Path("slides"),
    pdf: Annotated[bool, typer.Option("--pdf", help="Also write each as a PDF. Needs Chromium.")] = False,
) -> None:
    """Run lectures, and write each as an offline HTML deck, with an index. Press S in a deck for notes."""
    paths = _notebooks(lectures, _content.content_root) if lectures else _content.lectures()
    name, uses = Counter(path.stem for path in paths).most_common(1)[0]
    if uses > 1:
        raise CourseError(f"two of these notebooks would both become {name}.html: render them separately")
    if clash := [path for path in paths if path.stem.lower() == "index"]:
        raise CourseError(f"{clash[0]} would become index.html, which lists the decks: rename the notebook")
    require_teach_extra("slides", "sphinx_revealjs", "sphinx-mathjax-offline", "nbconvert", "bs4")
    from .slides.build import write_slides

    for line in write_slides(paths, out, pdf=pdf):
        print(line, flush=True)


@app.command()
def new(
    name: Annotated[str, typer.Argument(help="Such as hw1.")],
    all_kinds: Annotated[
        bool, typer.Option("--all-kinds", help="Also numbers, a choice, a graph and a written answer.")
    ] = False,
) -> None:
    """Start a private exercise set of your own, in solutions/ under the current folder."""
    from .authoring.new import write_new_set

    notebook, tasks = write_new_set(name, Path(), all_kinds=all_kinds)
    print(f"wrote {notebook}, for the text, the points and the solutions")
    print(f"wrote {tasks}, for the inputs, the hints and the usual mistakes")
    print(f"Edit both. Then pgmcourse release tests them, and writes exercises/{notebook.name} for students.")


@app.command()
def release(
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; fail if any is out of step.")
    ] = False,
    gradescope: Annotated[
        str | None, typer.Option(metavar="NAME", help="Write only this set's autograder for Gradescope.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="The autograder's seed; by default, a secret one.")
    ] = None,
) -> None:
    """Test the sets in solutions/, and write the students' versions to exercises/."""
    if gradescope is not None and not check:
        from .gradescope.autograder import write_autograder

        print(f"wrote {write_autograder(gradescope, Path(), seed)}. It holds the solutions.")
        return
    if gradescope is not None or seed is not None:
        raise CourseError("--seed needs --gradescope, and --check goes with neither")
    from .authoring.release import pending_exercises

    pending = pending_exercises(_content.folder_of_sets())
    if check and pending:
        names = ", ".join(f"{path.parent.name}/{path.name}" for path in pending)
        raise CourseError(f"out of step with solutions/: {names}; run pgmcourse release")
    for path, content in pending.items():
        path.parent.mkdir(exist_ok=True)
        write_whole(path, content)
        print(f"wrote {path}")
    print("exercises/ is in step with solutions/")


@app.command()
def refresh(
    notebooks: Annotated[
        list[str] | None,
        typer.Argument(help="Lecture numbers or paths; all lectures and solutions by default."),
    ] = None,
) -> None:
    """Run notebooks and store their outputs."""
    from ._kernel import for_each
    from .authoring.refresh import refresh as store_outputs

    folders = ("lectures", "solutions")
    paths = (
        _notebooks(notebooks, _content.checkout)  # never the copies inside an installed package
        if notebooks
        else [path for name in folders for path in _content.notebooks_in(_content.checkout() / name)]
    )
    for path, changed in zip(paths, for_each(store_outputs, paths), strict=True):
        print(f"{'refreshed' if changed else 'unchanged'} {path}")


for _command in (exam, site, hub_config, hand_out, collect):
    app.command()(_command)


def _usual_workspace() -> Path:
    if DEFAULT_WORKSPACE.is_dir():
        return DEFAULT_WORKSPACE
    return workspace_around(Path.cwd()) or DEFAULT_WORKSPACE


def _notebooks(wanted: list[str], root: Callable[[], Path]) -> list[Path]:
    """The notebooks named, once each. A bad one stops the command before any has run."""
    found = [_content.find_lecture(each, root) for each in wanted]
    paths = list({path.resolve(): path for path in found}.values())
    for path in paths:
        read_notebook_json(path)
    return paths


def main() -> None:
    """Run the `pgmcourse` command."""
    start_quickly()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows cannot hold every name
    try:
        app(prog_name="pgmcourse")
    except CourseError as error:
        sys.exit(f"pgmcourse: {error}")
    except OSError as error:
        sys.exit(
            f"pgmcourse: {error.filename}: {error.strerror}" if error.filename else f"pgmcourse: {error}"
        )
