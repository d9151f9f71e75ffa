"""Plain, slow and independent versions of what the package does, and readers of its output."""

import hashlib
import io
import json
import os
import random
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pypdfium2
from click.testing import CliRunner
from coloraide import Color
from hypothesis import strategies as st
from PIL import Image

import tilerender
from tilerender.apps.cli.main import main
from tilerender.figure.saving import compose_still, prepare
from tilerender.solving.feasibility import tileable

ROOT = Path(__file__).parent.parent
ONE_SIZE = ("golomb", "built", "found")
THEMES = sorted(path.stem for path in (ROOT / "themes").glob("*.toml"))


def recursive_tiling(side, hole, centre_last=False, top=0, left=0):
    """The textbook recursion: a list of (cells, level)."""
    if side == 1:
        return []
    half = side // 2
    centre, inner = [], []
    for down in (0, 1):
        for right in (0, 1):
            row, col = top + down * half, left + right * half
            taken = hole
            if not (row <= hole[0] < row + half and col <= hole[1] < col + half):
                taken = (top + half - 1 + down, left + half - 1 + right)
                centre.append(taken)
            inner += recursive_tiling(half, taken, centre_last, row, col)
    own = [(tuple(centre), side.bit_length() - 1)]
    return inner + own if centre_last else own + inner


def searched_tiling(rows, cols, hole, seed=0):
    """A random tiling as triples of cells by exhaustive search, or None if there is none."""
    generator = random.Random(seed)

    @cache
    def search(free):
        if not free:
            return ()
        r, c = min(free)
        options = [((r, c + 1), (r + 1, c)), ((r, c + 1), (r + 1, c + 1))]
        options += [((r + 1, c), (r + 1, c + 1)), ((r + 1, c - 1), (r + 1, c))]
        generator.shuffle(options)
        for others in options:
            tile = ((r, c), *others)
            if free.issuperset(others) and (rest := search(free.difference(tile))) is not None:
                return (tile, *rest)
        return None

    return search(frozenset((r, c) for r in range(rows) for c in range(cols)) - {hole})


@st.composite
def tilings(draw, kinds=(*ONE_SIZE, "mixed")):
    """Golomb's, constructed rectangles, tilings that we did not construct, and mixed sizes."""
    seed, kind = (
        draw(st.integers(0, 999)),
        draw(st.sampled_from(kinds)),
    )
    if kind == "mixed":
        size = draw(st.sampled_from([4, 16, 32, "24x16", "22x31", "20x20"]))
        sizes = draw(st.sampled_from(["focus", "scatter", "fade"]))
        return tilerender.solve(size, hole="random", seed=seed, sizes=sizes)
    if kind == "golomb":
        return tilerender.solve(2 ** draw(st.integers(0, 5)), hole="random", seed=seed)
    side = st.integers(2, 30 if kind == "built" else 8)
    size = draw(st.tuples(side, side).filter(lambda s: tileable(*s, None) or tileable(*s, (0, 0))))
    built = tilerender.solve(size, hole="random", seed=seed)
    if kind == "built":
        return built
    return tilerender.read(list(searched_tiling(*size, next(iter(built.holes), None), seed)))


def shapes(tiles):
    return {tile.cells for tile in tiles}


def owners(tiles):
    """The index of the tile on each cell."""
    return {cell: index for index, tile in enumerate(tiles) for cell in tile.cells}


def touching(tiles):
    owner = owners(tiles)
    return {
        tuple(sorted((index, owner[near])))
        for (row, col), index in owner.items()
        for near in ((row + 1, col), (row, col + 1))
        if owner.get(near, index) != index
    }


def listed(figure):
    """The tiles of a figure's JSON and their fills."""
    rows = json.loads(figure.to_bytes("json"))["tiles"]
    fills = [row.pop("fill") for row in rows]
    return [tilerender.Triomino(**row) for row in rows], fills


def document_of(figure):
    return figure._document


def scene_of(figure, format):
    return prepare(document_of(figure), format)[1]


def page_of(figure):
    return compose_still(document_of(figure))


@cache
def lab(colour, vision=None):
    """By ColorAide, which shares no code with the package's own."""
    seen = Color(colour).filter(vision).clip("srgb") if vision else Color(colour)
    return np.array(seen.convert("lab-d65").coords())


def least_apart(tiling, fills):
    """The least CIE76 difference between two neighbours."""
    pairs = {(fills[i], fills[j]) for i, j in tiling.adjacency().tolist()}
    return np.linalg.norm([lab(a) - lab(b) for a, b in pairs], axis=1).min()


def from_afar(image):
    """How much of a picture is left at 12 x 12, without a twelfth all round: RMS CIE76."""
    width, height = image.size
    inner = image.crop((width // 12, height // 12, width - width // 12, height - height // 12))
    small = pixels(inner.resize((12, 12), Image.Resampling.BOX))
    colours = np.array([lab(colour_at(small, y, x)) for y, x in np.ndindex(12, 12)])
    return np.sqrt(colours.var(axis=0).sum())


def pixels(data, mode="RGB"):
    """In 16 bits with a sign: room for differences, but not for products."""
    image = data if isinstance(data, Image.Image) else Image.open(io.BytesIO(data))
    return np.asarray(image if image.mode == mode else image.convert(mode)).astype(np.int16)


def pdf_pixels(data, dpi=96, page=0):
    """As PDFium draws it. It rounds the size up, so the scale is a hair under."""
    return pixels(pypdfium2.PdfDocument(data)[page].render(scale=dpi / 72 - 1e-6).to_pil())


def svg_pixels(data, dpi=96):
    """As CairoSVG draws it, with no PNG between. A test asks for the fixture `cairosvg` too."""
    from cairosvg.surface import PNGSurface, Tree

    drawn = PNGSurface(Tree(bytestring=data), None, dpi).cairo
    size = drawn.get_width(), drawn.get_height()
    return pixels(Image.frombytes("RGBA", size, drawn.get_data(), "raw", "BGRa"))


def colour_at(image, y, x):
    return "#" + bytes(image[int(y), int(x)].tolist()).hex()


def has_colour(image, rgb):
    """A mask of the pixels. It goes by channel, as NumPy is slow along so short an axis."""
    return np.all([image[..., n] == value for n, value in enumerate(rgb)], axis=0)


def darkest_channel(image):
    return np.minimum(np.minimum(image[..., 0], image[..., 1]), image[..., 2])


def mismatch(ours, theirs, block=4):
    """The largest difference between two pictures, once antialiasing is averaged away."""
    assert np.abs(np.subtract(ours.shape, theirs.shape)).max() <= 1
    height, width = np.minimum(ours.shape, theirs.shape)[:2] // block
    difference = ours[: height * block, : width * block] - theirs[: height * block, : width * block]
    rows = sum(difference[n::block].astype(np.float32) for n in range(block))
    return float(np.abs(sum(rows[:, n::block] for n in range(block))).max()) / block**2


def cli(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)


def run(*command, env=None, **options):
    """Runs a process, with this Python's scripts first on the path."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path} | (env or {})
    words = list(map(str, command))
    return subprocess.run(words, env=environment, capture_output=True, text=True, **options)


def install_plugin(folder, name, source, group="renderers"):
    """Lays out an installed distribution, and returns the environment in which it is found."""
    info = folder / "site" / f"{name}_plugin-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}-plugin\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[tilerender.{group}]\n{name} = {name}_plugin:write\n")
    (info.parent / f"{name}_plugin.py").write_text(source)
    return {"PYTHONPATH": str(info.parent)}


def digest(array):
    return hashlib.sha256(np.asarray(array, "<i8").tobytes()).hexdigest()[:8]
