"""The course, installed without extras in an environment of its own, away from the checkout."""

import ast
import json
import os
import subprocess
import sys
import urllib.request
import zipfile

import pytest
from support import EXERCISES, PAGES, ROOT, SOLUTIONS, TRUSTING, sources

from scripts.jupyterlab_driver import serve

pytestmark = pytest.mark.wheel


def run(*command, cwd, check=True):
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", check=check)


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    """Each use leaves only what that source needs. One environment, so that its bytecode is compiled once."""
    env = tmp_path_factory.mktemp("installed") / "env"
    run("uv", "venv", "--python", sys.executable, env, cwd=env.parent)

    def install(source, extras=""):
        options = ["--python", env, "--exact", "--reinstall-package", "pgmcourse"]
        run("uv", "pip", "install", *options, f"pgmcourse{extras} @ {source}", cwd=env.parent)
        return env / ("Scripts" if os.name == "nt" else "bin") / "pgmcourse"

    return install


def assert_lab_and_grade_work(pgmcourse, folder):
    with serve(folder / "pgm-workspace", [str(pgmcourse)]) as address:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(address.replace("/?", "/api/contents/lectures?")) as reply:
            assert sorted(page["name"] for page in json.load(reply)["content"]) == [p.name for p in PAGES]
    assert "20 / 20" in run(pgmcourse, "grade", SOLUTIONS[0], *TRUSTING, cwd=folder).stdout


def assert_slides_need_the_extra(install, source, pgmcourse, folder):
    assert ".[teach]" in run(pgmcourse, "slides", "1", cwd=folder, check=False).stderr
    run(install(source, "[teach]"), "slides", "1", cwd=folder)
    assert (folder / "slides" / "01_why_graphical_models.html").stat().st_size > 1e6


def assert_a_private_set_works(pgmcourse, folder):
    run(pgmcourse, "new", "hw1", "--all-kinds", cwd=folder)
    run(pgmcourse, "release", cwd=folder)
    options = ["--sets", ".", "--marks", "marks.jsonl", *TRUSTING]
    assert "15 + ? / 19" in run(pgmcourse, "grade", "solutions/hw1.ipynb", *options, cwd=folder).stdout
    run(pgmcourse, "hub-config", "hub", cwd=folder)
    assert (folder / "hub" / "jupyterhub_config.py").is_file()


def modules_for_learners():
    """All that the library and the notebooks import, at the top or inside a function."""
    files = [path for path in ROOT.glob("pgmcourse/**/*.py") if ROOT / "pgmcourse/course" not in path.parents]
    code = [path.read_text("utf-8") for path in files]
    code += [source for path in PAGES + SOLUTIONS for source in sources(path, "code")]
    nodes = [node for source in code for node in ast.walk(ast.parse(source))]
    plain = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    return sorted(plain | {n.module for n in nodes if isinstance(n, ast.ImportFrom) and not n.level})


def test_the_wheel_holds_the_course_and_works_elsewhere(install, tmp_path):
    run("uv", "build", "--out-dir", tmp_path, cwd=ROOT)
    [wheel] = tmp_path.glob("*.whl")
    packed = zipfile.ZipFile(wheel).namelist()
    files = [p for p in ROOT.glob("pgmcourse/**/*") if p.is_file() and "__pycache__" not in p.parts]
    assert {path.relative_to(ROOT).as_posix() for path in files} <= set(packed)
    notebooks = [name for name in packed if name.endswith(".ipynb")]
    assert sorted(notebooks) == sorted(
        f"pgmcourse/_content/{p.parent.name}/{p.name}" for p in PAGES + EXERCISES + SOLUTIONS
    )

    pgmcourse = install(wheel.as_uri())
    assert_lab_and_grade_work(pgmcourse, tmp_path)
    run(pgmcourse.with_name("python"), "-c", f"import {', '.join(modules_for_learners())}", cwd=tmp_path)
    run(pgmcourse, "refresh", *(tmp_path / "pgm-workspace" / "lectures").glob("0[05]_*"), cwd=tmp_path)
    assert_slides_need_the_extra(install, wheel.as_uri(), pgmcourse, tmp_path)
    assert_a_private_set_works(pgmcourse, tmp_path)


@pytest.mark.parametrize("platform", ["x86_64-apple-darwin", "macos", "windows", "aarch64-unknown-linux-gnu"])
def test_the_lock_needs_no_compiler(platform, tmp_path, monkeypatch):
    monkeypatch.setenv("UV_PROJECT_ENVIRONMENT", str(tmp_path / "env"))
    options = ["--frozen", "--dry-run", "--no-build", "--no-install-project", "--python-platform", platform]
    attempt = run("uv", "sync", *options, "--python", sys.executable, cwd=ROOT, check=False)
    assert attempt.returncode == 0, attempt.stderr


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this copy is not a git clone")
def test_the_last_commit_installs_from_a_git_url(install, tmp_path):
    source = f"git+{ROOT.as_uri()}@{run('git', 'rev-parse', 'HEAD', cwd=ROOT).stdout.strip()}"
    assert_lab_and_grade_work(pgmcourse := install(source), tmp_path)
    assert_slides_need_the_extra(install, source, pgmcourse, tmp_path)
