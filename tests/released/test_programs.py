"""A program that follows the docs or the lectures of an earlier release keeps working."""

import asyncio
import doctest
import json
import pkgutil
import zipfile
from pathlib import Path

import nbformat
import pytest
from support import ROOT, code
from warm_start import forked_kernels

from pgmcourse.course._kernel import launch
from scripts.pin_programs import arguments_of, code_cells, flags_of_commands

RELEASES = sorted(Path(__file__).parent.glob("programs-*.zip"))
# The only edits that a released notebook may need: those that CHANGELOG.md asks for.
UPGRADE_STEPS = {
    "lectures/09_approximate_inference.ipynb": {
        "start=start, random_state=0": "start=start, plain=True, random_state=0",
        "n_chains=4, **options": "n_chains=4, plain=True, **options",
    }
}


def each_released(part):
    found = [(path, json.loads(zipfile.Path(path, f"{part}.json").read_bytes())) for path in RELEASES]
    cases = [
        pytest.param(*item, id=f"{path.stem}/{item[0]}") for path, items in found for item in items.items()
    ]
    return pytest.mark.parametrize(("name", "shown"), cases)


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_every_name_and_argument_that_was_shown_is_still_there(release):
    for name, arguments in json.loads(zipfile.Path(release, "names.json").read_bytes()).items():
        assert set(arguments) <= set(arguments_of(pkgutil.resolve_name(name))), name


@each_released("commands")
def test_a_command_keeps_its_flags(name, shown):
    assert set(shown) <= set(flags_of_commands()[name])


@each_released("examples")
def test_the_examples_of_a_page_print_what_they_did(name, shown, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # an example may write a file
    examples = doctest.DocTestParser().get_doctest(shown, {}, name, name, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert tried and not failed


@pytest.mark.released
@each_released("notebooks")
def test_a_notebook_runs_and_its_claims_hold(name, shown):
    if set(shown) <= set(code_cells(ROOT / name)):
        pytest.skip("today's notebook has the same code, and nbval runs that")
    for old, new in UPGRADE_STEPS.get(name, {}).items():
        shown = [source.replace(old, new) for source in shown]

    async def run():
        notebook = nbformat.v4.new_notebook(cells=list(map(code, shown)))
        async with launch((ROOT / name).parent) as kernel:
            return [cell async for cell in kernel.run_notebook(notebook, Path(name))]

    with forked_kernels():
        assert len(asyncio.run(run())) == len(shown)
