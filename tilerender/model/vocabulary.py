"""The names among which options and themes choose. Light enough for `--help` to import."""

from collections.abc import Callable, Collection

from .errors import british, unknown

ORDERS = ("centre-first", "centre-last")
SCHEMES = ("minimal", "spread", "level", "orientation", "shell", "glow")
SHAPES = ("solid", "bevelled", "arc", "contour", "hatched")
HOLE_MARKS = ("dot", "square", "cross", "ring")
TEXT_STYLES = ("letters", "numbers", "ascii", "box", "blocks")

SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ", "0123456789n", strict=True))

JSON_FORMAT = "tilerender/tiling"
JSON_VERSION = 1


def choice(what: str, names: Collection[str]) -> Callable[[object], str]:
    """A parser that accepts one of the names, in either spelling."""

    def parse(value: object) -> str:
        name = british(str(value).strip().lower()).replace("beveled", "bevelled")
        if name not in names:
            raise unknown(what, value, names)
        return name

    return parse
