"""Classes and layouts drawn at random: every student gets exactly their own files and mark."""

from collections import defaultdict

import nbformat
import pytest
from classes import FULL, SOLUTION, TASKS, grades
from downloads import FORMS, as_folder, as_wrapped_zip, as_zip, random_class
from support import code, read

from pgmcourse.course.grading.claims import AmbiguousLayout
from pgmcourse.course.grading.submissions import find_submissions

SEEDS = range(25)


def files_by_student(given, **options):
    """`None` if the run would stop to ask."""
    try:
        found = find_submissions([given], **options)
    except AmbiguousLayout:
        return None
    students = {each.student for each in found}
    assert len({student.name for student in students}) == len(students)
    files = defaultdict(set)
    for each in found:
        files[each.student.name, each.student.id].add("" if each.absent else each.entry.read().decode())
    return files


@pytest.mark.parametrize("form", FORMS)
def test_every_student_gets_exactly_their_own_files(tmp_path, form):
    stops = 0
    for seed in SEEDS:
        made, home = random_class(seed, form), tmp_path / str(seed)
        own = {str(m.id): {name for name, its in made.files.items() if its is m} for m in made.members}
        given = as_folder(home, made.contents())
        zips = [pack(home / pack.__name__, made.contents()) for pack in (as_zip, as_wrapped_zip)]
        (roster := home / "list.csv").write_text(made.roster(), encoding="utf-8")
        for options in (
            {},
            {"layout": made.layout},
            {"roster": roster},
            {"roster": roster, "layout": made.layout},
        ):
            case = f"seed {seed} with {options}"
            found = files_by_student(given, **options)
            assert all(files_by_student(each, **options) == found for each in zips), case
            if found is None:
                assert "layout" not in options, case
                stops += not options
                continue
            groups = [files for files in found.values() if files != {""}]
            assert sorted(map(sorted, groups)) == sorted(map(sorted, own.values())), case
            if "roster" in options:
                assert [files for (_, id_), files in found.items() if id_ == str(made.absent.id)] == [{""}], (
                    case
                )
                assert all(files in ({""}, own[id_]) for (_, id_), files in found.items() if id_ in own), case
    assert stops <= 0.6 * len(SEEDS)


def with_tasks_wrong(count):
    """A notebook in which the first few tasks have no answer."""
    cells = read(SOLUTION).cells
    for task in TASKS[:count]:
        cells = [
            code(f"def {task.name}(*args, **kwargs): pass") if f"def {task.name}(" in cell.source else cell
            for cell in cells
        ]
    return nbformat.writes(nbformat.v4.new_notebook(cells=cells))


@pytest.mark.grader
@pytest.mark.parametrize(("seed", "form"), list(enumerate(FORMS)))
def test_every_student_gets_exactly_their_own_mark(tmp_path, seed, form):
    made = random_class(seed, form, most=4)
    wrong = {member.id: count for count, member in enumerate(made.members)}
    files = made.contents(
        lambda member, name: with_tasks_wrong(wrong[member.id]) if name.endswith(".ipynb") else "%PDF"
    )
    given = (as_zip, as_folder, as_wrapped_zip)[seed % 3](tmp_path, files)
    (tmp_path / "list.csv").write_text(made.roster(), encoding="utf-8")
    options = ["--layout", made.layout] * (files_by_student(given) is None)
    has_roster = seed % 2 == 0
    rows = list(grades(tmp_path, *options, *["--roster", "list.csv"] * has_roster, given=given).values())

    assert (
        str(made.absent.id) in {row["student_id"] for row in rows if row["status"] == "missing"}
    ) == has_roster
    marked = [row for row in rows if row["status"] != "missing"]
    assert len(marked) == len(made.members)
    for row in marked:
        [member] = [
            its for name, its in made.files.items() if row["file"].replace("\\", "/").endswith(f"/{name}")
        ]
        assert int(row["score"]) == FULL - sum(task.points for task in TASKS[: wrong[member.id]])
