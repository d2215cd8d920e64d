"""One suite for both backends. Every target is a file, listener or process made here."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from pathlib import Path

import pytest

from voirdire.sandbox import BACKENDS, Job, Limits, SandboxError, hand_over, scratch_directory

PROBE = Path(__file__).with_name("probe.c")


@pytest.fixture(params=BACKENDS)
def sandbox(request):
    return BACKENDS[request.param]


@pytest.fixture
def directory():
    with scratch_directory() as path:
        yield path


@pytest.fixture
def outside():
    """Owned by the job's own user, so that only the sandbox protects it."""
    with scratch_directory() as path:
        (path / "secret.h").write_text("int secret;\n")
        hand_over(path)
        yield path


@pytest.fixture(scope="module")
def probe():
    with scratch_directory() as path:
        subprocess.run(["gcc", "-pthread", PROBE, "-o", path / "probe"], check=True)
        hand_over(path)
        yield path / "probe"


@pytest.fixture
def run(sandbox, directory, probe):
    def run(script, stdin=b"", **limits):
        argv = ("/bin/sh", "-c", script)
        job = Job(argv, directory, (probe.parent,), {"PROBE": str(probe)}, Limits(**limits))
        return sandbox.run(job, stdin)

    return run


def running(marker):
    for command in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if command.read_bytes().endswith(f"linger\0{marker}\0".encode()):
                return True
    return False


def soon(condition):
    deadline = time.monotonic() + 10
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_streams_and_status(run):
    ran = run("cat /dev/stdin; echo b >&2; exit 3", b"a")
    assert (ran.stdout, ran.stderr, ran.returncode, ran.exceeded) == (b"a", b"b\n", 3, None)
    assert run("kill -SEGV $$").returncode == -signal.SIGSEGV


def test_a_missing_program_is_our_fault(sandbox, directory):
    with pytest.raises(SandboxError):
        sandbox.run(Job((str(directory / "absent"),), directory))


def test_a_service_answers_until_it_is_closed(sandbox, directory):
    with sandbox.start(Job(("/bin/cat",), directory)) as service:
        for line in (b"one\n", b"two\n"):
            service.stdin.write(line)
            service.stdin.flush()
            assert service.stdout.readline() == line


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
@pytest.mark.parametrize("family", ["inet", "unix", "abstract"])
def test_no_network(run, probe, outside, family, kind):
    with socket.socket(socket.AF_INET if family == "inet" else socket.AF_UNIX, kind) as listener:
        address = str(outside / "socket")
        listener.bind({"inet": ("127.0.0.1", 0), "unix": address}.get(family, f"\0{address}"))
        hand_over(outside)
        listener.setblocking(False)
        if kind == socket.SOCK_STREAM:
            listener.listen()
        receive = listener.accept if kind == socket.SOCK_STREAM else lambda: listener.recvfrom(9)
        target = listener.getsockname()[1] if family == "inet" else address
        command = f"{probe} send {family} {kind.value} {target}"

        run(command)
        with pytest.raises(BlockingIOError):
            receive()

        subprocess.run(command.split(), check=True)  # The same command gets through outside.
        assert receive()


def test_no_files_outside(run, outside):
    secret = outside / "secret.h"
    before = secret.stat()
    ran = run(
        f"cat {secret}; ls {outside}; echo x > {secret}; echo x > {outside}/new; chmod 0 {secret};"
        f"touch -c {secret}; ln {secret} link; cat link; rm -f {secret}; echo x > $PROBE"
    )
    assert ran.stdout == b""
    assert ran.returncode != 0
    assert list(outside.iterdir()) == [secret]
    assert secret.stat().st_ctime_ns == before.st_ctime_ns


def test_a_link_does_not_carry_chmod_outside(run, outside):
    secret = outside / "secret.h"
    before = secret.stat().st_mode
    ran = run(f"ln -s {secret} a; ln -s {outside} b; chmod 0 a || chmod 0 b/secret.h || chmod 0 b")
    assert not ran.succeeded
    assert secret.stat().st_mode == before


def test_a_job_can_run_what_it_has_linked(run):
    ran = run("gcc -xc - && ./a.out", b"int main(void) { return 7; }")
    assert ran.returncode == 7


def test_pipelines_fork_while_their_children_end(run):
    assert run("for i in $(seq 100); do true | true | true | true; done").succeeded


def test_no_new_namespaces(run):
    assert not run("unshare --user true").succeeded


def test_the_compiler_sees_no_files_outside(run, outside):
    compile_it = "gcc -fsyntax-only -xc -"
    assert run(compile_it, b"#include <stdio.h>\n").succeeded
    assert not run(compile_it, f'#include "{outside}/secret.h"\n'.encode()).succeeded


