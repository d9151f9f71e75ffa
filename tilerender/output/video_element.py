"""A video as an element of someone else's page."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape
from typing import Any

from ..compose.document import Document
from ..model.errors import choice_parser
from ..renderers.registry import find_built_in
from ..scene.page import Scene
from .saving import make_data_uri, prepare

VIDEO_FORMATS = ("mp4", "webm")

# Where a site forbids scripts, the poster and the controls remain.
_PLAY = "if(!matchMedia('(prefers-reduced-motion:reduce)').matches)this.play().catch(()=>{})"


class Video(str):
    """The markup of a <video>. It plays by itself, unless the reader asks for less motion."""

    @classmethod
    def of(cls, document: Document, format: str, style: str, most: int | None = None) -> "Video":
        """It holds the file itself, shrunk to at `most` that many pixels a side."""
        video, poster = draw_video(document, choice_parser("format", VIDEO_FORMATS)(format), most)
        source = make_data_uri(f"video/{format.lower()}", video)
        return cls.linking(source, make_data_uri("image/png", poster), document.description, style)

    @classmethod
    def linking(
        cls, source: str, poster: str, alt: str, style: str, classes: Sequence[str] = ("tiling",)
    ) -> "Video":
        return cls(
            f'<video class="{escape(" ".join(classes))}" aria-label="{escape(alt)}" '
            f'style="max-width:100%;{escape(style)}" controls loop muted playsinline '
            f'preload="metadata" onloadedmetadata="{escape(_PLAY, quote=False)}" '
            f'poster="{escape(poster)}" src="{escape(source)}">{escape(alt)}</video>'
        )

    def _repr_html_(self) -> str:
        return str(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text("<video of a tiling>")


def draw_video(document: Document, format: str, most: int | None = None) -> tuple[bytes, bytes]:
    """Returns the video, and a PNG to stand as its poster."""
    renderer, scene = prepare(document, format)
    if most and (scale := most / max(scene.pages[0].pixels)) < 1:
        scene = replace(scene, pages=[page.scaled(scale) for page in scene.pages])
    # The last step is the finished picture, but a zoom's still is its first frame.
    still = scene.pages[0 if scene.motion.kind == "zoom" else -1]
    return renderer.to_bytes(scene), find_built_in("png").to_bytes(Scene([still], ""))
