"""Numbers as the vector formats write them."""

from functools import lru_cache

from ..scene.paths import Path


@lru_cache(maxsize=2**14)  # What lies on a grid has few different coordinates.
def number(value: float, places: int = 3) -> str:
    """Returns a decimal with no exponent and no trailing zeros, as every vector format can read."""
    text = f"{value:.{places}f}".rstrip("0").rstrip(".")
    return "0" if text == "-0" else text


def path_data(path: Path, places: int = 3) -> str:
    """Writes a path as SVG's `d` attribute does. A canvas reads that form too."""
    return "".join(step[0] + " ".join(number(v, places) for v in step[1:]) for step in path)
