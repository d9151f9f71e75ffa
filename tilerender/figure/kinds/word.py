"""A word or a phrase, whose letters are the region."""

from dataclasses import replace
from itertools import compress
from typing import Any

from ...base.errors import locate_errors
from ...base.reuse import reusable
from ...base.vocabulary import LAYOUT_NAMES
from ...colours.lab import as_rgb, distance, to_lab
from ...colours.sources import ColourSource, SchemeColours
from ...colours.values import Colour, StrictPalette
from ...draw.theme import Theme
from ...draw.typeface import Typeface
from ...readers.regions import Tracing, finish_region
from ...solving.sizes import Layout
from ...tiling.region import Region, require_small_region
from ..lettering.tracing import Word, outline_word, trace_word, wrap_word
from ..options import values
from ..options.table import Options
from .rectangle import Rectangle, Sizing
from .region import RegionBoard, find_place

_BORDER, _PICTURE_BORDER = 0.24, 0.4  # Round a word, in ems.
_DENSITY = {"cells": 0.27, "smooth": 0.17}  # More small tiles turn letters to speckle.
_DARK, _DISTINCT = 40, 38  # In L* and in CIE76. On a dark ground, a nearer colour leaves a gap.


class Lettering(RegionBoard):
    @classmethod
    def fit_to_paper(cls, options: Options) -> Options:
        """With no size, the text is wrapped and a standard paper turned, to make it largest."""
        assert options.paper
        if options.size is not None:
            return options
        width, height = (side.pixels(options.dpi or 300) for side in options.paper)
        aspects = {False: width / height, True: max(width / height, height / width)}
        may_turn = options.landscape is None and values.is_named(options.paper)
        ways, word = (False, True) if may_turn else (bool(options.landscape),), _read_word(options)
        with locate_errors("word"):
            found = {way: reusable(wrap_word)(word, aspects[way]) for way in ways}
        landscape = max(found, key=lambda way: found[way][0])
        return replace(options, word=found[landscape][1], landscape=landscape)

    @classmethod
    def adapt_colours(
        cls, colours: SchemeColours, theme: Theme, surround: tuple[Colour, ...], options: Options
    ) -> ColourSource:
        """A letter must not vanish into what lies beside it."""
        shows_no_page = not surround and (theme.ground or options.transparent)
        if colours.own_palette or shows_no_page:
            return colours
        ground = to_lab(as_rgb(surround or (theme.background,))).mean(axis=0)
        shows = distance(to_lab(as_rgb(colours.palette)), ground) >= _DISTINCT
        if ground[0] >= _DARK or shows.sum() < 2:  # On a light ground, pale tiles are seen.
            return colours
        return replace(colours, palette=StrictPalette(compress(colours.palette, shows)))

    @classmethod
    def from_sizing(cls, options: Options, sizing: Sizing) -> Rectangle:
        if isinstance(layout := sizing.layout, Layout) and options.sizes in LAYOUT_NAMES.built_in:
            density = min(layout.density, _DENSITY[options.edge or "cells"])
            sizing = sizing._replace(layout=replace(layout, density=density))
        return super().from_sizing(options, sizing)

    @classmethod
    def trace(cls, options: Options, size: Any, tracing: Tracing) -> Region:
        sides = None if size is None else values.size(size)
        return _trace(_read_word(options), sides, tracing, options.invert)


def _read_word(options: Options) -> Word:
    border = _BORDER if options.surround or options.invert else 0
    border = _PICTURE_BORDER if options.surround == "image" else border
    with locate_errors("font"):
        typeface = Typeface.load(options.font)
    spacing = options.line_spacing, options.letter_spacing or 0
    return Word(options.word or "", typeface, border, find_place(options), *spacing)


@reusable
def _trace(word: Word, sides: tuple[int, int] | None, tracing: Tracing, invert: bool) -> Region:
    if sides:
        require_small_region(*sides)
    with locate_errors("word"):
        region = (outline_word if tracing.smooth else trace_word)(
            word, sides, tracing.em, tracing.scale
        )
    return finish_region(region, invert)
