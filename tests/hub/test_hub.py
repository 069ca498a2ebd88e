"""Two students on a real JupyterHub, which loads the shipped configuration."""

import json
import os
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from playwright.sync_api import expect
from support import ROOT, TOTAL, code, sources, write
from traitlets.config.loader import PyFileConfigLoader

from pgmcourse.course._workspace import MANIFEST, START_PAGE, init_workspace
from pgmcourse.course.slides.browser import chromium
from scripts.hub_driver import SHIPPED, STUDENTS, Student, serve
from scripts.jupyterlab_driver import Lab, offline_page

LECTURE = "lectures/03_maximum_likelihood.ipynb"
EXERCISE = "exercises/03_maximum_likelihood.ipynb"


@pytest.fixture(scope="module")
def homes(tmp_path_factory):
    return tmp_path_factory.mktemp("hub")


@pytest.fixture(scope="module")
def hub(homes):
    with serve(homes) as hub:
        yield hub


@pytest.fixture(scope="module")
def students(hub):
    return [hub.log_in(name) for name in STUDENTS]


def test_the_default_is_real_accounts_on_loopback(monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))  # the file changes it
    config = PyFileConfigLoader(str(SHIPPED)).load_config()
    assert config.JupyterHub == {
        "authenticator_class": "pam",
        "spawner_class": "localprocess",
        "bind_url": "http://127.0.0.1:8000",
    }
    assert config.PAMAuthenticator == {"allowed_groups": {"pgmcourse"}}
    assert "Authenticator" not in config
    assert not [name for name in config.Spawner if name.endswith("_hook")]  # a hook runs as root


@pytest.mark.hub
def test_each_student_runs_a_lecture_in_a_workspace_of_their_own(hub, homes, students):
    def attend(student):
        workspace = homes / student.name / "pgm-workspace"
        assert student.arrive() == f"{student.server}/lab"
        assert workspace.stat().st_mode & 0o077 == 0
        with student.kernel(LECTURE) as run:
            for source in student.code_in(LECTURE):
                run(source)
            run(f"open('{student.name}.txt', 'x').close()")
            [connection] = (homes / student.name).rglob("kernel-*.json")
            assert "curve_secretkey" in json.loads(connection.read_bytes())
            assert listening(hub.process) == {"127.0.0.1"}
        return [path.name for path in workspace.glob("lectures/*.txt")]

    assert all_at_once(attend, students) == [["student1.txt"], ["student2.txt"]]


def all_at_once(action, students):
    with ThreadPoolExecutor() as pool:
        return list(pool.map(action, students))


def listening(root):
    family = {process.pid for process in [root, *root.children(recursive=True)]}
    sockets = [each for each in psutil.net_connections() if each.pid in family]
    return {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN}


@pytest.mark.hub
def test_a_server_admits_only_its_owner(students):
    first, second = students
    second.arrive()
    assert second.request("GET", f"{second.server}/api/contents").ok
    assert first.request("GET", f"{second.server}/api/contents").status_code == 403


@pytest.mark.hub
def test_a_student_comes_back_to_their_place_their_pictures_and_their_marks(hub, students):
    student, patiently = students[0], {"timeout": 60_000}

    def log_in(browser):
        student.arrive()
        page = offline_page(browser, [], height=720)
        page.goto(f"{hub.address}/hub/login")
        page.get_by_label("Username").fill(student.name)
        page.get_by_label("Password").fill(hub.password)
        with page.expect_navigation(url=f"{student.server}/lab*"):
            page.get_by_role("button", name="Sign in").click()
        return Lab(page, f"{student.server}/lab")

    with chromium() as browser:
        lab = log_in(browser)
        assert lab.path == START_PAGE
        expect(lab.find(".pgm-progress")).to_contain_text(f"0 of {TOTAL} points", **patiently)
        lab.open(LECTURE)
        lab.run_all()
        expect(lab.go_to("likelihood_of_clicks").locator(".pgm-explorer")).to_be_visible(**patiently)
        lab.save_and_leave()
        student.stop_server()

        lab = log_in(browser)
        assert lab.path == LECTURE
        cell = lab.go_to("likelihood_of_clicks")
        expect(cell).to_contain_text("This is a still picture", **patiently)
        expect(cell.locator(".jp-RenderedImage img")).to_be_visible()
        lab.open(EXERCISE)
        lab.replace_cell("def bernoulli_mle", "def bernoulli_mle(sample):\n    return sample.mean()")
        lab.open(START_PAGE)
        expect(lab.find(".pgm-progress")).to_contain_text(f"1 of {TOTAL} points", **patiently)
        assert f"Total: 1 of {TOTAL} points" in lab.in_terminal("pgmcourse progress")


@pytest.mark.hub
def test_the_next_start_brings_an_upgrade_and_survives_a_failed_init(homes, students, tmp_path):
    first, second = students
    workspace = homes / first.name / "pgm-workspace"
    all_at_once(Student.arrive, students)
    current = {name: sources(ROOT / name, "code") for name in (LECTURE, EXERCISE)}
    all_at_once(Student.stop_server, students)

    (workspace / EXERCISE).unlink()  # another test answers it
    init_workspace(workspace)
    for name in current:
        write(tmp_path / name, [code("an older version")])
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "notation.md").touch()
    assert set(current) < set(init_workspace(workspace, tmp_path).updated)
    write(workspace / EXERCISE, [code("my answer")])
    (homes / second.name / "pgm-workspace" / MANIFEST).write_text('{"format": 99}', encoding="utf-8")

    all_at_once(Student.arrive, students)
    assert first.code_in(LECTURE) == second.code_in(LECTURE) == current[LECTURE]
    assert first.code_in(EXERCISE) == ["my answer"]
    assert first.code_in(EXERCISE.replace("/", "-new/")) == current[EXERCISE]
