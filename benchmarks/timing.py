"""Times whole processes, and prints Markdown tables. It needs a POSIX system."""

import compileall
import contextlib
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import tilerender

PYTHON = shlex.quote(sys.executable)
OURS = f"{PYTHON} -m tilerender"


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float

    def __str__(self):
        return f"{self.wall:.2f} s ({self.cpu:.2f}), {self.megabytes:.0f} MB"


@contextlib.contextmanager
def fair_start():
    """Gives every program compiled modules, one BLAS thread and an empty folder."""
    compileall.compile_dir(Path(tilerender.__file__).parent, quiet=1)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        yield


def time_command(command):
    """A child's peak memory counts that of its parent, so the caller must stay small."""
    start = time.perf_counter()
    with subprocess.Popen(
        shlex.split(command), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        messages = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
    if status:
        sys.exit(f"failed: {command}\n{messages}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, peak)


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*cells):
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))
