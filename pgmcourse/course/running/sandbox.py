"""Confine this process for good. Landlock chooses its files, and seccomp its system calls. Linux only."""

import os
import site
import sys
from contextlib import suppress
from pathlib import Path

_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/etc/fonts", "/usr/share/fonts", "/etc/localtime", "/usr/share/zoneinfo"),
    *("/dev/urandom", "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu"),
)
_OPEN_FILES = 64


def readable() -> list[Path]:
    """The system's libraries, this Python's, and our package without the folder around it."""
    python = [Path(prefix, part) for prefix in (sys.prefix, sys.base_prefix) for part in ("lib", "lib64")]
    packages = [*site.getsitepackages(), *[site.getusersitepackages()] * bool(site.ENABLE_USER_SITE)]
    ours = Path(__file__).resolve().parents[2]
    return sorted({path.resolve() for path in (*map(Path, [*_SYSTEM, *packages]), *python, ours)})


def enter(scratch: Path, file_bytes: int, memory_bytes: int) -> None:
    """Call this while there is one thread. The limits back up those that the grader watches."""
    import resource

    import psutil

    from ._system_calls import allow_only_harmless_calls

    limits = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_FSIZE: file_bytes,
        resource.RLIMIT_NOFILE: _OPEN_FILES,
        # Libraries and threads reserve far more addresses than they use.
        resource.RLIMIT_AS: psutil.Process().memory_info().vms + 2 * memory_bytes + 2**31,
    }
    for kind, limit in limits.items():
        hard = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (limit if hard == resource.RLIM_INFINITY else min(limit, hard),) * 2)
    _allow_only_files_in(scratch)
    allow_only_harmless_calls()


def _allow_only_files_in(scratch: Path) -> None:
    from landlockpy import AccessFS as Access
    from landlockpy import Ruleset, supported

    if not supported():
        raise OSError("this Linux has no Landlock, which came with version 5.13")
    write = Access.READ_FILE | Access.WRITE_FILE | Access.TRUNCATE
    manage = Access.MAKE_REG | Access.MAKE_DIR | Access.REMOVE_FILE | Access.REMOVE_DIR | Access.REFER
    with Ruleset() as rules:
        for path in [*readable(), Path("/proc/self")]:
            with suppress(FileNotFoundError, PermissionError):
                rules.allow_path(path, Access.READ_FILE | (Access.READ_DIR if path.is_dir() else Access.NONE))
        rules.allow_path(os.devnull, write)
        rules.allow_path(scratch, write | manage | Access.READ_DIR)
        rules.restrict()
