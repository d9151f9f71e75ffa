"""Galleries on processes and clusters that do not behave."""

import multiprocessing
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import Mock

import pytest
from support import run

from tilerender import build_gallery
from tilerender.apps.gallery import workers
from tilerender.apps.gallery.workers import Cluster

ITEMS = 256  # More than are ever in flight.
IMPATIENT = """
import sys
from tilerender.apps.gallery import workers
workers._PATIENCE_SECONDS = float(sys.argv.pop())
from tilerender.apps.cli.launch import launch
launch()
"""
# A scheduler on loopback, and a worker that finishes three jobs before the mishap.
CLUSTER = """
import asyncio, itertools, os, sys, threading
from distributed import Scheduler, Worker
from tilerender.apps.recipes import Recipe

async def main(mishap):
    loop, third = asyncio.get_running_loop(), asyncio.Event()
    jobs, figure = itertools.count(), Recipe.document

    def first_three(recipe, formats):
        if next(jobs) == 3:
            loop.call_soon_threadsafe(third.set)
            threading.Event().wait()
        return figure(recipe, formats)

    Recipe.document = first_three
    local = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    scheduler = await Scheduler(**local)
    if mishap != "no workers":
        await Worker(scheduler.address, nthreads=1, **local)
    print(scheduler.address, flush=True)
    await third.wait()
    while len([name for name in os.listdir("out") if name.endswith(".txt")]) < 3:
        await asyncio.sleep(0.01)
    await scheduler.close()
    await asyncio.Event().wait()

asyncio.run(main(sys.argv[1]))
"""


@pytest.fixture(autouse=True)
def manifest(scratch_folder):
    Path("m.toml").write_text('[[item]]\nsize = 16\nhole = "all"\nformats = ["txt"]')


@contextmanager
def cluster(mishap):
    command = [sys.executable, "-c", CLUSTER, mishap]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


def assert_kept_and_shown(count):
    made = [path.stem for path in Path("out").glob("*.txt")]
    page = Path("out/index.html").read_text()
    assert len(made) == count and all(f"thumbs/{name}.png" in page for name in made)
    assert len(build_gallery("m.toml", "out", dry_run=True).kept) == 2 * count


@pytest.mark.parametrize("mishap", ["closed", "no workers"])
def test_a_cluster_that_fails_costs_only_what_was_not_finished(mishap):
    patience, finished, said = {
        "closed": (30, 3, ["the cluster closed"]),
        "no workers": (0, 0, ["no workers; waiting", "had no workers"]),
    }[mishap]
    with cluster(mishap) as address:
        arguments = "gallery", "m.toml", "-o", "out", "--scheduler", address
        done = run(sys.executable, "-c", IMPATIENT, *arguments, patience, timeout=120)
    lines = done.stderr.splitlines()
    assert done.returncode == 1 and len(lines) <= 2, done.stderr
    assert all(words in done.stderr for words in said)
    assert f"{ITEMS - finished} failed" in done.stdout
    assert_kept_and_shown(finished)


def test_a_scheduler_that_hangs_is_given_up(monkeypatch):
    client = Mock(**{"nthreads.side_effect": TimeoutError})
    client.get_executor().submit = lambda *_: Future()
    monkeypatch.setattr(workers, "_QUIET_SECONDS", 0.01)
    failed = build_gallery("m.toml", "out", executor=Cluster(client)).failed
    assert len(failed) == ITEMS and all("stopped answering" in why for why in failed.values())
    assert_kept_and_shown(0)


@pytest.mark.parametrize("submitted", [10, workers._IN_FLIGHT_ELSEWHERE])
def test_an_executor_that_is_shut_down_costs_only_what_was_not_finished(submitted, monkeypatch):
    class Closing(ThreadPoolExecutor):
        futures = ()

        def submit(self, *arguments):
            self.futures += (super().submit(*arguments),)
            if len(self.futures) == 2:
                self.futures[-1].result()
            if len(self.futures) == submitted:
                self.shutdown(cancel_futures=True)
            return self.futures[-1]

    monkeypatch.setattr(workers, "_QUIET_SECONDS", 0.01)
    result = build_gallery("m.toml", "out", executor=(executor := Closing(1)))
    finished = sum(not future.cancelled() for future in executor.futures)
    assert finished >= 2 and len(result.failed) == ITEMS - finished
    assert all("the executor closed" in reason for reason in result.failed.values())
    assert_kept_and_shown(finished)


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_script_needs_no_main_guard(method):
    Path("m.toml").write_text("[[item]]\nsize = 2")
    Path("script.py").write_text(
        f"""import multiprocessing, sys, tilerender
multiprocessing.set_start_method({method!r}, force=True)
print("once")
print(tilerender.build_gallery("m.toml", "out", jobs=1))
assert vars(sys.modules["__main__"]) is globals()
"""
    )
    done = run(sys.executable, "script.py")
    assert (done.stdout, done.stderr) == ("once\n3 files made, 0 up to date\n", "")
