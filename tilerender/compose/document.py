"""A document: all that a Figure holds, from which a scene is made for each format."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from ..model.vocabulary import count_of
from ..scene.look import PageLook
from ..scene.page import Page
from ..scene.page_setup import PageSetup
from ..scene.typeface import printable
from ..scene.wording import Words
from ..styling.colours import facts_of
from .panel import Panel
from .request import OutputSettings
from .states import State

if TYPE_CHECKING:
    from ..paint.press import Press


@dataclass(frozen=True, eq=False, repr=False)
class Document:
    """A figure that is solved and painted, and not yet laid out for any format."""

    panels: tuple[Panel, ...]
    setup: PageSetup
    words: Words
    output: OutputSettings
    # The pages of single states, which are laid out once for all formats.
    stills: dict[State, Page] = field(default_factory=dict, init=False)

    @property
    def panel(self) -> Panel:
        return self.panels[0]

    @property
    def look(self) -> PageLook:
        return self.panel.look

    @property
    def has_other_pieces(self) -> bool:
        return any(panel.arrangement.has_other_pieces for panel in self.panels)

    @property
    def description(self) -> str:
        """The alternative text."""
        texts = self.output.alt, self.words.title, self.words.subtitle
        alt, *headings = (printable(text).replace("\n", " ") for text in texts)
        heading = ", ".join(filter(None, map(str.strip, headings)))
        return alt or (f"{heading}: {self._describe()}" if heading else self._describe())

    @property
    def press(self) -> Press | None:
        """It is None unless CMYK is asked for, or one of the colours is given as inks."""
        looks = [panel.look for panel in self.panels]
        colours = [colour for look in (self.look, *looks) for colour in look.theme.colours]
        colours += (colour for look in looks for colour in look.paint.given.values())
        has_inks = any(facts_of(colour).inks for colour in colours)
        if not (self.output.cmyk or has_inks):
            return None
        from ..paint.press import Press

        return Press(self.output.profile)

    def with_view(self, **changes: Any) -> Document:
        panel = replace(self.panel, view=replace(self.panel.view, **changes))
        return replace(self, panels=(panel,))

    def _describe(self) -> str:
        if self.panel.sequence.in_frames == "zoom":
            return "L-shaped triominoes that grow smaller without end toward one point."
        return _describe_board(self.panel) + "".join(_describe_view(self.panel)) + "."


@dataclass(frozen=True, eq=False, repr=False)
class Sheet(Document):
    """Several figures on one page. Its `panels` are theirs."""

    page_look: PageLook
    members: tuple[Document, ...]

    @property
    def look(self) -> PageLook:
        return self.page_look

    def _describe(self) -> str:
        each = (f"{n}. {member.description}" for n, member in enumerate(self.members, 1))
        return f"A sheet of {len(self.members)} figures. {' '.join(each)}"


def _describe_board(panel: Panel) -> str:
    arrangement = panel.arrangement
    shape = f"{arrangement.whole.rows} by {arrangement.whole.cols}"
    if region := arrangement.region:
        cells = int((region.mask if region.subject is None else region.subject).sum())
        shape = f"{region.name or f'a region of {cells:,} cells'}, on a {shape}"
        shape = shape[0].upper() + shape[1:]
    if arrangement.repeats:
        shape = f"A seamless pattern that repeats a {shape}"
    if panel.blank:
        return f"{shape} board, empty"
    if arrangement.has_other_pieces:
        from .pieces import describe_pieces

        return f"{shape} board with {describe_pieces(arrangement)}"
    kind = "mosaic of a picture, in" if panel.is_mosaic else "board tiled with"
    text = f"{shape} {kind} {count_of(arrangement.count, 'L-shaped triomino', plural='es')}"
    return f"{text} of {len(arrangement.scales)} sizes" if arrangement.scales[1:] else text


def _describe_view(panel: Panel) -> Iterator[str]:
    arrangement, view, holes = panel.arrangement, panel.view, panel.arrangement.holes
    if len(holes) == 1 and view.marked:
        yield ", with one cell missing at row {}, column {}".format(*holes[0])
    elif len(holes) > 1:
        yield f", with {len(holes):,} cells missing"
    if view.window != arrangement.whole and not arrangement.repeats:
        yield "; a part of {2} by {3} cells from row {0}, column {1}".format(*view.window)
    if view.step is not None and arrangement.recursion:
        yield f", after step {view.step} of {arrangement.recursion.depth}"
    if view.placed is not None:
        yield f", with the first {view.placed:,} placed"
    if view.exploded:
        yield ", its quadrants pulled apart"
    if view.shade and (shades := len(view.shade.symbols)):
        yield f", its cells shaded in {shades} colours" if shades > 1 else ", some cells shaded"
    if view.shade and view.shade.labels:
        yield ", its cells labelled"
    if panel.sequence.on_pages:
        yield ", step by step"
