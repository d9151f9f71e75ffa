"""A document: all that a Figure holds, from which a scene is made for each format."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar

from ..base.files import Inputs
from ..base.vocabulary import spell_in_letters
from ..colours.values import facts_of
from ..draw.look import PageLook
from ..draw.typeface import printable
from ..page.setup import PageSetup
from ..page.words import Words
from .options.table import Options
from .panel import Panel

if TYPE_CHECKING:
    from ..colours.press import Press

_Look = TypeVar("_Look", bound=PageLook)


@dataclass(frozen=True, eq=False, repr=False)
class Document:
    """A figure or a sheet that is solved and painted, and not yet laid out for any format."""

    panels: tuple[Panel, ...]  # Those of a sheet are its members'.
    setup: PageSetup
    words: Words
    options: Options
    profile: bytes | None  # The press's.
    inputs: Inputs  # The files that it was made from.
    members: tuple[Document, ...] = ()  # The figures or sheets that stand on a sheet.
    sheet_look: PageLook | None = None

    @property
    def is_sheet(self) -> bool:
        return bool(self.members)

    @property
    def panel(self) -> Panel:
        return self.panels[0]

    @property
    def look(self) -> PageLook:
        return self.sheet_look or self.panel.look

    @property
    def description(self) -> str:
        """The alternative text."""
        texts = self.options.alt, self.words.title, self.words.subtitle
        alt, *headings = (printable(text).replace("\n", " ") for text in texts)
        heading = ", ".join(filter(None, map(str.strip, headings)))
        text = alt or (f"{heading}: {self._describe()}" if heading else self._describe())
        return text.replace(r"\$", "$") if self.options.tex_math else text

    @property
    def press(self) -> Press | None:
        """It is None unless CMYK is asked for, or one of the colours is given as inks."""
        looks = [panel.look for panel in self.panels]
        colours = [colour for look in (self.look, *looks) for colour in look.theme.colours]
        colours += (colour for look in looks for colour in look.paint.given.values())
        has_inks = any(facts_of(colour).inks for colour in colours)
        if not (self.options.cmyk or self.profile or has_inks):
            return None
        from ..colours.press import Press

        return Press(self.profile)

    def with_panels(self, change: Callable[[Panel], Panel]) -> Document:
        members = tuple(member.with_panels(change) for member in self.members)
        theirs = tuple(panel for member in members for panel in member.panels)
        return replace(self, panels=theirs or tuple(map(change, self.panels)), members=members)

    def with_options(self, **changes: Any) -> Document:
        """It is only for those that no stage before `compose_scene` reads."""
        return replace(self, options=replace(self.options, **changes))

    def with_typefaces(self, **changes: Any) -> Document:
        def retype(look: _Look) -> _Look:
            return replace(look, typeface=look.typeface._replace(**changes))

        title, own = self.words.title_typeface, self.sheet_look
        words = replace(self.words, title_typeface=title and title._replace(**changes))
        changed = self.with_panels(lambda each: replace(each, looks=(*map(retype, each.looks),)))
        return replace(changed, words=words, sheet_look=own and retype(own))

    def with_view(self, **changes: Any) -> Document:
        return self.with_panels(lambda panel: replace(panel, view=replace(panel.view, **changes)))

    def name_member(self, index: int) -> str:
        return f"({spell_in_letters(index).lower()})" if self.options.letters else f"{index + 1}."

    def _describe(self) -> str:
        if self.is_sheet:
            each = (f"{self.name_member(n)} {x.description}" for n, x in enumerate(self.members))
            return f"A sheet of {len(self.members)} figures. {' '.join(each)}"
        panel, ending = self.panel, ", step by step." if self.options.steps else "."
        board = panel.kind.describe(panel.look, panel.view) + ending
        return " ".join([board, *(mark.description for mark in panel.marks)])
