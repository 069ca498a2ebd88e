"""Every reader says where it looked for a file that is not there."""

import errno
import re

import pytest

from pgmcourse import io


@pytest.fixture(autouse=True)
def in_lectures(tmp_path, monkeypatch):
    (tmp_path / "lectures").mkdir()
    for name in ("above.csv", "lectures/Survey.csv"):
        (tmp_path / name).touch()
    monkeypatch.chdir(tmp_path / "lectures")


@pytest.mark.parametrize("reader", [name for name in io.__all__ if name.startswith("read_")])
def test_the_folder_is_named(reader):
    with pytest.raises(FileNotFoundError, match=r"no 'x\.bif' in .*lectures\. Paths start in") as caught:
        getattr(io, reader)("x.bif")
    assert caught.value.errno == errno.ENOENT


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("above.csv", "Did you mean '../above.csv'?"),
        ("lectures/Survey.csv", "Did you mean 'Survey.csv'?"),
        ("survey.xlsx", "Did you mean 'Survey.csv'?"),
        ("data\new.csv", "Write / for each backslash"),
        ("other.tsv", "drag it into the file browser"),
    ],
)
def test_the_advice_fits_the_slip(typed, advice):
    with pytest.raises(FileNotFoundError, match=re.escape(advice)):
        io.read_table(typed)


def test_a_folder_is_not_a_table():
    with pytest.raises(IsADirectoryError, match="name one file in it"):
        io.read_table("..")
