"""MP4 and WebM, through PyAV. Where their loss could break the colour rule, the file is checked."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, NamedTuple

import numpy as np

from ..model.errors import InputError, OutputError
from ..model.tiles import Array
from ..scene.motion import VIDEO_RATE
from ..scene.page import Scene
from .raster.film import Film
from .raster.frames import Frame
from .raster.neighbours import has_close_colours, keep_colours_apart
from .raster.page import add_matte
from .raster.probes import find_probes
from .registry import Traits

try:
    import av
except ImportError as error:
    raise OutputError(
        "MP4 and WebM need the extra 'video': run pip install \"tilerender[video]\", "
        "or write gif, webp or apng"
    ) from error

_SMALLEST_CHECKED = 4  # Pixels to a square, and so 8 to a tile.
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
_H264 = _Codec(
    "mp4",
    {"movflags": "+faststart"},
    "libx264",
    {"preset": "veryfast", "profile": "high", "x264-params": "psy=0:aq-mode=0"},
    17,
    (13, 6, 1),
)
_VP9 = _Codec(
    "webm",
    {"cues_to_front": "1"},
    "libvpx-vp9",
    {"b": "0", "deadline": "realtime", "cpu-used": "6", "row-mt": "1", "lag-in-frames": "0"},
    24,
    (12, 4, 0),
)


def _traits(media_type: str) -> Traits:
    return Traits(
        media_type=media_type,
        steps="frames",
        sizes=True,
        bitmaps=True,
        max_cells=2**27,
        max_pixels=2 * 10**10,
        max_side=4096,  # Phones decode nothing larger.
    )


@_traits("video/mp4")
def write_mp4(scene: Scene, stream: BinaryIO) -> None:
    _write_video(_H264, scene, stream)


@_traits("video/webm")
def write_webm(scene: Scene, stream: BinaryIO) -> None:
    _write_video(_VP9, scene, stream)


def _write_video(codec: _Codec, scene: Scene, stream: BinaryIO) -> None:
    pages = [page if page.background else add_matte(page, scene.matte) for page in scene.pages]
    boards = {board.tile_set: board for page in pages for board in page.boards}.values()
    # The index is moved to the start once all is written, and FFmpeg needs a real file for that.
    with TemporaryDirectory(prefix="tilerender-") as folder:
        path, scene = Path(folder, f"film.{codec.container}"), replace(scene, pages=pages)
        if any(map(has_close_colours, boards)):
            _encode_until_apart(scene, codec, path)
        else:
            _encode(Film(scene, indexed=False), scene, codec, codec.loss, path)
        with path.open("rb") as file:
            shutil.copyfileobj(file, stream)


def _encode_until_apart(scene: Scene, codec: _Codec, path: Path) -> None:
    for loss, gap in zip(codec.lesser_losses, _GAPS, strict=True):
        pages = keep_colours_apart(scene.pages, gap, has_close_colours, _to_signal)
        film = Film(replace(scene, pages=pages), indexed=False)
        _encode(film, scene, codec, loss, path)
        if _keeps_rule(film, path):
            return
    raise InputError(
        "video's loss would give some neighbouring tiles the same colour; "
        "raise --cell, use colours further apart, or write webp"
    )


def _to_signal(rgb: Array) -> Array:
    return np.asarray(rgb @ _SIGNAL.T)


def _encode(film: Film, scene: Scene, codec: _Codec, loss: int, path: Path) -> None:
    flags = codec.flags | {"fflags": "+bitexact"}
    try:
        with av.open(str(path), "w", codec.container, container_options=flags) as container:
            texts = {"title": scene.title, "comment": scene.description}
            container.metadata.update({key: text for key, text in texts.items() if text})
            settings = codec.settings | {"crf": str(loss)}
            video = container.add_stream(codec.encoder, VIDEO_RATE, settings)
            assert isinstance(video, av.VideoStream)
            video.width, video.height = (side + side % 2 for side in scene.pages[0].pixels)
            context = video.codec_context
            context.pix_fmt, context.thread_count, context.thread_type = (
                "yuv420p",
                _THREADS,
                "FRAME",
            )
            context.colorspace = context.color_primaries = _BT709
            context.color_trc, context.color_range = _SRGB, _LIMITED_RANGE
            for frame, ticks in _keep_time(film):
                picture = _convert(frame.whole)
                for picture.pts in ticks:
                    container.mux(video.encode(picture))
            container.mux(video.encode(None))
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


def _keeps_rule(film: Film, path: Path) -> bool:
    with av.open(str(path)) as container:
        decoded = container.decode(video=0)
        for frame, ticks in _keep_time(film):
            height, width = frame.whole.shape
            lossless = frame.whole.reshape(-1, 1).view(np.uint8)
            probes = find_probes(frame.page, lossless, True, _SMALLEST_CHECKED)
            pairs = [] if frame.passing else list(probes)
            for _, picture in zip(ticks, decoded, strict=False):
                if pairs:
                    seen = (
                        picture.to_ndarray(format="rgba").view(np.uint32)[:height, :width].ravel()
                    )
                    if any(np.equal(*seen[each].T).any() for each in pairs):
                        return False
    return True
