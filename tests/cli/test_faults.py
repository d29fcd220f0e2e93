"""What goes wrong around antlab: signals, pipes, disks and its compile cache."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

import antlab
from tests.conftest import COMMAND, KOZA, json_lines, refusal

PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


def test_ctrl_c_keeps_the_finished_runs(tmp_path):
    command = [*COMMAND, "run", "--runs=1000000", "--seed=0", "--json", "--save=best.json"]
    with subprocess.Popen(command, cwd=tmp_path, **PIPES) as process:
        first = process.stdout.readline()
        process.send_signal(signal.SIGINT)
        output, notes = first + process.stdout.read(), process.stderr.read()
    runs = [json.loads(line) for line in output.splitlines()]
    assert process.returncode == 130
    assert [run["seed"] for run in runs] == list(range(len(runs)))
    assert "Solved" in notes
    assert "Traceback" not in notes
    assert antlab.load(tmp_path / "best.json").remaining == min(run["remaining"] for run in runs)


def test_a_closed_pipe_ends_the_command_quietly():
    with subprocess.Popen([*COMMAND, "run", "--runs=1000000", "--seed=0"], **PIPES) as process:
        process.stdout.readline()
        process.stdout.close()
        notes = process.stderr.read()
    assert process.returncode == 141
    assert "Error" not in notes


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_gives_one_line(cli):
    with Path("/dev/full").open("w") as full:
        process = cli("list", capture_output=False, stdout=full, stderr=subprocess.PIPE)
    assert refusal(process) == "antlab: output: No space left on device."


def test_a_terminal_without_unicode_gets_escapes_not_a_crash(cli):
    process = cli("list", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (process.returncode, "santa-fe" in process.stdout) == (0, True)


def test_with_no_home_and_nowhere_to_cache_it_still_works(cli):
    nowhere = {"HOME": "/dev/null/home", "XDG_CACHE_HOME": "", "ANTLAB_CACHE": ""}
    assert json_lines(cli("eval", KOZA, "--json", env=os.environ | nowhere))[0]["steps"] == 545
