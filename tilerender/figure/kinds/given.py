"""A tiling that the user gives, to be read and checked in place of solving one."""

from dataclasses import dataclass

import numpy as np

from ...base.errors import ConflictError, InputError
from ...solving.golomb import golomb
from ...tiling.arrangement import Arrangement
from ...tiling.tiling import Tiling, arrangement_of
from ..options.table import Options
from ..rules import Rule
from .base import Kind, Request


@dataclass(frozen=True, eq=False, repr=False)
class GivenTiling(Kind):
    rules = (
        Rule("hole", "an input file has its own hole; leave the hole out", beside="input"),
        Rule("hole", "a tiling has its own hole; give the hole to solve(), or give a size here"),
        Rule(
            "sizes tiles toward detail",
            "a tiling has its own sizes; give them to solve(), or give a size here",
        ),
        Rule("edge=smooth", "a tiling is already laid; give edge to solve()"),
        Rule("word", "give either a word or an input file", beside="input"),
        Rule("word trim shuffle", "a tiling is already laid; give {} to solve()"),
    )

    options: Options

    @classmethod
    def from_options(cls, options: Options, request: Request) -> Kind:
        if options.size is not None and options.input:
            raise ConflictError("give either a size, such as 8, or an input file")
        if getattr(options.size, "dtype", None) == np.dtype(bool):
            raise InputError("an array of truth values is a region; give it as region=")
        if isinstance(options.size, Tiling) and options.region is not None:
            raise ConflictError("a tiling is already laid; give region to solve()")
        return cls(options)

    def solve(self) -> Arrangement:
        options = self.options
        tiling = options.input or options.size
        if not isinstance(tiling, Tiling):
            from ...readers.tilings import read_tiling

            tiling = read_tiling(tiling, options.board, options.region)
        arrangement = arrangement_of(tiling)
        if options.repeat and not arrangement.repeats:
            raise ConflictError("repeat: this tiling is not one; give a size in its place")
        if arrangement.recursion and options.order:
            arrangement = golomb(tiling.rows, tiling.holes[0], options.order)
        return arrangement.without_tiles() if options.blank else arrangement

    def shown_as(self, arrangement: Arrangement) -> type[Kind]:
        if arrangement.repeats:
            from .repeat import RepeatUnit

            return RepeatUnit
        if arrangement.region and arrangement.region.contour:
            from .smooth import SmoothShape

            return SmoothShape
        return GivenTiling
