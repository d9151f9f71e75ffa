"""Draws the pictures that only the manual uses. build.py calls it."""

import contextlib
import io
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import pymupdf_fonts
import pypdfium2
import svgwrite
from click.testing import CliRunner
from PIL import Image, ImageDraw, ImageFont, ImageOps
from skimage import data

from tilerender import render
from tilerender.apps.cli.main import main
from tilerender.base.vocabulary import SCHEME_NAMES, SHAPE_NAMES

DOCS = Path(__file__).parent.parent / "docs"
INK, GREY, PAPER, DESK = "#1c1b1a", "#6b6b6b", "#ffffff", "#dcdad5"
PLAIN = {"background": PAPER, "margin": 0}


def build(showcase):
    folder = showcase.parent / "manual"
    folder.mkdir(exist_ok=True)
    drawn = {
        "range.jpg": draw_range(showcase),
        "terms.png": draw_terms(),
        "shapes.png": draw_shapes(),
        "layouts.png": draw_layouts(),
        "colourings.png": draw_colourings(),
        "dark-mode.png": draw_dark_mode(),
    }
    for name, picture in (drawn | collect_examples()).items():
        save_small(picture, folder / name)
    chart_benchmark().saveas(folder / "benchmark.svg")


def save_small(picture, path, colours=128):
    picture = picture.convert("RGB")
    if path.suffix == ".png":
        picture = picture.quantize(colours, Image.FASTOCTREE, dither=Image.NONE)
    picture.save(path, optimize=True, quality=78)


def run(*arguments, status=0):
    """Runs one of tilerender's commands."""
    done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    if done.exit_code != status:
        sys.exit(f"tilerender {arguments[0]} failed: {done.stderr}")


@contextlib.contextmanager
def follow(page, *words):
    """Runs those of a page's examples that hold one of the words, and yields their folder."""
    text = (DOCS / page).read_text("utf-8")
    with tempfile.TemporaryDirectory() as temporary:
        folder, script, commands = Path(temporary), "", []
        Image.fromarray(data.chelsea()).save(folder / "photo.jpg", quality=95)
        for kind, code in re.findall(r"^```(\w+)\n(.*?)^```$", text, re.S | re.M):
            if name := re.match(r"# (\w+\.\w+)\n", code):
                (folder / name[1]).write_text(code, "utf-8")
            elif kind == "python":
                script += code
            elif kind == "sh":
                for name, content in re.findall(r"cat > (\S+) <<END\n(.*?)END", code, re.S):
                    (folder / name).write_text(content, "utf-8")
                commands += re.findall(r"^tilerender .*", code.replace("\\\n", ""), re.M)
        with contextlib.chdir(folder):
            for line in commands:
                if any(word in line for word in words):
                    run(*shlex.split(line, comments=True)[1:])
            if any(word in script for word in words):
                subprocess.run(
                    [sys.executable, "-c", script], check=True, stdout=subprocess.DEVNULL
                )
        yield folder


def collect_examples():
    """The pictures that the manual's own examples make."""
    pictures = {}
    with follow("tutorial.md", ".png") as made:
        for path in made.glob("*.png"):
            width = {"ideas": 780, "poster": 480}.get(path.stem, 390)
            pictures[f"tutorial-{path.name}"] = narrow(Image.open(path), width)
    with follow("palettes.md", "swatches.png") as made:
        pictures["swatches.png"] = narrow(Image.open(made / "swatches.png"), 640)
    with follow("mosaics.md", "quilt.png") as made:
        pictures["quilt.jpg"] = narrow(Image.open(made / "quilt.png"), 800)
    with follow("pieces.md", "pentominoes.png", "mutilated.png") as made:
        pictures["pentominoes.png"] = narrow(Image.open(made / "pentominoes.png"), 640)
        pictures["mutilated.png"] = narrow(Image.open(made / "mutilated.png"), 480)
    with follow("figures.md", "proof.pdf") as made:
        pictures["proof.png"] = draw_pages(made / "proof.pdf", dpi=150)[0]
    with follow("finishing.md", "sheets.pdf", "plan.png", "tray.pdf") as made:
        pictures["sheets.png"] = draw_sheets(draw_pages(made / "sheets.pdf", dpi=26))
        pictures["plan.png"] = narrow(Image.open(made / "plan.png"), 640)
        pictures["tray.png"] = draw_pages(made / "tray.pdf", dpi=50)[0]
    return pictures


def narrow(picture, width):
    return picture.convert("RGB").resize(
        (width, picture.height * width // picture.width), Image.BOX
    )


def draw_pages(path, dpi):
    return [
        page.render(scale=dpi / 72).to_pil() for page in pypdfium2.PdfDocument(path.read_bytes())
    ]


def line_up(pictures, height, ground, gap):
    """Sets pictures side by side, at one height."""
    fitted = [ImageOps.contain(each.convert("RGB"), (10 * height, height)) for each in pictures]
    row = Image.new("RGB", (sum(each.width + gap for each in fitted) - gap, height), ground)
    left = 0
    for each in fitted:
        row.paste(each, (left, 0))
        left += each.width + gap
    return row


def stack(rows, ground, gap):
    """Sets pictures one above another, at one width and with a border."""
    turned = [row.transpose(Image.TRANSPOSE) for row in rows]
    column = line_up(turned, min(row.width for row in rows), ground, gap)
    return ImageOps.expand(column.transpose(Image.TRANSPOSE), gap, ground)


def draw_range(showcase):
    names = (
        ("poster-event.png", "mosaic-face.jpg", "focus.png", "poster-a1.png"),
        ("phrase.png", "repeat.png", "steps.png", "logo.png"),
    )
    rows = [line_up([Image.open(showcase / name) for name in row], 400, DESK, 12) for row in names]
    return stack(rows, DESK, 12)


def draw_sheets(pages):
    across = 2 if pages[0].width > pages[0].height else 4
    rows = [pages[first : first + across] for first in range(0, len(pages), across)]
    return stack([line_up(row, pages[0].height, DESK, 8) for row in rows], DESK, 8)


def draw_dark_mode():
    boards = [render(8, hole=(2, 5), theme=f"docs-{mode}", cell=36) for mode in ("light", "dark")]
    return line_up([board.image() for board in boards], 340, PAPER, 0)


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
        palette=["#b0b0b0", "#e2e2e2", *colours[1:]],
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
