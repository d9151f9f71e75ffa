"""Several figures on one page."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ..model.errors import InputError, LimitError, quoted
from ..renderers.registry import Renderer, Steps
from ..scene.items import Rules
from ..scene.look import Look
from ..scene.page import Group, Item, Page
from ..scene.paths import Box
from ..scene.steps import captioned
from ..scene.typeface import printable
from ..solvers.golomb import golomb
from .document import Document
from .figure import Figure, document_of
from .options import OUTPUT, PAGE, PRINT, SPECS, WORDS, canonical
from .panel import Panel
from .parsing import parse_options

MAX_FIGURES = 100
_SIDE = 16  # Each figure is scaled to this many of the sheet's cells.

SHEET_OPTIONS = {name for name, spec in SPECS.items() if spec.group in (PAGE, PRINT, WORDS, OUTPUT)}
SHEET_OPTIONS = SHEET_OPTIONS - {"fill_page", "legend"} | {"theme", "background", "transparent"}


def sheet(figures: Iterable[Figure], **options: Any) -> Figure:
    """Put figures side by side on one page, each above its own title and caption.

    The options are those for the page, the words and the output. The page takes its colours from
    `theme`, which by default is the first figure's.
    """
    listed = list(figures) if isinstance(figures, Iterable) else [figures]
    if not listed or not all(isinstance(figure, Figure) for figure in listed):
        raise InputError(f"expected a list of figures, each from render(), not {quoted(listed)}")
    if len(listed) > MAX_FIGURES:
        raise LimitError(f"a sheet holds up to {MAX_FIGURES} figures; a gallery holds more")
    members = [document_of(figure) for figure in listed]
    if any(isinstance(member, Sheet) for member in members):
        raise InputError("a sheet cannot hold another sheet; list their figures together")
    parsed = parse_options(options)
    if odd := [name for name in options if canonical(name) not in SHEET_OPTIONS]:
        raise InputError(f"{odd[0]} belongs to a figure, not to the sheet; give it to render()")
    first = members[0].panel.options
    if "theme" not in options:
        parsed = replace(
            parsed, theme=first.theme, background=parsed.background or first.background
        )
    return Figure(
        Sheet(Panel.of(golomb(1, (0, 0)), replace(parsed, colouring="supertile")), members)
    )


class Sheet(Document):
    """Its own panel is a blank board, which only brings the page's look and options."""

    def __init__(self, panel: Panel, members: list[Document]) -> None:
        super().__init__(panel)
        self.members = members
        described = " ".join(f"{n}. {member.description}" for n, member in enumerate(members, 1))
        self.description = self.alt_or(f"A sheet of {len(members)} figures. {described}")

    @property
    def panels(self) -> list[Panel]:
        return [member.panel for member in self.members]

    def pages(self, look: Look, renderer: Renderer, steps: Steps) -> list[Page]:
        if renderer.traits.text:
            return [self._as_text(member, renderer) for member in self.members]
        if not renderer.traits.picture:
            raise InputError(f"{renderer.name} holds one tiling; save each figure by itself")
        drawings = [member.drawing(renderer, self.press) for member in self.members]
        scales = [_SIDE / math.sqrt(each.width * each.height) for each in drawings]
        width = max(each.width * scale for each, scale in zip(drawings, scales, strict=True))
        height = max(each.height * scale for each, scale in zip(drawings, scales, strict=True))
        worded = any(panel.options.title or panel.options.caption for panel in self.panels)
        cards = []
        for panel, drawing in zip(self.panels, drawings, strict=True):
            card = _card(look, panel.look, drawing, width, height)
            title, caption = (
                printable(text).replace("\n", " ")
                for text in (panel.options.title, panel.options.caption)
            )
            cards.append(captioned(look, card, title, caption) if worded else card)
        return [self.finished(self.sheet_of(look, cards), renderer)]

    def _as_text(self, member: Document, renderer: Renderer) -> Page:
        page, options = member.pages(member.panel.look, renderer, "pages")[-1], member.panel.options
        return replace(
            page, heading=printable(": ".join(filter(None, (options.title, options.caption))))
        )


def _card(page: Look, own: Look, drawing: Group, width: float, height: float) -> Group:
    """The drawing fitted to the box, on its own page's colour if that is not the sheet's."""
    mounted = own.page not in (None, page.theme.background)
    pad = 0.06 * min(width, height) * mounted
    scale = min((width - 2 * pad) / drawing.width, (height - 2 * pad) / drawing.height)
    across, down = drawing.width * scale + 2 * pad, drawing.height * scale + 2 * pad
    mount: tuple[Item, ...] = (
        Rules((Box(0, height - down, across, down),), own.theme.background),
    ) * mounted
    return Group(mount + drawing.placed(scale, pad, height - down + pad), width, height)
