"""Runs antlab as the shell would, and measures it."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

# A child's peak memory starts from its parent's size, so a small process stands in between.
_GO_BETWEEN = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Usage(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.megabytes:,.0f} MB"


def run_antlab(folder: Path, *arguments: str, **environment: str) -> Usage:
    return run_python(folder, "-m", "antlab", *arguments, **environment)


def run_python(folder: Path, *arguments: str, **environment: str) -> Usage:
    command = [sys.executable, "-c", _GO_BETWEEN, sys.executable, *arguments]
    output = subprocess.check_output(command, cwd=folder, env=os.environ | environment)
    seconds, peak = map(float, output.split())
    return Usage(seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6)