def test_the_environment_is_clean(sandbox, directory, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "made-up-key")
    fresh = type(sandbox)(sandbox.name, sandbox.backend)
    with subprocess.Popen(["sleep", "9"], env={"SOME_API_KEY": "made-up-key"}) as holder:
        script = f"env; cat /proc/{holder.pid}/environ /proc/$PPID/environ /proc/self/environ"
        ran = fresh.run(Job(("/bin/sh", "-c", script), directory))
        holder.kill()
    assert b"PATH=" in ran.stdout
    assert b"made-up-key" not in ran.stdout


def test_no_signals_to_processes_outside(run, directory):
    user = directory.stat().st_uid
    with subprocess.Popen(["sleep", "9"], user=user) as bystander:
        assert not run(f"kill -9 {bystander.pid}").succeeded
        assert bystander.poll() is None
        bystander.kill()


def test_no_signals_to_the_supervisor_or_its_threads(run):
    for _ in range(20):
        ran = run("for id in $PPID $(($$ - 2)) $(($$ - 1)); do kill -0 $id && echo $id; done")
        # Under bubblewrap, process 1 is the job's own.
        assert set(ran.stdout.split()) <= {b"0", b"1"}


def test_no_limiting_of_processes_outside(run, directory):
    with subprocess.Popen(["sleep", "9"], user=directory.stat().st_uid) as bystander:
        limits = Path(f"/proc/{bystander.pid}/limits")
        before = limits.read_text()
        assert not run(f"prlimit --pid {bystander.pid} --nofile=9").succeeded
        assert limits.read_text() == before
        bystander.kill()
    assert run("ulimit -n 20; ulimit -n").stdout == b"20\n"


@pytest.mark.parametrize(
    ("script", "limits", "exceeded"),
    [
        ("while :; do :; done", {"cpu_seconds": 0.1}, "cpu"),
        ("sleep 60", {"wall_seconds": 0.1}, "wall"),
        ("$PROBE hold 100", {"memory_mb": 50}, "memory"),
        ("$PROBE hold 30 & $PROBE hold 30 & wait", {"memory_mb": 50}, "memory"),
        ("cat /dev/zero > big", {"disk_mb": 1, "output_mb": 1}, "disk"),
        ("for f in a b c; do head -c 500000 /dev/zero > $f; done", {"disk_mb": 1}, "disk"),
        ("for f in $(seq 99); do : > $f; done; sleep 60", {"files": 50}, "disk"),
        ("yes", {"output_mb": 1}, "output"),
        ("yes >&2", {"output_mb": 1, "cpu_seconds": 0.1}, "cpu"),
    ],
)
def test_limits(run, script, limits, exceeded):
    ran = run(script, **limits)
    assert ran.exceeded == exceeded
    assert max(len(ran.stdout), len(ran.stderr)) <= 1 << 20


def test_a_long_standard_error_keeps_its_start_and_its_end(run):
    ran = run("{ echo first; head -c 30000000 /dev/zero; echo last; } >&2; echo out", output_mb=1)
    assert (ran.succeeded, ran.stdout, len(ran.stderr)) == (True, b"out\n", 1 << 20)
    assert ran.stderr.startswith(b"first") and ran.stderr.endswith(b"last\n")


def test_work_does_not_count_against_the_time_asleep(run):
    """So a job that gets a small share of a busy core is not taken for one that hangs."""
    assert run("while :; do :; done", cpu_seconds=0.5, wall_seconds=0.2).exceeded == "cpu"


def test_a_keyboard_gives_a_line_at_a_time_and_never_ends(sandbox, directory):
    # Each `head` would swallow all of a file.
    argv = ("/bin/sh", "-c", "head -n1; head -n1; head -n1; echo never")
    ran = sandbox.run(Job(argv, directory, at_keyboard=True), b"one\ntwo\n")
    assert (ran.stdout, ran.exceeded) == (b"one\ntwo\n", "wall")


@pytest.mark.parametrize("kind", ["forks", "threads"])
def test_processes_are_limited(run, kind):
    ran = run(f"$PROBE {kind} 30", processes=10)
    assert ran.exceeded == "processes" or int(ran.stdout) < 10


def test_nothing_survives_the_run(run):
    marker = uuid.uuid4().hex
    assert run(f"$PROBE linger {marker} & sleep 0.1").succeeded
    assert not running(marker)


def test_nothing_survives_its_owner(sandbox, directory, probe):
    marker = uuid.uuid4().hex
    shutil.copy(probe, directory)
    hand_over(directory)
    script = (
        "from pathlib import Path; from voirdire.sandbox import BACKENDS, Job;"
        f"argv = '/bin/sh', '-c', './probe linger {marker} & sleep 60';"
        f"BACKENDS['{sandbox.name}'].run(Job(argv, Path('{directory}')))"
    )
    with subprocess.Popen([sys.executable, "-c", script]) as owner:
        soon(lambda: running(marker))
        os.kill(owner.pid, signal.SIGKILL)
    soon(lambda: not running(marker))
