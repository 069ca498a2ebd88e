"""Run a lecture's section on a learner's own file, with none of the cells above it."""

import re

import matplotlib as mpl
from support import ROOT, read

# The id of the first and the last cell of each section.
SECTIONS = {
    "05": ("own-network-text", "own-network"),
    "10": ("cell-079", "91dd6172"),
    "13": ("c13-083", "8560a626"),
    "17": ("lda-88", "own-documents-advice"),
    "18": ("c18-086", "own-dated"),
    "20": ("e6c8a3d8", "own-sequences-text"),
    "21": ("e4d0e60f", "199f7981"),
    "22": ("978e28ad", "c22-109"),
    "23": ("67a5dff0", "cf75d05c"),
    "24": ("bc3890ca", "f430fbb1"),
}


def section(lecture, kind):
    [path] = ROOT.glob(f"lectures/{lecture}_*.ipynb")
    cells = read(path).cells
    first, last = map([cell.id for cell in cells].index, SECTIONS[lecture])
    return "\n".join(cell.source for cell in cells[first : last + 1] if cell.cell_type == kind)


def run(lecture, path, **settings):
    """The section's variables, once `path` and the `settings` have been typed over its own lines."""
    code = section(lecture, "code")
    for name, value in {"path": path and str(path), **settings}.items():
        line = re.search(rf"(?m)^{name} = .*", code)
        assert line, f"the section has no setting called {name}"
        code = f"{code[: line.start()]}{name} = {value!r}{code[line.end() :]}"
    names = {}
    with mpl.rc_context():
        exec(code, names)
    return names
