"""The command that shows what a palette is read as."""

from pathlib import Path

import click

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

    from ..styling.colours import swatch
    from ..styling.palette import load_palette

    colours = load_palette(source)
    if output:
        from ..adapters.swatches import draw_swatches
        from ..output.saving import save_picture

        save_picture(output, "a sheet of swatches", lambda: draw_swatches(colours))
    if as_json:
        console.show(json.dumps(colours) + "\n")
    elif not output:
        coloured = console.wants_colour()
        lines = (f"{swatch(each)}    \x1b[0m {each}" if coloured else each for each in colours)
        console.show("\n".join(lines) + "\n")
