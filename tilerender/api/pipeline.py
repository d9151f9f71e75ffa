"""The stages, in order. Every front end makes its figures here."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ..boards.plans import Forecast
from ..compose.colours import paint_tiles
from ..compose.document import Document
from ..compose.limits import require_within_limits
from ..compose.panel import build_panel, choose_view, fit_page_to
from ..compose.request import Request
from ..compose.suitability import require_suitable
from ..options.table import Options
from ..renderers.registry import find_renderer
from ..resolve.figures import resolve
from ..scene.cells import list_removed


def build_document(
    source: Any, options: Options, fills: Any = None, formats: Iterable[str] = ()
) -> Document:
    """Runs the stages that all formats share. `output.saving` runs the last two for each format:
    it composes a scene from the document, and has the renderer write it."""
    # Resolve. What the `formats` cannot hold is refused before any work.
    request = resolve(source, options, fills)
    require_formats_hold(request, formats)

    # Solve, or read the tiling that was given.
    arrangement = request.board.solve()
    require_suitable(request, Forecast.of(arrangement))
    if arrangement.repeats:
        from ..compose.repeats import frame_repeat

        request = frame_repeat(request, arrangement)

    # Paint what is in view, once for each theme.
    styles = request.styles
    if arrangement.has_other_pieces:
        from ..compose.pieces import choose_piece_view, paint_pieces

        view = choose_piece_view(request.view, arrangement)
        paints = [paint_pieces(arrangement, style.colours) for style in styles]
    else:
        view = choose_view(request, arrangement)
        paints = [paint_tiles(arrangement, view.window, s.colours, s.surround) for s in styles]
    view = replace(view, removed=list_removed(arrangement, view.shade))

    panel = build_panel(request, view, paints)
    return Document((panel,), fit_page_to(panel, request.page), request.words, request.output)


def require_formats_hold(request: Request, formats: Iterable[str]) -> None:
    for format in formats:
        require_within_limits(request, find_renderer(format, request.output.engine))
