import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import voirdire
from tests.support import command
from tests.support.marking import obedient
from tests.support.server import ScriptedServer
from voirdire.core.assignment import Assignment, IoTest
from voirdire.core.errors import InputError, RunStopped, ToolMissing
from voirdire.core.program import File, Program
from voirdire.models.registry import Connection
from voirdire.testing import Runner, cluster
from voirdire.testing.cluster import ClusterRunner

EXAMPLE = Path(__file__).parents[2] / "examples" / "leap-years"
LOOPBACK = "127.0.0.1"
EMPTY = Program("c", (File("main.c", "int main(void) { return 0; }"),))
SILENCE = Assignment("silence", "", (IoTest("one", "", ""),))


@pytest.fixture
def scheduler():
    quiet = {"dashboard": False, "dashboard_address": f"{LOOPBACK}:0"}
    with (
        LocalCluster(
            n_workers=0, host=LOOPBACK, dashboard_address=None, scheduler_kwargs=quiet
        ) as local,
        Client(local, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def start_workers(scheduler):
    processes = []

    def start(count):
        address = scheduler.scheduler.address
        argv = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--host", LOOPBACK]
        argv += [
            "--nthreads=1",
            "--no-nanny",
            "--no-dashboard",
            f"--dashboard-address={LOOPBACK}:0",
        ]
        processes.extend(subprocess.Popen(argv, stderr=subprocess.DEVNULL) for _ in range(count))
        scheduler.wait_for_workers(count, timeout=120)
        return processes

    yield start
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture
def c_class(tmp_path):
    folder = shutil.copytree(
        EXAMPLE,
        tmp_path / "class",
        ignore=shutil.ignore_patterns("reference", "*.py", "java-*", "*.cpp"),
    )
    right = (folder / "submissions" / "c-right.c").read_text()
    for number in range(3):
        (folder / "submissions" / f"c-{number}.c").write_text(f"{right}\nint own_{number};\n")
    return folder


def test_a_cluster_gives_the_same_results_and_its_faults_are_nobodys_zero(
    scheduler, start_workers, c_class, tmp_path, monkeypatch
):
    def die_with_the_second_program():
        check, finished = Runner.check, []

        def dying(*arguments, **options):
            if finished:
                os.kill(os.getpid(), signal.SIGKILL)
            finished.append(check(*arguments, **options))
            return finished[0]

        Runner.check = dying

    def lose_the_compiler():
        os.environ["PATH"] = ""

    processes, address = start_workers(2), scheduler.scheduler.address
    scheduler.run(die_with_the_second_program, workers=[min(scheduler.nthreads())])
    ran = command.run("grade", c_class, "--json", "--scheduler", address, "--out", tmp_path / "far")
    remote = json.loads(ran.stdout)
    assert {process.poll() for process in processes} == {None, -signal.SIGKILL}
    local = voirdire.grade(c_class, out=tmp_path / "near").to_list()
    assert remote == json.loads(json.dumps(local))
    assert {0, 100} < {row["score"] for row in remote}

    with Runner() as near, ClusterRunner(address) as far:
        assert far.fingerprint(EMPTY, SILENCE) == near.fingerprint(EMPTY, SILENCE) is not None

    with ScriptedServer(obedient) as server:
        options = {"model": "openai/scripted", "connection": Connection(server.url), "sample": 1}
        here, there = (
            voirdire.audit(c_class, scheduler=at, out=tmp_path / name, **options)
            for name, at in (("here", None), ("there", address))
        )
    assert here.finished
    assert here.to_dict()["graders"] == there.to_dict()["graders"]

    scheduler.run(lose_the_compiler)
    rows = voirdire.grade(c_class, scheduler=address, out=tmp_path / "lacking").to_list()
    assert {(row["status"], row["score"]) for row in rows} == {("ungraded", None)}
    assert "gcc is not installed" in rows[0]["reason"]

    with ClusterRunner(address) as runner:
        assert runner.slots == 1
        for process in processes:
            process.kill()
        monkeypatch.setattr(cluster, "_PATIENCE_SECONDS", 0.1)
        with pytest.raises(RunStopped, match="no workers"):
            runner.check(EMPTY, SILENCE)


def test_a_wrong_address_is_named(c_class, tmp_path):
    with pytest.raises(InputError, match="No Dask scheduler answers at nonsense://"):
        voirdire.grade(c_class, scheduler=f"nonsense://{LOOPBACK}", out=tmp_path / "run")


def test_a_missing_extra_names_its_command(c_class, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, cluster.__name__, None)
    with pytest.raises(ToolMissing, match=r"voirdire\[cluster\]"):
        voirdire.grade(c_class, scheduler=f"nonsense://{LOOPBACK}", out=tmp_path / "run")
