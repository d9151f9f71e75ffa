"""The HTML of a picture. An <img>, a <video> or an <iframe> shares no ids or styles with a page."""

from collections.abc import Callable
from html import escape

from ...figure.previews import VIDEO_FORMATS, link_video, write_frame
from .fences import Fence
from .pictures import Picture

# An SVG with two themes shows the one of its image's colour scheme. A page that names none is
# light, whatever the system. Many themes switch only an attribute.
STYLE = """<style>
:where(html:not(:has(meta[name="color-scheme"]))) { color-scheme: light }
:is([data-theme="light"], .quarto-light) .tiling { color-scheme: light }
:is([data-theme="dark"], .quarto-dark) .tiling { color-scheme: dark }
@media (prefers-color-scheme: dark) { [data-theme="auto"] .tiling { color-scheme: dark } }
</style>"""

_FRAME_HEIGHT = 560, "px"
_OVER = "position:absolute;inset:0;width:100%;height:100%;margin:0;pointer-events:none"


def write_picture(fence: Fence, picture: Picture, link: Callable[[str], str]) -> str:
    """`link` returns the address of one of its files."""
    suffix, width, height = picture.name.rpartition(".")[2], fence.width, fence.height
    if suffix == "html":
        width, height = width or (100 * fence.scale, "%"), height or _FRAME_HEIGHT
    elif not (width or height):
        width = round(picture.width, 1), "px"
    sides = ("width", width), ("height", height)
    size = "".join(f"{side}:{length[0]:g}{length[1]};" for side, length in sides if length)
    if suffix == "html":
        return write_frame(picture.files[picture.name].decode(), picture.alt, size, fence.classes)
    if suffix in VIDEO_FORMATS:
        video, poster = map(link, picture.files)
        return link_video(video, poster, picture.alt, size, fence.classes)
    # The PyData theme dims any other image in dark mode, and puts white behind it.
    classes = *fence.classes, *["dark-light"] * ("dark_theme" in fence.recipe.options)
    fit = "display:block;margin:0;max-width:100%;max-height:none;object-fit:contain"
    fit += ";width:100%" * bool(width) + (";height:100%" if height else ";height:auto")
    words = picture.words and f'<svg aria-hidden="true" style="{_OVER}" {picture.words}</svg>'
    return (
        f'<span style="{size}display:inline-block;position:relative;max-width:100%">'
        f'<img class="{escape(" ".join(classes))}" alt="{escape(picture.alt)}" style="{fit}" '
        f'src="{escape(link(picture.name))}" />{words}</span>'
    )


def name_alignment(fence: Fence) -> str:
    return (fence.align or "centre").replace("centre", "center")
