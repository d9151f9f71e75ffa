"""Sets logos in a row."""

from .page import Child, Group

_SPACING = 1 / 3  # Of the height that a square logo has.


def set_logos(logos: tuple[Group, ...], square: float, width: float) -> Group:
    """`square` is the height of a square logo. The row shrinks if it is wider than `width`."""
    heights = [square * weigh_logo(logo) for logo in logos]
    items: list[Child] = []
    x = 0.0
    for logo, height in zip(logos, heights, strict=True):
        items.append(logo.at(x, (max(heights) - height) / 2, height / logo.height))
        x += logo.width * height / logo.height + _SPACING * square
    row = Group(tuple(items), max(0, x - _SPACING * square), max(heights, default=0))
    return row.scaled(min(1, width / (row.width or 1))) if logos else row


def weigh_logo(logo: Group) -> float:
    """Returns its height beside a square logo's. A wide one is lower, so that they weigh alike."""
    return float(min(1, (logo.height / logo.width) ** 0.45))
