"""What the page is told of a figure, beside its picture."""

from typing import Any

from ..compose.colours import SchemeColours, scheme_for
from ..compose.document import Document
from ..mosaic.tones import Mosaic
from ..options.table import default_theme
from ..paint.lab import as_colours
from ..scene.page import Page
from ..solvers.endless import USUAL_TILES
from ..solvers.sizes import LAYOUTS

_CSS_DPI = 96
_MM_TO_AN_INCH = 25.4


def describe(given: dict[str, Any], document: Document, page: Page, shown: Page) -> dict[str, Any]:
    """`page` is what a file would hold. What is `shown` may be several copies of that."""
    setup, in_effect = document.setup, _find_values_in_effect(given, document)
    to_css = _CSS_DPI / setup.dpi if setup.physical else 1
    if setup.physical:
        size = "{:.0f} × {:.0f} mm".format(
            *(side / setup.dpi * _MM_TO_AN_INCH for side in (page.width, page.height))
        )
    else:
        size = "{:,} × {:,} px".format(*page.pixels)
    copies = round(shown.width / page.width), round(shown.height / page.height)
    repeated = "" if shown is page else " · shown {} × {}".format(*copies)
    has_places = page.boards and not document.panel.arrangement.repeats
    return {
        "alt": document.description,
        "summary": f"{size} · {document.panel.arrangement.count:,} tiles{repeated}",
        "physical": setup.physical,
        "width": shown.width * to_css,
        "height": shown.height * to_css,
        "plays": bool(document.panel.sequence.in_frames),
        "blends": _blends_palette(document),
        "usualTheme": default_theme(document.panel.is_mosaic, given.get("repeat")),
        "inEffect": in_effect,
        "essentials": _list_essentials(given, document),
        "pointable": _list_pointable(given, document, in_effect["sizes"]) if has_places else [],
    }


def _blends_palette(document: Document) -> bool:
    """Tells whether a colouring gives tiles other colours than the palette's own."""
    look = document.panel.look
    if document.panel.is_mosaic or document.panel.styles[0].surround:
        return False
    return not set(as_colours(look.paint.rgb[: look.paint.faded or None])) <= {*look.theme.palette}


def _find_values_in_effect(given: dict[str, Any], document: Document) -> dict[str, Any]:
    """Returns what options came to that may have been left out."""
    panel, style = document.panel, document.panel.styles[0]
    theme, board = style.look.theme, panel.arrangement
    has_layout = board.mixed or "tiles" in given  # With enough tiles, all are of the least size.
    mixed_layout = "detail" if panel.is_mosaic else "scatter" if board.repeats else "focus"
    usual_layout = mixed_layout if has_layout else "one"
    values = {
        name: getattr(theme, name) for name in ("shape", "gap", "radius", "background", "ink")
    }
    values |= {
        "theme": theme.name,
        "palette": theme.palette,
        "surround": style.surround.palette if style.surround else (),
        "sizes": given.get("sizes", usual_layout),
        "size": f"{board.whole.rows}x{board.whole.cols}",
        "tiles": board.count if board.mixed or panel.is_mosaic else None,
        "hole": " ".join(f"{row},{col}" for row, col in board.holes[:8]),
        "dpi": document.setup.dpi,
    }
    if panel.sequence.in_frames == "zoom":
        values |= {"size": "", "hole": "50%,50%", "tiles": given.get("tiles", USUAL_TILES)}
    if isinstance(style.colours, Mosaic):
        values["tones"] = style.colours.tones
        values["palette"] = () if style.colours.tones == "natural" else theme.palette
    if isinstance(style.colours, SchemeColours):
        scheme = scheme_for(board, panel.view.window, style.colours)
        values["colouring"] = given.get("colouring") or scheme.name
    return values


def _list_essentials(given: dict[str, Any], document: Document) -> list[str]:
    """Returns the few options that matter most for this kind of figure, in order."""
    panel, shaped = document.panel, "word" in given or "region" in given
    rows = (
        ("repeat" in given, "repeat size"),
        (panel.is_mosaic, "image"),
        ("word" in given, "word font edge align letter_spacing"),
        ("region" in given, "region edge invert"),
        (True, "title"),
        ("animate" in given, "animate frame_ms"),
        ("paper" in given, "subtitle caption"),
        (panel.arrangement.recursion and "paper" not in given, "size hole steps labels"),
        (True, "paper"),
        ("paper" in given, "landscape"),
        (panel.arrangement.repeats, "cell"),
        (True, "palette background ink"),
        (shaped, "surround"),
        (True, "looks"),  # The page puts its pickers here.
        (panel.arrangement.mixed or panel.is_mosaic or "tiles" in given, "tiles"),
        (not panel.arrangement.recursion, "seed"),
        (panel.is_mosaic, "tones detail crop"),
        ("paper" in given, "font logo"),
    )
    listed = dict.fromkeys(name for fits, names in rows if fits for name in names.split())
    is_wordless = panel.arrangement.repeats and "paper" not in given
    return [name for name in listed if not (is_wordless and name in ("title", "ink"))]


def _list_pointable(given: dict[str, Any], document: Document, layout: str) -> list[str]:
    """Returns the options that a click on the picture can set."""
    board, is_mosaic, is_solved = document.panel.arrangement, "image" in given, "input" not in given
    if document.panel.sequence.in_frames == "zoom":
        return ["toward" if "toward" in given else "hole"]
    has_focus = layout not in ("one", "detail") and LAYOUTS.find(layout).toward
    # Where no size is given, one is chosen that has room for a hole.
    has_hole = not board.region and (len(board.holes) == 1 or "size" not in given)
    rows = (
        ("detail", is_solved and layout == "detail"),
        ("toward", is_solved and has_focus),
        ("crop", is_mosaic),
        ("hole", is_solved and has_hole and (not is_mosaic or "hole" in given)),
    )
    return [name for name, can in rows if can]
