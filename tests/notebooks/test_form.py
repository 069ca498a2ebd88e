"""What every notebook of the course must look like, as stored."""

import importlib
import re
from urllib.parse import unquote

import nbformat
from support import EXERCISES, LECTURES, PAGES, ROOT, SOLUTIONS, each, read, sources

from pgmcourse.course.site.library import taught_modules

GLOSSARY = ROOT / "docs" / "glossary.md"


@each(PAGES + SOLUTIONS + EXERCISES)
def test_is_valid_and_names_the_standard_kernel(path):
    notebook = read(path)
    nbformat.validate(notebook)
    assert notebook.metadata.kernelspec.name == "python3"
    assert "widgets" not in notebook.metadata


@each(PAGES + SOLUTIONS)
def test_stored_outputs_are_whole_and_quiet(path):
    cells = [cell for cell in read(path).cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1)), "run pgmcourse refresh"
    for output in (output for cell in cells for output in cell.outputs):
        assert output.output_type != "error"
        assert output.get("name") != "stderr", output.text
        assert not any("widget" in kind for kind in output.get("data", {}))
        if "image/png" in output.get("data", {}):
            assert len(output.metadata["image/png"]["alt"].split()) >= 5, "the alt text says too little"


@each(PAGES + SOLUTIONS + EXERCISES)
def test_links_lead_to_files_that_a_workspace_has(path):
    in_workspace = {*PAGES, *EXERCISES, ROOT / "docs" / "notation.md", GLOSSARY}
    text = re.sub(r"\$\$.*?\$\$|\$.*?\$|`.*?`", "", "\n".join(sources(path, "markdown")), flags=re.S)
    links = re.findall(r"\]\((?!https?:|#|attachment:)([^)#]+)", text)
    assert links
    assert [link for link in links if (path.parent / unquote(link)).resolve() not in in_workspace] == []


@each(LECTURES)
def test_lecture_is_a_deck_with_notes(path):
    kinds = [cell.metadata.get("slideshow", {}).get("slide_type") for cell in read(path).cells]
    assert kinds[0] == "slide"
    assert kinds.count("slide") + kinds.count("subslide") >= 20
    assert kinds.count("notes") >= 10


@each(LECTURES)
def test_lecture_has_exercises_and_is_in_the_contents(path):
    assert f"../exercises/{path.name}" in "\n".join(sources(path, "markdown"))
    contents = "\n".join(sources(PAGES[0], "markdown"))
    assert f"({path.name})" in contents
    assert f"(../exercises/{path.name})" in contents
    assert f"(lectures/{path.name})" in (ROOT / "README.md").read_text(encoding="utf-8")


@each(LECTURES)
def test_lecture_and_library_point_to_each_other(path):
    [cell] = [source for source in sources(path, "markdown") if source.startswith("## In the library")]
    listed = dict(re.findall(r"^- `([\w.]+)`(.*)", cell, flags=re.M))
    assert listed
    assert re.search("To read (one|it) here, add a cell such as `", cell), "the site rewords this sentence"
    for module, description in listed.items():
        names = vars(importlib.import_module(f"pgmcourse.{module}"))
        assert [name for name in re.findall(r"`(\w+)`", description) if name not in names] == []
    assert sorted(listed) == [name for name, numbers in taught_modules().items() if path.name[:2] in numbers]


@each(LECTURES)
def test_glossary_links_to_headings_that_the_lecture_has(path):
    headings = re.findall(r"^#+ (.+)$", "\n".join(sources(path, "markdown")), flags=re.M)
    links = re.findall(rf"\(\.\./lectures/{path.name}#(\S+)\)", GLOSSARY.read_text(encoding="utf-8"))
    assert links
    assert {unquote(link) for link in links} <= {heading.replace(" ", "-") for heading in headings}
