"""Composes the pages of a cut file."""

from dataclasses import replace

from ..model.errors import warn
from ..scene.cutting import cut_page
from ..scene.page import Page
from ..scene.wording import Words
from .document import Document, Sheet
from .limits import require_few_pieces
from .pages import picture_pages
from .states import Target

_HAIRLINE = 0.001  # In inches: what laser drivers take for a cut.


def cut_pages(document: Document, target: Target) -> list[Page]:
    traits, output, setup = target.renderer.traits, document.output, document.setup
    width = 1 if traits.max_pixels else _HAIRLINE * setup.dpi  # Pixels cannot show a hairline.
    clearance = output.clearance or 0
    steps_in_grid = target.steps == "sheet" and document.panel.sequence.on_pages
    if isinstance(document, Sheet):
        _warn_of_members_options(document)
    elif not steps_in_grid:  # A grid keeps its place on the page.
        document = replace(document, words=Words())
    engraves = traits.kind == "picture" or traits.engraves
    if not engraves and any(panel.view.labels for panel in document.panels):
        warn(f"the renderer for {target.renderer.name} cannot engrave, so labels are left out")
    if output.tray:
        from ..scene.tray import add_tray, fit_cell  # It loads Shapely.

        cell, window = setup.cell, document.panel.view.window
        if (setup.paper or setup.width) and not cell:
            cell = fit_cell(window.rows, window.cols, clearance, setup)
        document = replace(document, setup=replace(setup, paper=None, width=None, cell=cell))
    pictures = picture_pages(document, target._replace(cutting=True))
    for board in (board for page in pictures for board in page.boards):
        require_few_pieces(len(board.laid()[0]), document.panel.measure_work())
    pages = [cut_page(page, width, clearance, engraves) for page in pictures]
    pages = [add_tray(page, clearance, setup) for page in pages] if output.tray else pages
    return [replace(page, background="#ffffff") for page in pages] if traits.max_pixels else pages


def _warn_of_members_options(sheet: Sheet) -> None:
    if any(member.output.tray for member in sheet.members):
        warn("a sheet has no trays; to cut one, save its figure by itself")
    if not sheet.output.clearance and any(member.output.clearance for member in sheet.members):
        warn("a figure's clearance does not count on a sheet; give it to sheet()")
