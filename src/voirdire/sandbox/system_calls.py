"""What a job may ask of the kernel under Landlock, which guards files and signals and no more.

Anything else seems not to exist: the network, other processes' memory and priority, the owners and
dates of files, and space that the supervisor would not see. A name that this machine lacks is
skipped.
"""

import socket
import termios

from voirdire.sandbox.seccomp import Rule

_FILES = """
    access chdir close close_range copy_file_range creat dup dup2 dup3 faccessat faccessat2
    fadvise64 fchdir fcntl fdatasync flock fstat fstatfs fsync ftruncate getcwd getdents getdents64
    link linkat lseek lstat mkdir mkdirat mknod mknodat newfstatat open openat pread64 preadv
    preadv2 pwrite64 pwritev pwritev2 read readlink readlinkat readv rename renameat renameat2 rmdir
    sendfile stat statfs statx symlink symlinkat truncate umask unlink unlinkat write writev
"""
_MEMORY = "brk madvise membarrier mincore mmap mprotect mremap msync munmap"
_PIPES = """
    epoll_create epoll_create1 epoll_ctl epoll_pwait epoll_pwait2 epoll_wait eventfd eventfd2
    getpeername getsockname getsockopt pipe pipe2 poll ppoll pselect6 recvfrom recvmsg select
    sendmsg sendto shutdown splice tee
"""
_PROCESSES = """
    arch_prctl exit exit_group futex getcpu getegid geteuid getgid getgroups getpgid getpgrp getpid
    getppid getpriority getrandom getresgid getresuid getrlimit getrusage getsid gettid getuid
    landlock_add_rule landlock_create_ruleset landlock_restrict_self rseq
    sched_get_priority_max sched_get_priority_min sched_getaffinity sched_getparam
    sched_getscheduler sched_yield set_robust_list set_tid_address setpgid setresgid setresuid
    setrlimit setsid sysinfo uname wait4 waitid
"""
_SIGNALS = """
    kill pause restart_syscall rt_sigaction rt_sigpending rt_sigprocmask rt_sigqueueinfo
    rt_sigreturn rt_sigsuspend rt_sigtimedwait sigaltstack signalfd4 tgkill tkill
"""
_TIME = """
    alarm clock_getres clock_gettime clock_nanosleep getitimer gettimeofday nanosleep setitimer time
    timer_create timer_delete timer_gettime timer_settime timerfd_create timerfd_settime times
"""
# Nothing that reconfigures a terminal or a file system.
_QUESTIONS_OF_STREAMS = "TCGETS TIOCGWINSZ TIOCGPGRP FIONREAD FIONBIO FIOCLEX FIONCLEX"
_TCGETS2 = 0x802C542A
_SET_NAME, _GET_NAME, _NO_NEW_PRIVILEGES = 15, 16, 38
_NEW_NAMESPACES = 0x7E020000
_THREAD = 0x10000
_INT = 0xFFFFFFFF

ALLOWED = (
    *map(Rule, " ".join((_FILES, _MEMORY, _PIPES, _PROCESSES, _SIGNALS, _TIME)).split()),
    # On itself alone.
    Rule("prlimit64", argument=0, mask=_INT, value=0),
    *(Rule("prctl", 0, _INT, option) for option in (_SET_NAME, _GET_NAME, _NO_NEW_PRIVILEGES)),
    # A pair of datagram sockets could send to any path.
    Rule("socketpair", 1, 0xF, socket.SOCK_STREAM),
    *(Rule("ioctl", 1, _INT, getattr(termios, name)) for name in _QUESTIONS_OF_STREAMS.split()),
    Rule("ioctl", 1, _INT, _TCGETS2),
    # Not clone3, whose flags a filter cannot read. The C library then uses this.
    Rule("clone", 0, _NEW_NAMESPACES | _THREAD, _THREAD),
)
FORKS = (Rule("fork"), Rule("vfork"), Rule("clone", 0, _NEW_NAMESPACES | _THREAD, 0))
REFERRED = tuple(map(Rule, ("execve", "chmod", "fchmod", "fchmodat")))
"""The supervisor decides each of these."""
