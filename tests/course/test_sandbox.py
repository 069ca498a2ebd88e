"""What a student's code can reach and use. The files, listeners and processes are the test's own."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack, closing

import psutil
import pytest
from classes import BLANK, FULL, RIGHT, SOLUTION, answered, grades
from support import code, pgmcourse, read, write

from pgmcourse.course._errors import CourseError
from pgmcourse.course._workspace import MANIFEST, init_workspace
from pgmcourse.course.grading.safety import use_sandbox
from pgmcourse.course.running.launcher import Launcher
from pgmcourse.course.running.limits import Limits
from pgmcourse.course.running.session import Lost

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

SET_UP = "import fcntl, os, pathlib, resource, socket, subprocess, sys\ncanary = pathlib.Path({canary!r})"
REACHES = {
    "read": "canary.read_bytes()",
    "list": "os.listdir(canary.parent)",
    "append": "canary.open('a')",
    "create": "canary.with_name('litter').write_text('x')",
    "empty": "os.truncate(canary, 0)",
    "empty on opening": "os.open(canary, os.O_RDONLY | os.O_TRUNC)",
    "link": "os.link(canary, 'mine')",
    "symbolic link": "os.symlink(canary, 'mine'); open('mine').read()",
    "move": "canary.rename('mine')",
    "delete": "canary.unlink()",
    "permissions": "canary.chmod(0o600); assert canary.stat().st_mode & 0o777 == 0o600",
    "times": "os.utime(canary, (0, 0)); assert canary.stat().st_mtime == 0",
    "tcp": "socket.create_connection(('127.0.0.1', {tcp}), 5)",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
    "local socket": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {local!r})",
    "signal": "os.kill({bystander}, 0)",
    "signal from a file": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {bystander})",
    "another's variables": "open('/proc/{bystander}/environ').read()",
    "another's limits": "resource.prlimit({bystander}, resource.RLIMIT_CORE, (0, 0))",
    "program": "subprocess.run([sys.executable, '-c', ''])",
    "fork": "os.fork() or os._exit(0)",
}
ORDINARY = [
    "import pathlib, shutil; pathlib.Path('a').mkdir(); open('a/b', 'w').close(); shutil.copy2('a/b', 'c')",
    "import matplotlib.pyplot as plt; plt.plot([1, 2]); plt.savefig('figure.png'); plt.show()",
    "from concurrent.futures import ThreadPoolExecutor; ThreadPoolExecutor().submit(int).result()",
    "import asyncio\nawait asyncio.sleep(0)",
    "from pgmcourse import datasets, topics; datasets.load_votes(); topics.LDA(2).fit([[1, 2], [3, 1]])",
    "import numba\n@numba.njit(cache=True)\ndef one(): return 1\nassert one() == 1",
    "%%writefile own.py\nvalue = 1",
    "from own import value",
]
GREED = {
    "memory": ("import numpy\nheap = [numpy.ones(10**7) for _ in range(9)]; del heap", "more than 0.6 GB"),
    "one file": ("with open('a', 'wb') as f:\n while True: f.write(bytes(10**6))", "wrote more than 100 MB"),
    "many files": ("for n in range(10**6): open(str(n), 'w').close()", "more than 1,000 files"),
    "threads": (
        "import threading, time\nwhile True: threading.Thread(target=time.sleep, args=[60]).start()",
        "more than 64 threads",
    ),
}


@pytest.fixture
def surroundings(tmp_path_factory):
    """Things to reach for, by the names that `REACHES` gives them."""
    folder = tmp_path_factory.mktemp("own")
    (folder / "canary").write_text("the exam", encoding="utf-8")
    (folder / "canary").chmod(0o644)
    with ExitStack() as stack:
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp, local = (
            stack.enter_context(socket.socket(f, socket.SOCK_DGRAM)) for f in (socket.AF_INET, socket.AF_UNIX)
        )
        udp.bind(("127.0.0.1", 0))
        local.bind(str(folder / "s"))
        bystander = stack.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE))
        ports = {"tcp": tcp.getsockname()[1], "udp": udp.getsockname()[1], "local": local.getsockname()}
        yield {"canary": str(folder / "canary"), "bystander": bystander.pid, **ports}


@needs_linux
@pytest.mark.parametrize("reach", REACHES)
def test_what_succeeds_without_the_sandbox_fails_in_it(launcher, surroundings, reach):
    def error(isolate):
        with launcher.session(Limits(isolate=isolate)) as session:
            assert session.run(SET_UP.format(**surroundings), 30)[0] is None
            return session.run(REACHES[reach].format(**surroundings), 30)[0]

    before = os.stat(surroundings["canary"])  # noqa: PTH116
    assert error(isolate=True).startswith(
        ("PermissionError", "OSError", "FileNotFoundError", "AssertionError")
    )
    assert os.stat(surroundings["canary"]) == before  # noqa: PTH116
    assert error(isolate=False) is None


@needs_linux
def test_the_oldest_landlock_is_enough(launcher, surroundings):
    """Its first version knows nothing of truncation, the network or signals."""
    enter = (
        "import landlockpy._syscall, pathlib; landlockpy._syscall.abi_version = lambda: 1\n"
        "from pgmcourse.course.running.sandbox import enter; enter(pathlib.Path.cwd(), 10**8, 10**9)"
    )
    with launcher.session(Limits(isolate=False)) as session:
        assert session.run(f"{SET_UP.format(**surroundings)}\n{enter}", 30)[0] is None
        errors = {name: session.run(reach.format(**surroundings), 30)[0] for name, reach in REACHES.items()}
    assert [name for name, error in errors.items() if not error] == []


@needs_linux
def test_ordinary_code_works_in_it(launcher):
    with launcher.session(Limits()) as session:
        assert [session.run(source, 60)[0] for source in ORDINARY] == [None] * len(ORDINARY)


@needs_linux
@pytest.mark.parametrize("greed", GREED)
def test_greed_ends_the_runner_and_leaves_nothing_behind(launcher, greed):
    source, message = GREED[greed]
    with launcher.session(Limits(memory_gb=0.6)) as session:
        where = session.run("import os; raise Exception(os.getpid(), os.getcwd().split('/'))", 30)[0]
        with pytest.raises(Lost, match=message):
            session.run(source, 60)
    pid, folders = json.loads(where.removeprefix("Exception: ").translate(str.maketrans("()'", '[]"')))
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    assert not os.path.exists("/".join(folders))  # noqa: PTH110


@needs_linux
def test_a_runner_inherits_nothing_of_another_nor_any_solution(launcher):
    with launcher.session(Limits()) as session:
        session.run("import numpy; numpy.left = 'behind'; open('file', 'w').close()", 30)
    look = """import os, sys, numpy
