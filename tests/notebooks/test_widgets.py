"""The sweep that follows each lecture's cells finds what is wrong."""

import shutil
import subprocess
import sys
from xml.etree import ElementTree

from support import ROOT, code, write

SET_UP = """
from pgmcourse import widgets

def explorer(draw, alt):
    global ax
    figure, ax = widgets.subplots()
    return widgets.FigureExplorer(figure, draw, {"n": widgets.slider("n", 0, 3, 1)}, alt=alt)
"""
FAULTY = [
    "explorer(lambda n: str(n), 'Sound.')",
    "explorer(lambda n: str(1 / n), 'Fragile.')",
    "explorer(lambda n: 'still', 'Idle.')",
    "explorer(lambda n, seen=set(): seen.add(n) or f'{n} of {len(seen)}', 'Mindful.')",
    "explorer(lambda n: str(min(n, 2)), 'Long.')",
    "explorer(lambda n: ax.text(1 + n // 3, 0.5, 'label', ha='right') and str(n), 'Cut.')",
]


def test_a_lecture_fails_with_a_faulty_widget_or_with_none(tmp_path):
    write(tmp_path / "lectures" / "faulty.ipynb", map(code, [SET_UP, *FAULTY]))
    write(tmp_path / "lectures" / "bare.ipynb", [code("1")])
    for name in ("conftest.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    options = ["-n0", "-o", f"pythonpath='{ROOT / 'tests'}'", "--junitxml=report.xml", "-k", "widgets"]
    command = [sys.executable, "-m", "pytest", *options, "lectures"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)
    assert run.returncode == 1, run.stdout + run.stderr
    bare, faulty = (failure.text for failure in ElementTree.parse(tmp_path / "report.xml").iter("failure"))
    assert bare == "the lecture shows no widget"
    assert set(faulty.splitlines()) == {
        "Fragile. | {'n': 0}: This setting failed. ZeroDivisionError: division by zero",
        "Idle. | n changes nothing",
        "Idle. | the last step of n changes nothing",
        "Mindful. | the same setting gave another picture",
        "Long. | the last step of n changes nothing",
        "Cut. | 'label' leaves the figure",
    }
