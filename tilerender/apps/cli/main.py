"""The commands. Each imports its work late, so that `--help` answers at once."""

import json
import sys
import threading
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from ... import __version__
from ...base.errors import InputError, OutputError, spell_british
from ...base.files import collect_inputs, read_bytes
from ...base.vocabulary import count_of
from ...base.writing import Staging, find_destination, require_unread, write_if_changed
from ...figure.options.table import SPECS, note_inputs, parse_options
from . import console
from .check import check
from .explore import explore
from .parameters import FILE, RECIPE, ReportingGroup, TopicalCommand, make_parameters, output_option

_JOBS = click.option(
    "-j", "--jobs", type=click.IntRange(1), metavar="N", help="Processes. Default: all cores."
)
_SCHEDULER = click.option(
    "--scheduler", metavar="ADDRESS", help="Render a batch on the Dask cluster at this address."
)


@click.group(
    cls=ReportingGroup,
    commands=[check, explore],
    context_settings={
        "help_option_names": ["-h", "--help"],
        "max_content_width": 100,
        "token_normalize_func": spell_british,
    },
    epilog="""\b
Examples:
  tilerender studio
  tilerender render 64 --hole 19,41 -o board.svg -o board.png -o board.pdf
  tilerender render 256 --sizes focus -o poster.png
  tilerender render 8 --hole 2,5
  tilerender explore --paper A2 -o ideas.png
  tilerender themes -o themes.png

\b
Exit status: 0 done; 1 the answer is no; 2 unusable input; 3 a search gave up.
Completion: eval "$(_TILERENDER_COMPLETE=bash_source tilerender)"  (or zsh_source)""",
)
@click.version_option(__version__, prog_name="tilerender")
def main() -> None:
    """Tile a board with L-shaped triominoes, and draw it."""


@main.command(
    epilog="""\b
Examples:
  tilerender palette brand.css
  tilerender palette "navy, gold, hsl(9 63% 48%)" --json
  tilerender palette swatches.ase -o swatches.png"""
)
@click.argument("source", metavar="COLOURS|FILE")
@click.option("--json", "as_json", is_flag=True, help="Print the colours as a JSON list.")
@output_option(help="Draw labelled swatches to it.")
def palette(source: str, as_json: bool, output: Path | None) -> None:
    """Show the colours that --palette would read."""
    from ...colours.values import facts_of
    from ...readers.palettes import load_palette
    from ...renderers.text.styles import draw_swatch

    with Staging() as staging:
        colours = load_palette(source)
        if output:
            from ...figure.saving import save_picture
            from ..samples import draw_swatches

            save_picture(output, "a sheet of swatches", lambda: draw_swatches(colours), staging)
    if as_json:
        console.show(json.dumps(colours) + "\n")
    elif not output:
        for colour in colours:
            label = "  ".join(filter(None, (colour, facts_of(colour).name, facts_of(colour).code)))
            count = console.count_colours()
            console.show(f"{draw_swatch([colour], count, 6)} {label}\n" if count else f"{colour}\n")


@main.command()
@click.argument("manifest", type=FILE, required=False)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Default: any free one."
)
@click.option("--no-browser", is_flag=True, help="Print the address, and open no browser.")
@click.option(
    "--folder",
    type=FILE,
    metavar="DIR",
    help="Where your work and uploads are kept. Default: among your settings.",
)
def studio(manifest: Path | None, port: int, no_browser: bool, folder: Path | None) -> None:
    """Make a figure by eye, in your browser.

    The favourites are the figures of a gallery's MANIFEST. Default: favourites.toml.
    """
    import webbrowser

    from ..studio.server import open_studio

    home = folder or Path(click.get_app_dir("tilerender"), "studio")
    address, server = open_studio(home, manifest, port)
    console.show(f"{address}\nYour work is kept in {home}. Press Ctrl-C to stop.\n")
    if not no_browser:  # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    server.run()


