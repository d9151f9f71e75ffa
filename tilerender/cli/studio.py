"""The command that starts the studio."""

from pathlib import Path

import click

from . import console

_PATH = click.Path(path_type=Path)


@click.command()
@click.argument("manifest", type=_PATH, required=False)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Default: any free one."
)
@click.option("--no-browser", is_flag=True, help="Print the address, and open no browser.")
@click.option(
    "--folder",
    type=_PATH,
    metavar="DIR",
    help="Where your work and uploads are kept. Default: among your settings.",
)
def studio(manifest: Path | None, port: int, no_browser: bool, folder: Path | None) -> None:
    """Make a figure by eye, in your browser.

    The favourites are the figures of a gallery's MANIFEST. Default: favourites.toml.
    """
    import threading
    import webbrowser

    from ..studio.server import serve

    home = folder or Path(click.get_app_dir("tilerender"), "studio")

    def announce(address: str) -> None:
        console.show(f"{address}\nYour work is kept in {home}. Press Ctrl-C to stop.\n")
        if not no_browser:  # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    serve(home, manifest, port, announce)
