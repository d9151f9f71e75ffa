"""Reads the frames of any format that moves."""

import io

import av
import numpy as np
from PIL import Image, ImageSequence
from support import pixels


def read_frames(figure, format, mode="RGB"):
    """Returns the frames as arrays, and the time of each in milliseconds."""
    data = io.BytesIO(figure.to_bytes(format))
    if format in ("mp4", "webm"):
        with av.open(data) as video:
            frames = [frame.to_ndarray(format="rgb24").astype(np.int16) for frame in video.decode()]
        return frames, [1000 / 30] * len(frames)
    each = ImageSequence.Iterator(Image.open(data))
    frames, times = zip(*((pixels(x, mode), x.info["duration"]) for x in each), strict=True)
    return list(frames), list(times)


def measure_changes(frames):
    """Returns how far each frame is from the one before. The first follows the last."""
    return np.array([abs(frame - frames[n - 1]).mean() for n, frame in enumerate(frames)])
