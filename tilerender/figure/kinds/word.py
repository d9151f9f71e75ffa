"""A word or a phrase, whose letters are the region."""

from dataclasses import replace
from typing import Any

from ...base.errors import locate_errors
from ...base.reuse import reusable
from ...base.vocabulary import LAYOUT_NAMES
from ...colours.sources import ColourSource, SchemeColours
from ...colours.values import Colour, StrictPalette
from ...draw.theme import Theme
from ...draw.typeface import Typeface
from ...readers.regions import Tracing, finish_region
from ...solving.sizes import Layout
from ...tiling.region import Region, require_small_region
from ..lettering.phrase import Word
from ..lettering.tracing import outline_word, trace_word
from ..mosaic.tones import lighten_lost_colours
from ..options import values
from ..options.table import Options
from .rectangle import Rectangle, Sizing
from .region import RegionBoard, find_place

_BORDER, _PICTURE_BORDER = 0.24, 0.4  # Round a word, in ems.
_DENSITY = {"cells": 0.27, "smooth": 0.17}  # More small tiles turn letters to speckle.


class Lettering(RegionBoard):
    @classmethod
    def adapt_colours(
        cls, colours: SchemeColours, theme: Theme, surround: tuple[Colour, ...], options: Options
    ) -> ColourSource:
        """A letter must not vanish into what lies beside it."""
        shows_no_page = not surround and (theme.ground or options.transparent)
        if colours.own_palette or shows_no_page:
            return colours
        palette = lighten_lost_colours(colours.palette, surround or (theme.background,))
        return replace(colours, palette=StrictPalette(palette))

    @classmethod
    def from_sizing(cls, options: Options, sizing: Sizing) -> Rectangle:
        if isinstance(layout := sizing.layout, Layout) and options.sizes in LAYOUT_NAMES.built_in:
            density = min(layout.density, _DENSITY[options.edge or "cells"])
            sizing = sizing._replace(layout=replace(layout, density=density))
        return super().from_sizing(options, sizing)

    @classmethod
    def trace(cls, options: Options, size: Any, tracing: Tracing) -> Region:
        border = _BORDER if options.surround or options.invert else 0
        with locate_errors("font"):
            typeface = Typeface.load(options.font)
        word = Word(
            options.word or "",
            typeface,
            _PICTURE_BORDER if options.surround == "image" else border,
            find_place(options),
            options.line_spacing,
            options.letter_spacing or 0,
        )
        return _trace(word, None if size is None else values.size(size), tracing, options.invert)


@reusable
def _trace(word: Word, sides: tuple[int, int] | None, tracing: Tracing, invert: bool) -> Region:
    if sides:
        require_small_region(*sides)
    with locate_errors("word"):
        region = (outline_word if tracing.smooth else trace_word)(
            word, sides, tracing.em, tracing.scale
        )
    return finish_region(region, invert)