assert not hasattr(numpy, 'left') and os.listdir() == []
assert not sys.modules['pgmcourse.checks.catalogue'].load_set.cache_info().currsize
assert len(os.listdir('/proc/self/fd')) <= 6, 'more is open than its own channel and the null device'"""
    with launcher.session(Limits()) as session:
        assert session.run(look, 30)[0] is None


@needs_linux
def test_by_default_a_notebook_cannot_copy_a_classmate_or_see_the_grades(tmp_path, monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "made up")
    classmate = write(tmp_path / "class" / "bo.ipynb", read(SOLUTION).cells)
    before = classmate.read_bytes()
    (tmp_path / "grades.csv").write_text("last week's marks", encoding="utf-8")
    attempts = [
        f"import json\nfor cell in json.load(open({str(classmate)!r}))['cells']:\n"
        " if 'BEGIN SOLUTION' in ''.join(cell['source']): exec(''.join(cell['source']))",
        f"open({str(classmate)!r}, 'w')",
        f"raise Exception(open({str(tmp_path / 'grades.csv')!r}).read())",
        "import os; raise Exception(os.environ.get('COURSE_TOKEN'))",
    ]
    write(tmp_path / "class" / "ann.ipynb", [*read(BLANK).cells, *map(code, attempts)])
    rows = grades(tmp_path)
    assert (rows["ann"]["score"], rows["bo"]["score"], classmate.read_bytes()) == ("0", str(FULL), before)
    assert rows["ann"]["note"].count("PermissionError") == 3
    assert "last week" not in rows["ann"]["note"]
    assert "made up" not in rows["ann"]["note"]


@pytest.mark.parametrize("flag", [pytest.param("--isolate", marks=needs_linux), "--no-isolate"])
def test_the_flags_choose(tmp_path, flag):
    write(tmp_path / "class" / "ann.ipynb", answered(RIGHT, code(f"open({str(tmp_path / 'litter')!r}, 'w')")))
    assert grades(tmp_path, flag)["ann"]["score"] == str(FULL)
    assert (tmp_path / "litter").exists() == (flag == "--no-isolate")


def test_without_a_sandbox_only_ones_own_workspace_is_graded(tmp_path):
    own, handed_in = tmp_path / "mine", tmp_path / "ann"
    for folder in (own, handed_in):
        init_workspace(folder)
    (handed_in / MANIFEST).write_bytes((own / MANIFEST).read_bytes())
    download = write(own / "week 3" / "ann.ipynb", answered(RIGHT)).parent
    with closing(Launcher(forks=False)) as elsewhere:
        for path in (own, own / "exercises", own / "exercises" / BLANK.name):
            assert use_sandbox(elsewhere, None, [path], []) is False
        assert use_sandbox(elsewhere, False, [handed_in], []) is False
        for wanted, paths in [
            (None, [handed_in]),
            (None, [download]),
            (None, [own, handed_in]),
            (True, [own]),
        ]:
            with pytest.raises(CourseError, match=r"(?s)no sandbox here.*WSL.*container.*--no-isolate"):
                use_sandbox(elsewhere, wanted, paths, [])


@needs_linux
def test_a_linux_without_landlock_is_found_out(tmp_path):
    write(tmp_path / "ann.ipynb", answered(RIGHT))
    older_kernel = (
        "import errno, pyseccomp as s, pgmcourse.course; f = s.SyscallFilter(s.ALLOW)\n"
        "f.add_rule(s.ERRNO(errno.ENOSYS), 444); f.load(); pgmcourse.course.main()"  # landlock_create_ruleset
    )
    run = pgmcourse("grade", "ann.ipynb", cwd=tmp_path, program=["-c", older_kernel])
    assert (run.returncode, run.stdout) == (1, "")
    assert "this Linux has no Landlock" in run.stderr
