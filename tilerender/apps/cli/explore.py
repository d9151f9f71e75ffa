"""The command that draws many variations of a figure on one sheet."""

from pathlib import Path
from typing import Any

import click

from ...base.errors import InputError
from ...base.writing import Staging
from ...figure.options.table import ONLY_OF_SHEETS, OUTPUT, SPECS, parse_options
from . import console
from .parameters import RECIPE, TopicalCommand, make_parameters, output_option

_NAMES = [n for n, spec in SPECS.items() if spec.group != OUTPUT and n not in ONLY_OF_SHEETS]


@click.command(
    cls=TopicalCommand,
    common=("output", "vary", "theme", "sizes", "paper", "title", "image", "word"),
    params=[*make_parameters(_NAMES), RECIPE],
    epilog="""\b
Examples:
  tilerender explore --paper A2 --title "Open evening" -o ideas.png
  tilerender explore 64 --sizes focus --vary theme -o themes.png
  tilerender explore 64 --sizes scatter --vary shape=arc,solid --vary seed=1..6 -o seeds.png
  tilerender explore 8 --vary "hole=0,0|2,5|7,3" -o holes.png
  tilerender explore 6 --vary solution --columns 18 -o all.png""",
)
@click.argument("size", required=False)
@click.option(
    "--vary",
    multiple=True,
    metavar="NAME[=VALUES]",
    help="An option to vary; may repeat. VALUES are A,B or 1..6, or A|B if they hold commas. "
    "Without them, the option's usual values are tried. 'solution' shows every tiling.",
)
@output_option(required=True, help="Where to write the sheet: a png, jpg, pdf or svg.")
def explore(vary: tuple[str, ...], output: Path, **options: Any) -> None:
    """Draw variations of a figure on one sheet, and print the command for each.

    The options are those of render. Without --vary, it draws a spread of twelve.
    """
    from ...draw.scene import Scene
    from ...figure.saving import save_picture
    from .. import commands, exploring
    from ..recipes import take_in_recipes
    from ..samples import draw_contact_sheet

    columns = parse_options({"columns": options.pop("columns")}).columns  # Here, the sheet's.
    base = {k: _as_written(k, value) for k, value in options.items() if value not in (None, ())}
    lines: list[str] = []

    def draw() -> Scene:
        if "figures" in (figure := take_in_recipes(base, Path())):
            raise InputError("explore varies one figure, and this recipe is a sheet of several")
        samples = exploring.explore(figure, vary)
        lines.extend(commands.write_command("", each.written, ()) for each in samples)
        return draw_contact_sheet("", [sample.card for sample in samples], columns=columns)

    with Staging() as staging, console.progress_bar("Rendering"):
        save_picture(output, "the sheet", draw, staging, has_pixels=True)
    console.show("".join(f"{line}\n" for line in lines))


def _as_written(name: str, value: Any) -> Any:
    """An option that may repeat arrives as a tuple, and is written as in a manifest."""
    if not isinstance(value, tuple):
        return value
    return list(value) if name in ("logo", "mark", "recipe") else " ".join(value)
