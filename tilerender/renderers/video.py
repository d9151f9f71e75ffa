"""MP4 and WebM, through PyAV. Where their loss could break the colour rule, they are checked."""

import shutil
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from ..base.errors import InputError, OutputError
from ..base.running import scratch_folder
from ..draw.scene import LEAST_VIDEO_CELL, VIDEO_RATE, Scene
from ..tiling.tiles import Array
from .raster.film import Film, Frame, film_traits
from .raster.neighbours import find_probes, has_close_colours, keep_colours_apart
from .raster.page import add_matte

try:
    import av
except ImportError as error:
    raise OutputError(
        "MP4 and WebM need the extra 'video': run pip install \"tilerender[video]\", "
        "or write gif, webp or apng"
    ) from error

_BT709, _SRGB, _LIMITED_RANGE = 1, 13, 1  # FFmpeg's numbers for the colour tags.
_THREADS = 2  # The bytes depend on it, so it is the same on every machine.
_GAPS = 6, 8, 11  # In levels of the signal: how far apart close neighbours move for each attempt.
# From RGB to BT.709's brightness and two colour differences. Those count for less, as they blur.
_SIGNAL = np.array([[0.183, 0.614, 0.062], [-0.101, -0.339, 0.439], [0.439, -0.399, -0.040]])
_SIGNAL[1:] *= 0.8


class _Codec(NamedTuple):
    container: str
    flags: dict[str, str]
    encoder: str
    settings: dict[str, str]
    loss: int  # The constant rate factor.
    lesser_losses: tuple[int, ...]  # The same for each attempt, where colours are close.


# Tiles are flat and sharp, so the tuning for grain would only blur the smallest of them.
# Its code for some processors gives other bytes from run to run.
_X264 = "psy=0:aq-mode=0:cpu-independent=1"
_FLAT = {"preset": "veryfast", "profile": "high", "x264-params": _X264}
_LIVE = {"b": "0", "deadline": "realtime", "cpu-used": "6", "row-mt": "1", "lag-in-frames": "0"}
_H264 = _Codec("mp4", {"movflags": "+faststart"}, "libx264", _FLAT, 17, (13, 6, 1))
_VP9 = _Codec("webm", {"cues_to_front": "1"}, "libvpx-vp9", _LIVE, 24, (12, 4, 0))

_traits = partial(film_traits, max_pixels=2 * 10**10, max_side=4096)  # Phones decode no larger.


@_traits(media_type="video/mp4")
def write_mp4(scene: Scene, stream: BinaryIO) -> None:
    _write_video(_H264, scene, stream)


@_traits(media_type="video/webm")
def write_webm(scene: Scene, stream: BinaryIO) -> None:
    _write_video(_VP9, scene, stream)


def _write_video(codec: _Codec, scene: Scene, stream: BinaryIO) -> None:
    pages = [add_matte(page, scene.matte) for page in scene.pages]
    boards = {board.tile_set: board for page in pages for board in page.boards}.values()
    # The index is moved to the start once all is written, and FFmpeg needs a real file for that.
    with scratch_folder() as folder:
        path, scene = folder / f"film.{codec.container}", replace(scene, pages=pages)
        if any(map(has_close_colours, boards)):
            _encode_until_apart(scene, codec, path)
        else:
            _encode(scene, codec, codec.loss, path, checked=False)
        with path.open("rb") as file:
            shutil.copyfileobj(file, stream)


def _encode_until_apart(scene: Scene, codec: _Codec, path: Path) -> None:
    for loss, gap in zip(codec.lesser_losses, _GAPS, strict=True):
        pages = keep_colours_apart(scene.pages, gap, seen=lambda rgb: rgb @ _SIGNAL.T)
        if _encode(replace(scene, pages=pages), codec, loss, path, checked=True):
            return
    raise InputError(
        "video's loss would give some neighbouring tiles the same colour; "
        "raise --cell, use colours further apart, or write webp"
    )


def _encode(scene: Scene, codec: _Codec, loss: int, path: Path, checked: bool) -> bool:
    """Returns False as soon as a frame that is `checked` breaks the colour rule."""
    flags = codec.flags | {"fflags": "+bitexact"}
    try:
        with av.open(str(path), "w", codec.container, container_options=flags) as container:
            texts = {"title": scene.title, "comment": scene.description}
            container.metadata.update({key: text for key, text in texts.items() if text})
            settings = codec.settings | {"crf": str(loss)}
            video = container.add_stream(codec.encoder, VIDEO_RATE, settings)
            assert isinstance(video, av.VideoStream)
            context = video.codec_context
            context.width, context.height = (side + side % 2 for side in scene.pages[0].pixels)
            context.pix_fmt = "yuv420p"
            context.thread_count, context.thread_type = _THREADS, "FRAME"
            context.colorspace = context.color_primaries = _BT709
            context.color_trc, context.color_range = _SRGB, _LIMITED_RANGE
            container.start_encoding()
            check = _Check(context, *scene.pages[0].pixels) if checked else None
            for frame, ticks in _keep_time(Film(scene, indexed=False)):
                picture = _convert(frame.whole)
                if check:
                    check.expect(frame, len(ticks))
                for picture.pts in ticks:
                    container.mux(packets := video.encode(picture))
                    if check and not check.keeps_rule(packets):
                        return False
            container.mux(packets := video.encode(None))
            return not check or check.keeps_rule([*packets, None])
    except (av.FFmpegError, av.codec.codec.UnknownCodecError) as error:
        raise OutputError(f"{codec.encoder} could not write the video: {error}") from error


def _keep_time(film: Film) -> Iterator[tuple[Frame, range]]:
    """Yields the frames that show at a constant rate, each with the ticks for which it does."""
    clock, start = 0.0, 0
    for frame, duration in film:
        clock += duration
        if (end := round(clock * VIDEO_RATE / 1000)) > start:
            yield frame, range(start, end)
            start = end


def _convert(pixels: Array) -> av.VideoFrame:
    """Colour is stored for 2 x 2 pixels, so an odd side gets its last row or column again."""
    even = np.pad(pixels, [(0, side % 2) for side in pixels.shape], "edge")
    picture = av.VideoFrame.from_ndarray(even[..., None].view(np.uint8), "rgba").reformat(
        format="yuv420p", dst_colorspace="itu709", dst_color_range="MPEG", interpolation="AREA"
    )
    picture.time_base = Fraction(1, VIDEO_RATE)
    return picture


class _Check:
    """Decodes the video while it is written, so that no frame is drawn twice."""

    def __init__(self, encoder: av.VideoCodecContext, width: int, height: int) -> None:
        self._decoder: Any = av.CodecContext.create(encoder.codec.canonical_name, "r")
        self._decoder.extradata, self._shown = encoder.extradata, np.s_[:height, :width]
        self._probes: deque[list[Array]] = deque()  # For the few ticks that are on their way.

    def expect(self, frame: Frame, ticks: int) -> None:
        lossless = frame.whole.reshape(-1, 1).view(np.uint8)
        probes = find_probes(frame.page, lossless, True, LEAST_VIDEO_CELL)
        self._probes += [[] if frame.passing else list(probes)] * ticks

    def keeps_rule(self, packets: Sequence["av.Packet[Any] | None"]) -> bool:
        """None marks the end."""
        for picture in chain.from_iterable(map(self._decoder.decode, packets)):
            if pairs := self._probes.popleft():
                seen = picture.to_ndarray(format="rgba").view(np.uint32)[self._shown].ravel()
                if any(np.equal(*seen[each].T).any() for each in pairs):
                    return False
        return True
