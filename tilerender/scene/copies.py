"""A shape that repeats a few paths, as pieces and engraved digits do."""

from dataclasses import replace
from itertools import starmap

from .items import Shape
from .paths import Path, join_paths, place_path

Part = tuple[Path, float, float, float]  # A path, its scale, and its x and y.


class Parts(tuple[Part, ...]):
    """It is given to `Copies` in place of a path."""


class Copies(Shape):
    """It holds only its parts. To most renderers it is just a shape, whose path is made anew."""

    parts: tuple[Part, ...]

    @property
    def path(self) -> Path:
        return join_paths(starmap(place_path, self.parts))

    @path.setter
    def path(self, given: Path) -> None:
        vars(self)["parts"] = given if isinstance(given, Parts) else ((given, 1, 0, 0),)

    def placed(self, scale: float, x: float, y: float) -> Shape:
        parts = Parts((p, s * scale, px * scale + x, py * scale + y) for p, s, px, py in self.parts)
        return replace(self, path=parts, stroke=self.stroke * scale)


def list_parts(shape: Shape) -> tuple[Part, ...]:
    return shape.parts if isinstance(shape, Copies) else ((shape.path, 1, 0, 0),)
