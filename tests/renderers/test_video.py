"""MP4 and WebM."""

import io
import os
import sys
from pathlib import Path

import av
import numpy as np
import pytest
from films import read_frames
from PIL import Image
from support import install_plugin, mismatch, pixels, run

from tilerender import InputError, LimitError, render
from tilerender.base import running
from tilerender.renderers import video

FORMATS = pytest.mark.parametrize("format", ["mp4", "webm"])
GREY = Image.new("RGB", (8, 8), "#808080")


@FORMATS
def test_it_is_what_phones_and_browsers_play(format):
    figure = render(4, steps=True, frame_ms=200, paper="101x133px", alt="Fünf Ls")
    data = figure.to_bytes(format)
    with av.open(io.BytesIO(data)) as file:
        codec, tags = file.streams.video[0].codec_context, file.metadata
        assert (codec.name, codec.pix_fmt) == ({"mp4": "h264", "webm": "vp9"}[format], "yuv420p")
        assert (codec.width, codec.height) == (102, 134) and "Fünf Ls" in tags.values()
        assert (codec.colorspace, codec.color_primaries, codec.color_trc) == (1, 1, 13)
        assert file.duration / 1e6 == pytest.approx(0.4 + 0.1 + 2.5, abs=0.05)
    assert format == "webm" or 0 < data.index(b"moov") < data.index(b"mdat")
    assert data == figure.to_bytes(format)


@FORMATS
def test_a_still_keeps_its_colours_and_loses_only_its_transparency(format):
    figure = render(4, cell=32, margin=16, palette="red lime blue")
    frames, _ = read_frames(figure.replace(transparent=True), format)
    assert abs(frames[-1] - pixels(figure.image()))[::32, ::32].max() <= 4
    assert len(frames) == 75 and mismatch(frames[0], frames[-1]) < 8


@FORMATS
@pytest.mark.filterwarnings("ignore:the colours")
@pytest.mark.parametrize(
    "options",
    [
        {"image": GREY, "sizes": "one", "contrast": 0},
        {"palette": "#000001 #000002 #000003", "animate": "level", "frame_ms": 100},
        {"theme": "lagoon", "colouring": "supertile"},
    ],
    ids=["grey", "black", "shades"],
)
def test_neighbours_differ_when_decoded(options, format):
    figure = render(32, cell=4, margin=0, step_captions="none", **options)
    elbows = tuple(np.transpose([tile.elbow for tile in figure.tiling]) * 4 + 2)
    for frame in read_frames(figure, format)[0][-70:]:
        colours = frame[elbows][figure.tiling.adjacency()]
        assert (colours[:, 0] != colours[:, 1]).any(axis=1).all()


def test_a_video_that_cannot_keep_the_rule_is_refused(monkeypatch):
    monkeypatch.setattr(video, "_H264", video._H264._replace(lesser_losses=(51, 51, 51)))
    with pytest.raises(InputError, match="neighbouring tiles the same colour"):
        render(16, image=GREY, sizes="one", cell=4).to_bytes("mp4")


def test_progress_is_reported_frame_by_frame():
    reports = []
    token = running.listener.set(lambda *report: reports.append(report))
    render(animate="zoom", paper="64x64px", frame_ms=100).to_bytes("mp4")
    running.listener.reset(token)
    assert reports == [(done, 6) for done in range(1, 7)]


def test_a_video_too_long_is_refused():
    with pytest.raises(LimitError, match="23 minutes is past the limit of 20; use --frame-ms 49"):
        render(8, animate="tile", frame_ms=60_000, cell=4).to_bytes("mp4")


def test_without_the_extra_it_is_named_and_a_plugin_still_wins(tmp_path):
    source = "def write(scene, stream): stream.write(b'mine')"
    environment = install_plugin(tmp_path, "webm", source)
    code = "import sys; sys.modules['av'] = None; from tilerender.apps.cli.main import main; main()"
    environment["PYTHONPATH"] += f"{os.pathsep}{Path(video.__file__).parents[2]}"
    mp4, webm = (
        run(sys.executable, "-c", code, "render", 4, "-o", name, env=environment)
        for name in ("a.mp4", "a.webm")
    )
    assert mp4.returncode == 2 and 'pip install "tilerender[video]"' in mp4.stderr
    assert (webm.stderr, Path("a.webm").read_bytes()) == ("", b"mine")
