"""A picture as the cells that are inside a region."""

import numpy as np

from ..model.tiles import Array
from .picture import Picture

_DEFAULT_SIDE = 128  # A picture no larger is a mask already, with a pixel for each cell.


def silhouette(picture: Picture, size: tuple[int, int] | None) -> Array:
    """What is opaque; or if all is, what is dark. A square `size` is that of the longer side."""
    rows, cols = size or (min(max(picture.image.size), _DEFAULT_SIDE),) * 2
    tall, wide = fitted(picture.aspect, rows, cols)
    rgba = picture.covering(tall, wide, picture.aspect, (0.5, 0.5))
    if rgba[..., 3].min() < 128:
        mask = rgba[..., 3] >= 128
    else:
        grey = rgba[..., :3] @ (0.3, 0.59, 0.11)
        mask = grey < ((grey.min() + grey.max()) / 2 if np.ptp(grey) > 24 else 128)
    return mask if rows == cols else centred(mask, rows, cols)


def fitted(aspect: float, rows: int, cols: int) -> tuple[int, int]:
    return max(1, min(rows, round(cols / aspect))), max(1, min(cols, round(rows * aspect)))


def centred(mask: Array, rows: int, cols: int) -> Array:
    spare = np.subtract((rows, cols), mask.shape)
    return np.pad(mask, np.column_stack([spare // 2, spare - spare // 2]))
