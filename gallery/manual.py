"""Draws the pictures that only the manual uses. build.py calls it."""

import io
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import pymupdf_fonts
import svgwrite
from PIL import Image, ImageDraw, ImageFont

from tilerender import render
from tilerender.model.vocabulary import SCHEME_NAMES, SHAPE_NAMES

DOCS = Path(__file__).parent.parent / "docs"
INK, GREY, PAPER = "#1c1b1a", "#6b6b6b", "#ffffff"
PLAIN = {"background": PAPER, "margin": 0}


def build(folder):
    folder.mkdir(exist_ok=True)
    pictures = {
        "terms": draw_terms(),
        "shapes": draw_shapes(),
        "layouts": draw_layouts(),
        "colourings": draw_colourings(),
    }
    for name, picture in pictures.items():
        save_small(picture, folder / f"{name}.png")
    widths = {"ideas": 780, "poster": 480}
    for name, picture in run_page("tutorial.md").items():
        save_small(picture, folder / f"tutorial-{name}.png", widths.get(name, 390))
    chart_benchmark().saveas(folder / "benchmark.svg")


def save_small(picture, path, width=None):
    if width:
        picture = picture.resize((width, picture.height * width // picture.width), Image.BOX)
    picture.convert("RGB").quantize(128, Image.FASTOCTREE, dither=Image.NONE).save(
        path, optimize=True
    )


def run_page(name):
    """Runs the page's own commands, and returns the PNGs that they make."""
    blocks = re.findall(r"^```sh\n(.*?)^```$", (DOCS / name).read_text("utf-8"), re.S | re.M)
    with tempfile.TemporaryDirectory() as folder:
        for line in "".join(blocks).replace("\\\n", "").splitlines():
            if ".png" in line:
                coarse = ["--dpi", "60"] if "render --paper" in line else []
                command = [sys.executable, "-m", *shlex.split(line), *coarse]
                subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        return {path.stem: Image.open(path).copy() for path in Path(folder).glob("*.png")}


def write(picture, at, text, size=19, colour=INK):
    font = ImageFont.truetype(io.BytesIO(pymupdf_fonts.myfont("figo")), size)
    ImageDraw.Draw(picture).text(at, text, colour, font, anchor="mm")


def lay_out(pictures, columns, gap=22):
    """Sets square pictures in a grid, each above its name."""
    side = max(picture.width for picture in pictures.values())
    across, down, rows = side + gap, side + gap + 24, -(-len(pictures) // columns)
    sheet = Image.new("RGB", (columns * across + gap, rows * down + gap), PAPER)
    for number, (name, picture) in enumerate(pictures.items()):
        left, top = gap + number % columns * across, gap + number // columns * down
        sheet.paste(picture, (left, top))
        write(sheet, (left + side / 2, top + side + 20), name)
    return sheet


def draw_terms():
    colours = "#e9b44c", "#8fc1a9", "#f2917c"
    tile = render(2, hole=(0, 1), fills=colours[:1], cell=140, **PLAIN).image()
    ImageDraw.Draw(tile).rectangle((146, 5, 274, 133), PAPER, GREY)
    for at, name in {
        (70, 70): "arm",
        (210, 70): "notch",
        (70, 210): "elbow",
        (210, 210): "arm",
    }.items():
        write(tile, at, name, 24)

    def by_scale(each):
        return colours[each.scale.bit_length() - 1]

    nested = render(8, hole=(0, 7), sizes=lambda _: False, fills=by_scale, cell=35, **PLAIN)
    levelled = render(
        8,
        hole=(0, 7),
        colouring="level",
        palette=["#bdbdbd", "#dedede", *colours[1:]],
        cell=35,
        **PLAIN,
    )
    scales, levels = nested.image(), levelled.image()
    for figure, picture, key in (nested, scales, "scale"), (levelled, levels, "level"):
        for each in figure.tiling:
            row, col = ((start + each.scale / 2) * 35 for start in each.elbow)
            write(picture, (col, row), str(getattr(each, key)), 22)
    return lay_out({"A tile": tile, "Scales": scales, "Levels": levels}, 3, gap=44)


def draw_shapes():
    def draw(shape):
        return render(4, hole=(1, 2), shape=shape, cell=42, **PLAIN).image()

    return lay_out({name: draw(name) for name in SHAPE_NAMES.built_in}, 5)


def draw_layouts():
    def draw(sizes):
        side = 16 if sizes == "one" else 64
        return render(side, sizes=sizes, halo=False, cell=256 // side, **PLAIN).image()

    return lay_out({name: draw(name) for name in ("one", "focus", "scatter", "fade")}, 4)


def draw_colourings():
    palette = "#f6c445 #ee7b30 #c8365a #5b9279 #1d3557"

    def draw(name):
        sizes = "focus" if name == "size" else "one"
        options = {"palette": palette, "colouring": name, "sizes": sizes, "halo": False}
        return render(32, hole=(11, 21), cell=6, **options, **PLAIN).image()

    return lay_out({name: draw(name) for name in SCHEME_NAMES.built_in}, 5)


def chart_benchmark():
    """Charts the rows of the page's first table, in wall seconds."""
    table = (DOCS / "performance.md").read_text("utf-8").split("| Work |")[1].split("\n\n")[0]
    rows = re.findall(r"^\| (.+?) \| ([\d.]+) s [^|]+\| ([\d.]+) s ", table, re.M)
    left, width, pitch = 230, 400, 50
    scale = width / max(float(theirs) for *_, theirs in rows)
    size = left + width + 150, pitch * len(rows) + 12
    chart = svgwrite.Drawing(size=size, font_family="sans-serif", font_size=13, fill=INK)
    chart.add(chart.rect(size=size, fill=PAPER))
    for number, (work, *seconds) in enumerate(rows):
        top = 12 + number * pitch
        chart.add(chart.text(work, (left - 10, top + 22), text_anchor="end"))
        bars = zip(("tilerender", "matplotlib"), seconds, ("#c8452d", "#b5b5b5"), strict=True)
        for line, (name, time, colour) in enumerate(bars):
            y, length = top + 18 * line, round(float(time) * scale, 1)
            chart.add(chart.rect((left, y), (length, 16), fill=colour))
            chart.add(chart.text(f"{time} s  {name}", (left + length + 6, y + 13)))
    return chart
