"""The system calls that sandboxed code may make. They cover what Landlock does not, on any kernel."""

import errno
import fcntl
import os
import socket
import termios

import pyseccomp as seccomp
from pyseccomp import ALLOW, EQ, ERRNO, LT, MASKED_EQ, Arg

# Each acts on the process itself, on a file that it has open, or on a path that Landlock checks.
_ALLOWED = """
    read readv pread64 preadv write writev pwrite64 pwritev lseek close dup dup2 dup3
    ftruncate fsync fdatasync stat lstat fstat newfstatat statx access faccessat faccessat2 readlink
    readlinkat getdents64 getcwd chdir fchdir umask
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk mmap mremap munmap mprotect msync membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer getitimer pause
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage getrlimit
    getpid getppid gettid getuid geteuid getgid getegid uname sysinfo getrandom
    pipe pipe2 eventfd2 poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    getsockname getsockopt sendto recvfrom
"""
# Landlock would let these change any file of the user's. Copying a file calls them, so they seem to work.
_IGNORED = "chmod fchmod fchmodat utimensat listxattr llistxattr flistxattr"
# The rest are "not implemented", at which a library tries an older call. These deserve a truer message.
_REFUSED = "socket fork vfork execve execveat"
_FILE_CONTROLS = (
    fcntl.F_DUPFD,
    fcntl.F_DUPFD_CLOEXEC,
    fcntl.F_GETFD,
    fcntl.F_SETFD,
    fcntl.F_GETFL,
    fcntl.F_SETFL,
)
_DEVICE_CONTROLS = (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO)
_CLONE_THREAD, _SOCKET_TYPE, _POISON_PAGES = 0x10000, 0xF, 100


def allow_only_harmless_calls() -> None:
    rules = seccomp.SyscallFilter(ERRNO(errno.ENOSYS))
    for action, calls in [(ALLOW, _ALLOWED), (ERRNO(0), _IGNORED), (ERRNO(errno.EPERM), _REFUSED)]:
        for call in calls.split():
            rules.add_rule(action, call)
    # Before Linux 6.2, Landlock lets a file that is opened for reading be emptied.
    for call, flags in [("open", 1), ("openat", 2)]:
        rules.add_rule(ALLOW, call, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            rules.add_rule(ALLOW, call, Arg(flags, MASKED_EQ, os.O_TRUNC | os.O_ACCMODE, os.O_TRUNC | mode))
    # Threads, but no processes.
    rules.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    rules.add_rule(ERRNO(errno.EPERM), "clone", Arg(0, MASKED_EQ, _CLONE_THREAD, 0))
    # Signals to itself only. Other controls could have a file signal any process.
    for call in ("kill", "tgkill"):
        rules.add_rule(ALLOW, call, Arg(0, EQ, os.getpid()))
    for call, commands in [("fcntl", _FILE_CONTROLS), ("ioctl", _DEVICE_CONTROLS)]:
        for command in commands:
            rules.add_rule(ALLOW, call, Arg(1, EQ, command))
    rules.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))  # to read its own limits
    rules.add_rule(ALLOW, "madvise", Arg(2, LT, _POISON_PAGES))  # which root could do
    # asyncio needs a pair of sockets. Those of another type could send to any address.
    rules.add_rule(ALLOW, "socketpair", Arg(1, MASKED_EQ, _SOCKET_TYPE, socket.SOCK_STREAM))
    rules.load()
