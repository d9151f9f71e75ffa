"""The states in which a panel is drawn: one for each frame, page or step."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from ..paint.dividing import drop_slight_stages, stages_of
from ..renderers.registry import Renderer, Steps
from ..scene.captions import Caption, placing_caption, stage_caption, step_caption
from ..scene.look import Look
from ..scene.picture import View
from ..scene.steps import steps_seen
from . import limits
from .panel import Panel
from .request import Style

if TYPE_CHECKING:
    from ..paint.press import Press


class State(NamedTuple):
    look: Look
    view: View
    caption: Caption | None = None


class Target(NamedTuple):
    """What the pages are made for."""

    renderer: Renderer
    steps: Steps
    press: Press | None = None
    dark: bool = False
    cutting: bool = False


def list_states(panel: Panel, target: Target) -> list[State]:
    """Returns them in the colours that the format can show, unless they are past its limits."""
    states, traits = _states_in_order(panel, target), target.renderer.traits
    limits.require_drawable(target.renderer, panel.measure_work(len(states)))
    fitted = {}
    for look in {state.look for state in states}:
        paint = look.paint.limit_colours(traits.max_fills) if traits.max_fills else look.paint
        paint = target.press.fit_paint(paint) if target.press else paint
        repainted = look if paint is look.paint else replace(look, paint=paint)
        fitted[look] = panel.kind.adapt_look(repainted, panel.view, target.renderer)
    return [state._replace(look=fitted[state.look]) for state in states]


def _states_in_order(panel: Panel, target: Target) -> list[State]:
    look, view, sequence = panel.looks[target.dark], panel.view, panel.sequence
    own, count, recursion = sequence.captions, panel.arrangement.count, panel.arrangement.recursion
    match sequence.in_frames if target.steps == "frames" else sequence.on_pages:
        case "tile":
            limits.require_few_frames(count + 1, panel.kind, bool(recursion))
            return [
                State(look, replace(view, placed=placed), placing_caption(placed, count, own))
                for placed in range(count + 1)
            ]
        case "split":
            is_smooth = (
                sequence.smooth and target.steps == "frames" and not target.renderer.traits.slides
            )
            return _states_of_splitting(panel, panel.styles[target.dark], look, is_smooth)
        case "level" if recursion:
            steps = steps_seen(recursion.depth, view.window)
            own = own if steps[1:] else own or ()
            return [
                State(look, replace(view, step=step), step_caption(recursion.depth, step, own))
                for step in steps
            ]
    if own and recursion and view.step is not None:
        return [State(look, view, step_caption(recursion.depth, view.step, own))]
    return [State(look, view)]


def _states_of_splitting(panel: Panel, style: Style, look: Look, is_smooth: bool) -> list[State]:
    stages = stages_of(panel.arrangement)
    has_captions = bool((own := panel.sequence.captions) or panel.sequence.on_pages)
    if is_smooth and not has_captions:
        stages = drop_slight_stages(stages, panel.arrangement, panel.view.window)
    earlier = style.colours.paint_stages(stages, look.paint, panel.view.window)
    plain = replace(panel.view, halo=False, highlight=(), labels=False, quadrants=False)
    states = [*(State(replace(look, paint=p), plain) for p in earlier), State(look, panel.view)]
    if not has_captions:
        return states
    return [
        state._replace(caption=stage_caption(number, state.look.arrangement.count, own))
        for number, state in enumerate(states)
    ]
