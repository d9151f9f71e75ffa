"""A document: all that a Figure holds, from which a scene is made for each format."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from ..base.files import Inputs
from ..base.vocabulary import spell_in_letters
from ..colours.values import facts_of
from ..draw.look import PageLook
from ..draw.scene import Page
from ..draw.typeface import printable
from ..page.setup import PageSetup
from ..page.words import Words
from .options.table import Options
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
    page_options: Options  # What a sheet takes from its first figure.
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
        text = alt or (f"{heading}: {self._describe()}" if heading else self._describe())
        return text.replace(r"\$", "$") if self.output.tex_math else text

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

    def with_panels(self, change: Callable[[Panel], Panel]) -> Document:
        return replace(self, panels=tuple(map(change, self.panels)))

    def with_typefaces(self, **changes: Any) -> Document:
        def change(panel: Panel) -> Panel:
            looks = (replace(x, typeface=x.typeface._replace(**changes)) for x in panel.looks)
            return replace(panel, looks=tuple(looks))

        title = self.words.title_typeface
        words = replace(self.words, title_typeface=title and title._replace(**changes))
        return replace(self.with_panels(change), words=words)

    def with_view(self, **changes: Any) -> Document:
        return self.with_panels(lambda panel: replace(panel, view=replace(panel.view, **changes)))

    def _describe(self) -> str:
        panel = self.panel
        ending = ", step by step." if panel.sequence.on_pages else "."
        board = panel.kind.describe(panel.look, panel.view) + ending
        return " ".join([board, *(mark.description for mark in panel.marks)])


@dataclass(frozen=True, eq=False, repr=False)
class Sheet(Document):
    """Several figures or sheets on one page. Its `panels` are theirs."""

    page_look: PageLook
    members: tuple[Document, ...]
    letters: bool
    between: tuple[str, ...]

    @property
    def look(self) -> PageLook:
        return self.page_look

    def with_panels(self, change: Callable[[Panel], Panel]) -> Document:
        members = tuple(member.with_panels(change) for member in self.members)
        panels = tuple(panel for member in members for panel in member.panels)
        return replace(self, panels=panels, members=members)

    def with_typefaces(self, **changes: Any) -> Document:
        look = replace(self.look, typeface=self.look.typeface._replace(**changes))
        return Document.with_typefaces(replace(self, page_look=look), **changes)

    def _describe(self) -> str:
        each = []
        for number, member in enumerate(self.members):
            name = f"({spell_in_letters(number).lower()})" if self.letters else f"{number + 1}."
            each.append(f"{name} {member.description}")
        return f"A sheet of {len(self.members)} figures. {' '.join(each)}"
