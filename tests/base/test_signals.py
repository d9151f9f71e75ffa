"""A plug-in sends each signal from a chosen place, so that no test depends on timing."""

import signal
import sys
from pathlib import Path

import pytest
from support import install_plugin, run

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

PLUGIN = """
import os, signal

def send():
    signal.raise_signal(int(os.environ["SIGNAL"]))

class Awkward:
    __del__ = lambda self: send()

class Named:
    __set_name__ = lambda *_: send()

def write(scene, stream):
    stream.write(b"new")
    {statement}
"""
STOPPED_VIDEO = """
import multiprocessing, os, signal, time
from tilerender.apps.cli.launch import launch
from tilerender.renderers import video

def stop(scene, codec, loss, path, checked):
    path.write_text("half a film")
    os.kill({whom}, signal.SIGTERM)
    time.sleep(600)

video._encode = stop
multiprocessing.set_start_method("fork")
launch()
"""
PLACES = {
    "plain code": "send()",
    "exec, as when a dataclass is made": "exec('send()')",
    "a finaliser": "Awkward()",
    "the making of a class": "type('Owner', (), {'field': Named()})",
}


def signalled(number, statement="send()", inherited=signal.SIG_DFL):
    Path("a.stop").write_text("old")
    env = install_plugin(Path.cwd(), "stop", PLUGIN.format(statement=statement))
    return run(
        *(sys.executable, "-m", "tilerender", "render", 2, "-o", "first.txt", "-o", "a.stop"),
        env=env | {"SIGNAL": str(int(number))},
        preexec_fn=lambda: signal.signal(number, inherited),
    )


@pytest.mark.parametrize(
    ("name", "place"),
    [*(("SIGINT", place) for place in PLACES), ("SIGTERM", "plain code"), ("SIGHUP", "plain code")],
)
def test_a_signal_leaves_the_old_file_and_nothing_else(name, place):
    number = getattr(signal, name)
    done = signalled(number, PLACES[place])
    assert (done.returncode, done.stderr) == (-number, "interrupted\n")
    assert sorted(path.name for path in Path().iterdir()) == ["a.stop", "site"]
    assert Path("a.stop").read_text() == "old"


@pytest.mark.parametrize(
    ("command", "whom"),
    [
        ("render 2 --animate tile -o a.mp4", "os.getpid()"),
        ("gallery g.toml -o out", "os.getppid()"),
        ("gallery g.toml -o out", "0"),  # The command and its workers, as in a terminal.
    ],
)
def test_a_video_that_is_stopped_leaves_no_temporary_file(command, whom):
    Path("g.toml").write_text('[[item]]\nsize = 2\nanimate = "tile"\nformats = ["mp4"]')
    Path("temporary").mkdir()
    done = run(
        *(sys.executable, "-c", STOPPED_VIDEO.format(whom=whom), *command.split()),
        env={"TMPDIR": "temporary"},
        start_new_session=True,
        timeout=120,
    )
    assert (done.returncode, done.stderr) == (-signal.SIGTERM, "interrupted\n")
    assert not list(Path("temporary").iterdir())


@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP"])
def test_a_signal_that_the_caller_ignores_stays_ignored(name):
    assert signalled(getattr(signal, name), inherited=signal.SIG_IGN).returncode == 0
    assert Path("a.stop").read_text() == "new"


def test_ctrl_c_during_start_up_shows_no_traceback():
    Path("click.py").write_text("import signal; signal.raise_signal(signal.SIGINT)")
    done = run(
        *("tilerender", "--help"),
        env={"PYTHONPATH": "."},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert (done.returncode, done.stderr) == (-signal.SIGINT, "interrupted\n")


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_stopped_gallery_ends_quietly_with_its_workers(method):
    source = """
import os, signal, time

def write(scene, stream):
    os.kill(os.getppid(), signal.SIGTERM)
    time.sleep(600)
"""
    env = install_plugin(Path.cwd(), "stop", source)
    Path("g.toml").write_text('[[item]]\nsize = 2\nformats = ["stop"]')
    code = f"import multiprocessing as m; m.set_start_method({method!r}); "
    code += "from tilerender.apps.cli.launch import launch; launch()"
    # The workers share the pipes, so this returns only once they have ended too.
    done = run(sys.executable, "-c", code, "gallery", "g.toml", "-o", "out", env=env, timeout=120)
    assert (done.returncode, done.stderr) == (-signal.SIGTERM, "interrupted\n")