@main.command(
    cls=TopicalCommand,
    params=[*make_parameters(SPECS), RECIPE],
    common=(
        *("outputs", "theme", "palette", "sizes", "shape", "colouring"),
        *("hole", "seed", "paper", "title", "image", "word"),
    ),
    epilog="""\b
Examples:
  tilerender render 8 --hole 2,5
  tilerender render 256 --sizes focus -o picture.png
  tilerender render --paper A2 --theme ember --title "Open evening" -o poster.pdf
  tilerender render --image photo.jpg -o mosaic.png
  tilerender render --word Hello --edge smooth -o hello.svg
  tilerender render 8 --steps --theme textbook -o proof.svg -o proof.gif
  tilerender render --data people.csv --paper 90x60mm --title "{name}" --print-on A4 -o all.pdf""",
)
@click.argument("size", required=False)
@output_option(
    "outputs",
    multiple=True,
    help="Where to write; may repeat. The suffix picks the format: svg, png, jpg, pdf, eps, tex, "
    "dxf, html, txt, json, gif, webp, apng, mp4 or webm. Without it, text is printed.",
)
@click.option("--format", metavar="NAME", help="The format, where no suffix tells it.")
@click.option(
    "--data",
    metavar="FILE",
    help="Make a figure for each row of a CSV or XLSX file. {column} stands for its cell, in any "
    "option and in -o. A PDF with no column in its name gets a page for each row.",
)
@_JOBS
@_SCHEDULER
def render(outputs: tuple[Path, ...], format: str | None, **options: Any) -> None:
    """Solve a board and draw it.

    SIZE is a side in cells (8, 2^10) or ROWSxCOLS. A cell is ROW,COL, from 0 at the top left.
    """
    from ...figure.pipeline import make_document
    from ...figure.recipes import expand_recipes
    from ...figure.saving import format_for, save_all
    from ...renderers.registry import find_renderer, formats
    from .terminal import Printout, tell_of_unseen

    jobs, scheduler = options.pop("jobs"), options.pop("scheduler")
    typed: dict[str, Any] = {
        k: list(v) if isinstance(v, tuple) else v for k, v in options.items() if v not in ((), None)
    }
    with collect_inputs() as recipes:  # A pipe can be read only once.
        given = typed if "data" in typed else expand_recipes(typed)
    image = str(given.get("image", ""))
    if "data" in given or ("*" in image and not Path(image).exists()):
        from ..gallery.runs import render_rows
        from ..gallery.workers import dask_executor

        if not outputs or Path("-") in outputs:
            raise InputError("many figures need files; add -o all.pdf, or -o 'cards/{id}.png'")
        with console.progress_bar("Rendering"), dask_executor(scheduler) as executor:
            data = typed.pop("data", None)
            render_rows(data, outputs, format=format, jobs=jobs, executor=executor, **typed)
        return
    files = [path for path in outputs if str(path) != "-"]
    printed = find_renderer(format or "txt") if len(files) < len(outputs) or not files else None
    # A suffix that names a format comes before --format.
    named = [None if format and p.suffix[1:].lower() in formats() else format for p in files]
    is_unused = not printed and not any(named)
    suffixes = {path.suffix[1:].lower() for path in files}
    if format and is_unused and find_renderer(format).name not in suffixes:
        raise InputError(f"--format {format} contradicts the suffix of -o; leave one of them out")
    targets = [(path, format_for(path, name)) for path, name in zip(files, named, strict=True)]
    wanted = [name for _, name in targets] + ([printed.name] if printed else [])
    require_unread(files, recipes)
    with Staging() as staging:
        if "figures" not in given:
            note_inputs(parse_options(given))
        staging.plan(*files)
        printout = Printout(printed, given) if printed else None
        with console.progress_bar("Rendering"):
            if printout and printout.is_fitted and not files:  # The window sets size and limits.
                document = make_document(printout.suit_options())
            else:
                document = make_document(given, wanted)
            show = printout.draw(document) if printout else None
            save_all(document, targets, staging)
        region = document.panel.arrangement.region
        if region and region.trimmed and "input" not in given:
            console.tell(_describe_trimming(len(region.trimmed), region.least))
        if printout and show:
            show()
        if printout and printout.note:
            console.tell(printout.note)
        if set(wanted) == {"txt"}:
            style = printout.screen.style if printout else document.options.style or "letters"
            tell_of_unseen(given, style, moves=bool(printout and printout.moves))


def _describe_trimming(count: int, least: int) -> str:
    proof = "proved to be the fewest" if count == least else "not proved to be the fewest"
    if 0 < least < count:
        proof += f": at least {least:,} must go"
    return f"trimmed {count_of(count, 'cell')}, which is {proof}"


@main.command(
    params=make_parameters(
        ["hole", "region", "invert"],
        hole="A missing cell; may repeat. There is none by default.",
        region="Count the tilings of this: a text mask, a picture, disc:D, aztec:N or ell:N.",
    ),
    epilog="""\b
Examples:
  tilerender count 6
  tilerender count 8 --hole 0,0
  tilerender count --region aztec:8""",
)
@click.argument("size", required=False)
def count(size: str | None, **options: Any) -> None:
    """Print the exact number of tilings of a rectangle or a region.

    The board has only the holes that are given.
    """
    from decimal import Decimal

    from ...figure import tilings

    with console.progress_bar("Counting"):
        ways = tilings.count(size, **options)
    console.show(f"{Decimal(ways):f}\n")  # An int will not print more than 4,300 digits.


