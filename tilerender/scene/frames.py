"""Keeps a board's frame, which reaches past its cells, on a page that has too little margin."""

from collections.abc import Iterator
from dataclasses import replace

from .items import Rules
from .look import PageLook
from .page import Group, Page
from .page_setup import PageSetup
from .paths import Box

_SMALLEST_CELL = 12  # In pixels. On smaller ones a line would only tint the tiles.
_WIDEST_INSIDE = 0.14  # In cells.
_ROUNDING = 0.5  # A board moves by up to this, to stand on whole pixels.


def leave_room_for_frame(pictures: list[Group], setup: PageSetup) -> list[Group]:
    """Adds what the margins lack, on a page whose size is given and whose cell is not."""
    if not setup.margin or setup.cell or setup.fill or not (setup.paper or setup.width):
        return pictures
    width, height = pictures[0].width, pictures[0].height
    boxes = [box for each in pictures for rules in each.find(Rules) for box in rules.boxes]
    reach = [
        max(
            (overhang[side] for box in boxes if (overhang := _overhang(box, width, height))),
            default=0,
        )
        for side in range(4)
    ]
    cell = min(setup.paper[0] / width, setup.paper[1] / height) if setup.paper else 0
    cell = cell or (setup.width or 0) / width
    top, right, bottom, left = (
        max(0, out + (_ROUNDING - margin) / cell) if out > 1e-9 else 0
        for out, margin in zip(reach, setup.margin, strict=True)
    )
    if not top + right + bottom + left:
        return pictures
    return [picture.padded(top, right, bottom, left) for picture in pictures]


def draw_cropped_frame(look: PageLook, page: Page) -> Page:
    """Where the page ends with the cells, as its size in pixels may demand, the frame is drawn
    just inside them."""
    ground, cell = look.theme.ground, page.boards[0].cell if page.boards else 0
    if not (ground and look.frame) or cell < _SMALLEST_CELL:
        return page
    frames = (item for item in page.items if isinstance(item, Rules) and item.colour == ground)
    width = min(look.theme.frame + look.theme.gap / 2, _WIDEST_INSIDE) * cell
    if not (
        strips := [s for each in frames for b in each.boxes for s in _line_edges(b, page, width)]
    ):
        return page
    return replace(page, items=(*page.items, Rules(tuple(strips), ground)))


def _line_edges(box: Box, page: Page, width: float) -> Iterator[Box]:
    top, right, bottom, left = (out > width / 3 for out in _overhang(box, page.width, page.height))
    for is_cropped, y in ((top, 0), (bottom, page.height - width)):
        if is_cropped:
            yield Box(box.x, y, box.width, width)
    for is_cropped, x in ((left, 0), (right, page.width - width)):
        if is_cropped:
            yield Box(x, box.y, width, box.height)


def _overhang(box: Box, width: float, height: float) -> tuple[float, float, float, float]:
    """Returns how far it reaches past the top, the right, the bottom and the left."""
    return -box.y, box.x + box.width - width, box.y + box.height - height, -box.x
