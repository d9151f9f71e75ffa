"""Windows and macOS are faked here, as their documentation describes them."""

import errno
import io
import signal
import sys
from pathlib import Path

import pytest
from support import run

from tilerender import OutputError, render
from tilerender.apps.cli.console import show
from tilerender.base.writing import Channel


class WindowsPipe(io.RawIOBase):
    """Its reader has left."""

    encoding = "utf-8"

    def write(self, _):
        raise OSError(errno.EINVAL, "Invalid argument")


def test_ctrl_c_on_windows_is_not_the_status_of_a_search_that_gave_up():
    code = """
import os, signal, sys
from tilerender.apps.cli.launch import end_cleanly_on_signals

send, sys.platform = signal.raise_signal, "win32"
signal.raise_signal = lambda number: os._exit(3)
signal.signal(signal.SIGINT, signal.SIG_DFL)
end_cleanly_on_signals()
send(signal.SIGINT)
"""
    done = run(sys.executable, "-c", code)
    assert (done.returncode, done.stderr) == (128 + signal.SIGINT, "interrupted\n")


def test_einval_on_standard_output_is_a_closed_pipe_only_on_windows(monkeypatch):
    monkeypatch.setattr(sys, "stdout", WindowsPipe())
    monkeypatch.setattr(sys, "platform", "win32")
    show("a board")
    monkeypatch.setattr(sys, "platform", "linux")
    with pytest.raises(OutputError, match="Invalid argument"):
        show("a board")


def test_einval_on_windows_is_a_closed_pipe_only_for_a_stream(monkeypatch):
    figure = render(2)
    Path("pipe.txt").symlink_to("/dev/null")
    figure.save("pipe.txt")
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(Channel, "open", lambda _: WindowsPipe())
    with pytest.raises(BrokenPipeError):
        figure.save("pipe.txt")
    monkeypatch.setattr(Path, "replace", WindowsPipe.write)
    with pytest.raises(OutputError, match=r"cannot write 'what\?.txt'"):
        figure.save("what?.txt")
