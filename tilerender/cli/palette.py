"""The command that shows what a palette is read as."""

from pathlib import Path

import click

from ..output.files import Staging
from . import console


@click.command(
    epilog="""\b
Examples:
  tilerender palette brand.css
  tilerender palette "navy, gold, hsl(9 63% 48%)" --json
  tilerender palette swatches.ase -o swatches.png"""
)
@click.argument("source", metavar="COLOURS|FILE")
@click.option("--json", "as_json", is_flag=True, help="Print the colours as a JSON list.")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Draw labelled swatches, in the format of the suffix.",
)
def palette(source: str, as_json: bool, output: Path | None) -> None:
    """Show the colours that --palette would read."""
    import json

    from ..styling.colours import facts_of, swatch
    from ..styling.palette import load_palette

    with Staging() as staging:
        colours = load_palette(source)
        if output:
            from ..adapters.swatches import draw_swatches
            from ..output.saving import save_picture

            save_picture(output, "a sheet of swatches", lambda: draw_swatches(colours), staging)
    if as_json:
        console.show(json.dumps(colours) + "\n")
    elif not output:
        coloured = console.wants_colour()
        labels = ("  ".join(filter(None, (c, facts_of(c).name, facts_of(c).code))) for c in colours)
        shown = (f"{swatch(c)}    \x1b[0m {text}" for c, text in zip(colours, labels, strict=True))
        lines = shown if coloured else colours
        console.show("\n".join(lines) + "\n")
