"""A document: all that a Figure holds, from which a scene is made for each format."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from ..base.files import Inputs
from ..colours.values import facts_of
from ..draw.look import PageLook
from ..draw.scene import Page
from ..draw.typeface import printable
from ..page.setup import PageSetup
from ..page.words import Words
from .panel import Panel, State
from .request import OutputSettings

if TYPE_CHECKING:
    from ..colours.press import Press


@dataclass(frozen=True, eq=False, repr=False)
class Document:
    """A figure that is solved and painted, and not yet laid out for any format."""

    panels: tuple[Panel, ...]
    setup: PageSetup
    words: Words
    output: OutputSettings
    inputs: Inputs  # The files that it was made from.
    # The pages of single states, which are laid out once for all formats.
    stills: dict[State, Page] = field(default_factory=dict, init=False)

    @property
    def panel(self) -> Panel:
        return self.panels[0]

    @property
    def look(self) -> PageLook:
        return self.panel.look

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
        from ..colours.press import Press

        return Press(self.output.profile)

    def with_view(self, **changes: Any) -> Document:
        panel = replace(self.panel, view=replace(self.panel.view, **changes))
        return replace(self, panels=(panel,))

    def _describe(self) -> str:
        panel = self.panel
        ending = ", step by step." if panel.sequence.on_pages else "."
        return panel.kind.describe(panel.look, panel.view) + ending


@dataclass(frozen=True, eq=False, repr=False)
class Sheet(Document):
    """Several figures or sheets on one page. Its `panels` are theirs."""

    page_look: PageLook
    members: tuple[Document, ...]

    @property
    def look(self) -> PageLook:
        return self.page_look

    def _describe(self) -> str:
        each = (f"{n}. {member.description}" for n, member in enumerate(self.members, 1))
        return f"A sheet of {len(self.members)} figures. {' '.join(each)}"
