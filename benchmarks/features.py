"""What the benchmark draws. To time a new feature, add it to `list_features`."""

import math
from pathlib import Path
from typing import NamedTuple

LEAF = str(Path(__file__).parent.parent / "gallery" / "leaf.svg")
PICTURES = "png", "svg", "pdf"
MARKS = ["outline ne", "note hole: the hole", "brace top: $2^n$", "arrow 1,1 se"]
FILMS = "gif", "webp"


class Feature(NamedTuple):
    options: dict  # As `render` takes them, with `size` for its first argument.
    formats: tuple[str, ...] = PICTURES
    more_formats: tuple[str, ...] = ("jpg",)  # A quick run leaves these out.


# What `screens.py` fits to a terminal, with the window's columns, lines and colours.
SCREENFULS = {
    "first command": ({"size": 8}, 80, 24, 2**24),
    "half blocks": ({"size": 2**20}, 200, 60, 2**24),
    "256 colours": ({"size": 2**20}, 200, 60, 256),
    "16 colours": ({"size": 2**20}, 200, 60, 16),
    "walls": ({"size": 2**20}, 200, 60, 0),
    "steps": ({"size": 16, "steps": True}, 200, 60, 256),
    "labels": ({"size": 16, "labels": True, "coordinates": True}, 120, 40, 256),
    "word": ({"word": "Hello"}, 200, 60, 256),
    "mosaic": ({"image": "photograph.png"}, 200, 60, 2**24),
    "mosaic in 256 colours": ({"image": "photograph.png"}, 200, 60, 256),
    "mosaic in characters": ({"image": "photograph.png"}, 200, 60, 0),
}


def list_features(side):
    """The work of each is in proportion to the square of `side`, which is a power of two."""
    board, tiles, half = {"size": side, "cell": 8}, side**2 // 3, side // 2
    lettered = {"size": side, "cell": 16}
    mixed = {"size": 2**20, "tiles": tiles, "width": 8 * side}
    mosaic = {"image": "photograph.png", "tiles": tiles, "width": 8 * side}
    poster = {"paper": "A2", "dpi": side / 2, "title": "Open evening"}
    cut = {"size": half, "cell": "3mm", "dpi": 96, "cut": True}
    phrase = "\n".join(["Tiles fit so well"[: side // 32]] * (side // 64) or ["T"])
    moving = {"size": side // 4, "cell": 12}
    return {
        # Kinds of board.
        "plain": Feature(board, (*PICTURES, "txt", "json", "html"), ("jpg", "webp")),
        "small board": Feature({"size": side // 4, "cell": 8}, ("tex",), ("eps",)),
        "rectangle": Feature({"size": f"{side + 2}x{side - 1}", "cell": 8}),
        "shuffle": Feature(board | {"shuffle": True}),
        "window": Feature({"size": 2**60, "window": f"{2**59},77,{side}x{side}", "cell": 8}),
        "repeat": Feature({"size": 3 * side // 4, "repeat": True, "width": 8 * side}),
        "disc": Feature({"region": f"disc:{side}", "trim": True, "cell": 8}),
        "smooth leaf": Feature(board | {"region": LEAF, "edge": "smooth"}),
        "word": Feature({"word": phrase, "cell": 8}),
        "smooth phrase": Feature({"word": phrase, "edge": "smooth", "cell": 8}),
        "scatter": Feature(mixed | {"sizes": "scatter"}),
        "mosaic": Feature(mosaic),
        "exact mosaic": Feature(mosaic | {"tones": "exact", "tiles": tiles // 4}, ("png",)),
        "dominoes": Feature({"input": f"dominoes-{side}.txt", "pieces": "any", "cell": 8}),
        "read board": Feature({"input": f"board-{side}.txt", "cell": 8}, ("png",), ()),
        # Looks and pages.
        "glow": Feature(board | {"colouring": "glow"}),
        "bevels": Feature(board | {"theme": "ceramic"}),
        "neon poster": Feature(poster | {"theme": "neon"}),
        "plotter poster": Feature(poster | {"theme": "plotter", "sizes": "scatter"}),
        "logo": Feature(poster | {"logo": LEAF, "subtitle": "In the hall", "legend": True}),
        "CMYK mosaic": Feature(mosaic | {"cmyk": True}, ("pdf",), ()),
        "printed sheets": Feature({"size": side, "cell": "6mm", "print_on": "A5"}, ("pdf",), ()),
        "editable": Feature(board | {"editable": True}, ("svg",), ()),
        "blocks": Feature({"size": side, "style": "blocks"}, ("txt",), ()),
        "walls": Feature({"size": side, "style": "box"}, ("txt",), ()),
        # Marks.
        "shading": Feature(board | {"shade": "chessboard"}),
        "shaded blank": Feature(board | {"shade": "three", "blank": True}),
        "cell labels": Feature({"size": half, "cell": 24, "cell_labels": "ab/ba"}),
        "labels": Feature(lettered | {"labels": True}),
        "keys": Feature(lettered | {"keys": True}),
        "coordinates": Feature(board | {"coordinates": True, "quadrants": True, "highlight": 7}),
        "supertiles": Feature(board | {"supertiles": 0.2}),
        "placed": Feature(board | {"placed": tiles // 2}),
        "explode": Feature(board | {"explode": True}),
        "steps": Feature({"size": half, "cell": 8, "steps": True}),
        "marks": Feature(board | {"mark": MARKS, "tex_math": True}),
        "panels": Feature({"figures": [{"size": half}] * 3, "letters": True, "width": 12 * side}),
        # Cuts.
        "cut lines": Feature(cut, (*PICTURES, "dxf")),
        "clearance": Feature(cut | {"clearance": "0.3mm"}, ("png", "dxf"), ("svg", "pdf")),
        "engraving": Feature(cut | {"labels": True, "cell": "6mm"}, ("png", "dxf"), ("svg", "pdf")),
        "smooth cuts": Feature(cut | {"region": LEAF, "edge": "smooth"}, ("dxf",), ()),
        # Motion.
        "levels": Feature(moving | {"animate": "level"}, FILMS, ("apng", "mp4")),
        "tile by tile": Feature(
            moving | {"animate": "tile", "cell": 1024 // side}, FILMS, ("apng",)
        ),
        "split": Feature(
            {"size": 256, "sizes": "focus", "animate": "split", "width": 2 * side},
            FILMS,
            ("apng", "mp4"),
        ),
        "zoom": Feature({"animate": "zoom", "paper": f"{side}x{side}px"}, FILMS, ("apng", "mp4")),
    }


def write_inputs(sides):
    """Writes the files that the features name."""
    from PIL import Image
    from skimage import data

    import tilerender

    Image.fromarray(data.astronaut()).save("photograph.png")
    for side in sides:
        board = tilerender.render(side, style="numbers").text()
        Path(f"board-{side}.txt").write_text(board)
        Path(f"dominoes-{side}.txt").write_text(weave_dominoes(2 * math.ceil(0.39 * side)))


def weave_dominoes(side):
    def number(row, col):
        is_upright = (row // 2 + col // 2) % 2
        return 1 + (row // 2 * 2 * side + col if is_upright else row * side + col // 2 * 2)

    return "\n".join(" ".join(str(number(r, c)) for c in range(side)) for r in range(side))