@main.command(
    epilog="""\b
Examples:
  tilerender gallery figures.toml -o site
  tilerender gallery figures.toml -o site --dry-run --prune"""
)
@click.argument("manifest", type=FILE)
@output_option(required=True, metavar="DIR", help="The gallery's folder.")
@_JOBS
@_SCHEDULER
@click.option(
    "--contact-sheet", type=click.Choice(["png", "pdf"]), help="Also put all thumbnails on a sheet."
)
@click.option("--dry-run", is_flag=True, help="List what would be made, and make nothing.")
@click.option("--prune", is_flag=True, help="Delete files that the manifest no longer makes.")
def gallery(manifest: Path, output: Path, scheduler: str | None, **options: Any) -> None:
    """Render a TOML manifest, with a page to browse."""
    from ..gallery.batch import build_gallery
    from ..gallery.runs import join_messages
    from ..gallery.workers import dask_executor

    with console.progress_bar("Rendering"), dask_executor(scheduler) as executor:
        result = build_gallery(manifest, output, executor=executor, **options)
    if options["dry_run"]:
        console.show("".join(f"make {path}\n" for path in result.made))
        console.show("".join(f"delete {path}\n" for path in result.pruned))
    for message in join_messages(result.failed.items()):
        console.tell(f"failed: {message}")
    console.show(f"{result}\n")
    sys.exit(1 if result.failed else 0)


@main.command(
    epilog="""\b
Examples:
  tilerender embed README.md docs/proof.md
  tilerender embed README.md --check"""
)
@click.argument("files", type=FILE, nargs=-1, required=True, metavar="FILE.md...")
@output_option(help="Write here, and not in place.")
@click.option(
    "--check", is_flag=True, help="Change nothing. Exit with 1 if anything is out of date."
)
def embed(files: tuple[Path, ...], output: Path | None, check: bool) -> None:
    """Draw a Markdown file's `tiling` fences, and put the pictures in their place."""
    from ..documents.embed import embed

    if output and files[1:]:
        raise InputError("-o takes the text of one file; leave it out to change each in place")
    changed = [path for file in files for path in embed(file, output or file, check)]
    console.show("".join(f"{'out of date' if check else 'updated'}: {x}\n" for x in changed))
    sys.exit(1 if check and changed else 0)


@main.command(
    epilog="""\b
Examples:
  tilerender themes
  tilerender themes -o themes.png
  tilerender themes ember -o mine.toml"""
)
@click.argument("name", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print the list as JSON.")
@output_option(help="Draw a sheet of all the themes. With NAME, save that theme as a .toml file.")
def themes(name: str | None, as_json: bool, output: Path | None) -> None:
    """List the themes, or print NAME as a file to edit."""
    from ...draw.theme import load_theme, starting_file, theme_names

    chosen = list(map(load_theme, [name] if name else theme_names()))
    if output and name:
        if output.suffix.lower() != ".toml":
            raise InputError(
                f"a theme is saved as .toml; to draw it, use: render 16 --theme {name}"
            )
        find_destination(output)
        unedited = (starting_file(load_theme(each)).encode() for each in theme_names())
        if output.is_file() and read_bytes(output, "theme file", megabytes=1) not in unedited:
            raise OutputError(
                f"{str(output)!r} is not an unedited theme, so it is not replaced; delete it, or "
                "write to another name"
            )
        write_if_changed(output, starting_file(chosen[0]).encode())
    elif output:
        from ...figure.saving import save_picture
        from ..samples import draw_theme_sheet

        with Staging() as staging:
            save_picture(output, "the sheet of themes", draw_theme_sheet, staging)
    elif as_json:
        console.show(json.dumps(list(map(asdict, chosen)), indent=1) + "\n")
    elif name:
        console.show(starting_file(chosen[0]).encode())  # TOML is UTF-8 everywhere.
    else:
        widest, count = max(len(theme.palette) for theme in chosen), console.count_colours()
        if count:  # A pipe need not wait for NumPy.
            from ...renderers.text.styles import draw_swatch
        for theme in chosen:
            spare = "  " * (widest - len(theme.palette) + 1)
            shown = draw_swatch(theme.palette, count, 2) + spare if count else ""
            console.show(f"{theme.name:<12}{shown}{theme.description}\n")
