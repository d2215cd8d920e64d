"""The command line, in a process of its own."""

import os
import subprocess
import sys


def start(*arguments, **options):
    environment = {name: value for name, value in os.environ.items() if "_API_KEY" not in name}
    command = [sys.executable, "-m", "voirdire", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A shell starts background jobs deaf to Ctrl-C, and their children would inherit that.
    hearing = ["env", "--default-signal=INT"] if sys.platform == "linux" else []
    return subprocess.Popen([*hearing, *command], text=True, env=environment, **pipes, **options)


def run(*arguments, status=0, **options):
    process = start(*arguments, **options)
    stdout, stderr = process.communicate()
    assert process.returncode == status, stderr
    assert "Traceback" not in stderr
    return subprocess.CompletedProcess(arguments, status, stdout, stderr)


def scripted(server):
    return "--model", "openai/scripted", "--base-url", server.url
