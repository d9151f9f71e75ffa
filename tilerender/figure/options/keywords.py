"""The types of the options in Python, for editors and type checkers.

A test holds them to the options' table. None always stands for the default.
"""

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import IO, Any, Literal, Protocol, SupportsFloat, SupportsIndex, TypedDict

from ...base.vocabulary import LayoutName, SchemeName, ShapeName
from ...draw.outlines import DrawTile, TileShape
from ...solving.sizes import Layout
from ...tiling.tiles import Triomino
from ...tiling.window import Cell
from .marks import Mark


class Pixels(Protocol):
    """A Pillow image or a NumPy array."""

    @property
    def __array_interface__(self) -> Any: ...


File = str | os.PathLike[str]
Whole = SupportsIndex  # It is an int, or one of NumPy's.
Size = Whole | str | Sequence[int]
Cells = str | Cell | Sequence[int] | Collection[Cell | Sequence[int]]
Length = float | str
Colour = str | tuple[int, int, int]
Palette = File | Sequence[Colour]
Theme = File | Mapping[str, Any]
Picture = File | bytes | IO[bytes] | Pixels
Region = Picture | Iterable[Any]
Hue = str | SupportsFloat | Sequence[float] | Pixels
# A function of a tile may also take `board`.
SplitTile = Callable[[Triomino], SupportsFloat] | Callable[[Triomino, Any], SupportsFloat]
ColourTile = Callable[[Triomino], Hue] | Callable[[Triomino, Any], Hue]

Order = Literal["centre-first", "centre-last"]
Sizes = LayoutName | SplitTile | Layout
Colouring = SchemeName | ColourTile
Shape = ShapeName | DrawTile | TileShape
Side = Literal[
    "top", "bottom", "left", "right", "top-left", "top-right", "bottom-left", "bottom-right"
]
Align = Literal[Side, "centre"]
Edge = Literal["cells", "smooth"]


class SheetOptions(TypedDict, total=False):
    recipe: File | Sequence[File] | None
    theme: Theme | None
    background: Colour | None
    ink: Colour | None
    transparent: bool | None

    cell: Length | None
    width: Length | None
    columns: Whole | None
    letters: bool | None
    between: str | Sequence[str] | None
    margin: Length | Sequence[Length] | None
    paper: str | None
    landscape: bool | None
    dpi: float | None
    bleed: Length | None
    crop_marks: bool | None

    print_on: str | None
    cmyk: bool | None
    icc: File | None
    pdfx: bool | None
    cut: bool | None
    clearance: Length | None

    title: str | None
    subtitle: str | None
    caption: str | None
    font: File | None
    title_font: File | None
    title_size: Length | None
    text_size: Length | None
    title_at: Side | None
    align: Align | None
    logo: Picture | Sequence[Picture] | None
    logo_size: Length | None
    alt: str | None

    style: Literal["letters", "numbers", "ascii", "box", "blocks", "shades", "counts"] | None
    engine: str | None
    editable: bool | None
    standalone: bool | None
    tex_math: bool | None
    format_option: Mapping[str, Any] | str | Sequence[str] | None


class FigureOptions(SheetOptions, total=False):
    size: Size | Iterable[Any] | None
    hole: Cells | None
    seed: Whole | str | None
    order: Order | None
    window: str | Sequence[int] | None
    input: File | None
    board: Whole | None
    pieces: Literal["l", "any"] | None
    empty: str | int | None
    solution: Whole | None
    sizes: Sizes | None
    tiles: Whole | None
    toward: Side | Literal["centre", "hole"] | str | Sequence[int] | None
    repeat: bool | None

    region: Region | None
    word: str | None
    line_spacing: float | None
    letter_spacing: float | None
    edge: Edge | None
    invert: bool | None
    trim: bool | None
    shuffle: bool | None
    surround: Palette | None

    dark_theme: Theme | None
    palette: Palette | None
    colouring: Colouring | None
    coloring: Colouring | None
    fills: Iterable[Any] | Callable[[Triomino], Any] | None
    shape: Shape | None
    gap: float | None
    radius: float | None
    weight: float | None
    supertiles: float | None
    halo: bool | None

    image: Picture | Sequence[Any] | None
    keep: Side | Literal["centre"] | str | Sequence[float] | None
    crop: float | str | Sequence[float] | None
    detail: Side | Literal["even", "centre"] | Picture | Sequence[float] | None
    tones: Literal["natural", "ramp", "exact"] | None
    contrast: float | None

    fill_page: bool | None
    legend: bool | None
    tray: bool | None
    labels: bool | None
    keys: bool | None
    coordinates: bool | None
    quadrants: bool | None
    highlight: int | str | Triomino | Collection[int | str | Triomino | Sequence[int]] | None
    mark: str | Mark | Sequence[str | Mark] | None
    figures: Sequence[Mapping[str, Any]] | None
    blank: bool | None
    placed: Whole | None
    shade: bool | Cells | None
    shade_colours: str | Sequence[Colour] | None
    cell_labels: bool | str | Sequence[Sequence[Any]] | Pixels | None
    explode: bool | None
    step: Whole | None
    steps: bool | None
    step_captions: str | bool | Sequence[str] | None
    animate: Literal["level", "tile", "split", "zoom"] | None
    frame_ms: Whole | None
    motion: Literal["smooth", "cuts"] | None
