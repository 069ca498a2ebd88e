import os
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings

from pgmcourse.course.running.launcher import Launcher

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_data_folder(tmp_path_factory):
    """The course keeps a key and unfinished runs in Jupyter's data folder, and the user's is left alone."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
def launcher():
    with closing(Launcher()) as launcher:
        yield launcher


@pytest.fixture(scope="session")
def outside_data():
    """The folder of real files that may not be redistributed. Without it, the test is skipped."""
    if not (folder := os.environ.get("PGMCOURSE_OUTSIDE_DATA")):
        pytest.skip("PGMCOURSE_OUTSIDE_DATA is not set")
    assert Path(folder).is_dir(), f"PGMCOURSE_OUTSIDE_DATA is {folder}, which is not a folder"
    return Path(folder).resolve()
