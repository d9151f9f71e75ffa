"""The registry of tile shapes. A shape returns layers of paths, so it appears in every format."""

from dataclasses import replace
from functools import partial
from typing import Any, get_args

from ...model.errors import choice_parser
from ...model.registry import Blame, Registry, require_function
from ...model.vocabulary import SHAPE_NAMES
from ..outlines import Layer
from .built_in import BUILT_IN_SHAPES
from .form import Face, Form, TileShape


def _adapt(given: Any, blame: Blame) -> TileShape:
    shape = given if isinstance(given, TileShape) else TileShape(given)
    with blame():
        require_function(shape.draw)
        choice_parser("face", get_args(Face))(shape.face)
    return replace(shape, draw=partial(_draw_guarded, shape, blame))


def _draw_guarded(shape: TileShape, blame: Blame, form: Form) -> list[Layer]:
    from .vetting import vet_drawing

    with blame():
        return vet_drawing(shape.draw(form), form.notch)


SHAPES = Registry(SHAPE_NAMES, BUILT_IN_SHAPES, _adapt)
