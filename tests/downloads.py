"""Downloads to grade: given files as a folder or a zip, and whole classes drawn at random."""

import io
import random
import zipfile
from dataclasses import dataclass, field

from pgmcourse.course.grading.submissions import find_submissions


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def as_zip(home, files):
    home.mkdir(parents=True, exist_ok=True)
    (home / "download.zip").write_bytes(zipped(files))
    return home / "download.zip"


def as_wrapped_zip(home, files):
    return as_zip(home, {f"download/{name}": content for name, content in files.items()})


def as_folder(home, files):
    for name, content in files.items():
        (path := home / "download" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return home / "download"


def owners(given, **options):
    """The student of each file, by the file's text."""
    found = find_submissions([given], **options)
    return {each.entry.read().decode(): each.student.name for each in found if not each.absent}


FORMS = ["canvas", "moodle", "blackboard", "folders", "zips", "workspaces", "files"]
NAMES = ["Ann Lee", "Bo Ray", "Zoë O'Neil", "Cy van Dyk", "अनिल शर्मा", "明 李", "Dee Kim", "Li Wei", "Wei Li"]
UPLOADS = [
    ["hw3.ipynb"],
    ["03_maximum_likelihood.ipynb"],
    ["hw3_2026_10_01.ipynb"],
    ["hw_3_1_mine.ipynb"],
    ["2026001_hw.ipynb"],
    ["hw3.ipynb", "report.pdf"],
    ["draft.ipynb", "final.ipynb"],
    ["hw3.ipynb", "hw3 (1).ipynb"],
    ["coins.ipynb", "dice.ipynb"],
]
SECTIONS = [[""], [""], ["secA/", "secB/"], ["smith/", "jones/"], ["on time/", "late/"]]
WRAPPERS = ["", "", "hw3/", "cs_228_03_submissions/", "cs_228_3_all/", "autumn/stats/"]


@dataclass
class Member:
    name: str
    id: int
    username: str
    section: str
    uploads: list[str]


@dataclass
class Class:
    """`files` has each file's member and `layout` the option that describes them."""

    form: str
    members: list[Member]
    absent: Member
    layout: str
    files: dict[str, Member] = field(default_factory=dict)
    extras: tuple[str, ...] = ()

    def contents(self, content_of=lambda member, name: name):
        """The download's files, in which each student's zip is closed."""
        files, zips = dict.fromkeys(self.extras, "the teacher's"), {}
        for name, member in self.files.items():
            outer, is_zipped, inner = name.partition(".zip/")
            if is_zipped:
                zips.setdefault(f"{outer}.zip", {})[inner] = content_of(member, name)
            else:
                files[name] = content_of(member, name)
        return files | {name: zipped(inside) for name, inside in zips.items()}

    def roster(self):
        everyone = [*self.members, self.absent]
        if self.form == "canvas":
            rows = [f'"{_family_first(m.name)}",{m.id},{m.username},A,' for m in everyone]
            return "\n".join(["Student,ID,SIS Login ID,Section,HW (1)", "  Points Possible,,,,20", *rows])
        if self.form == "moodle":
            return "\n".join(["ID;Name;Status", *(f"Teilnehmer/in{m.id};{m.name};offen" for m in everyone)])
        return "\n".join(["name,id,username", *(f"{m.name},{m.id},{m.username}" for m in everyone)])


def random_class(seed, form=None, most=7):
    rng = random.Random(seed)
    form = form or rng.choice(FORMS)
    sections, wrapper = rng.choice(SECTIONS), rng.choice(WRAPPERS)
    ids = rng.sample(rng.choice([range(1, 99), range(1000, 9999)]), rng.randint(2, most))
    members = []
    for position, id_ in enumerate(ids):
        name = rng.choice(NAMES)  # so there are namesakes
        username = rng.choice(["u", "a_", f"{name.split()[0].lower()}."]) + str(id_)
        members.append(Member(name, id_, username, sections[position % len(sections)], rng.choice(UPLOADS)))
    layout = {"zips": "folders", "workspaces": "folders"}.get(form, form)
    layout += ":2" * (layout == "folders" and len(sections) > 1)
    made = Class(form, members, Member("Nia Away", 99_999, "naway", "", []), layout)
    made.extras = tuple(rng.sample(["roster.csv", f"{wrapper}README.md", ".DS_Store"], rng.randint(0, 2)))
    uploads = iter(rng.sample(rng.choice([range(1, 99), range(88_000, 89_000)]), 30))
    word, prefix = rng.choice(["attempt", "Tentative"]), rng.choice(["", "hw3_", "hw_3_", "cs_228_"])
    by_name, in_folders, inner = (
        rng.random() < 0.5,
        rng.random() < 0.5,
        rng.choice(["", "", "week 3/", "proj/"]),
    )
    labels = set()
    for member in members:
        label = member.name if by_name and (member.section, member.name) not in labels else member.username
        labels.add((member.section, label))
        match form:
            case "canvas":
                who = "".join(c for c in _family_first(member.name).lower() if c not in ", '")
                start = f"{who}_{rng.choice(['', 'LATE_'])}{member.id}"
                names = [f"{start}_{next(uploads)}_{file}" for file in member.uploads]
            case "moodle":
                start = f"{member.name}_{member.id}_assignsubmission_file{'/' if in_folders else '_'}"
                names = [start + file for file in member.uploads]
            case "blackboard":
                names = [f"HW_3_{member.username}_{word}_2026-10-01-23-59-01_{f}" for f in member.uploads]
            case "folders" | "zips":
                names = [f"{label}{'.zip' * (form == 'zips')}/{inner}{file}" for file in member.uploads]
            case "workspaces":
                names = [f"{label}/{inner}exercises/{f}" for f in member.uploads if f.endswith(".ipynb")]
                made.extras += (f"{wrapper}{member.section}{label}/{inner}.pgmcourse.json",)
            case _:
                names = [
                    f"{prefix}{member.id}_{label}.ipynb" if "228" in prefix else f"{prefix}{label}.ipynb"
                ]
        made.files |= {wrapper + member.section + name: member for name in names}
    return made


def _family_first(name):
    given, _, family = name.partition(" ")
    return f"{family}, {given}"
