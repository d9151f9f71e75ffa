"""Themes: their keys, and the TOML files that hold them."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from numbers import Real
from pathlib import Path
from typing import Any

from ..base.errors import (
    InputError,
    choice_parser,
    locate_errors,
    quote,
    spell_british,
    unknown_name_error,
)
from ..base.files import parse_toml, read_text, require_version
from ..base.vocabulary import HOLE_MARKS, SCHEME_NAMES, SHAPE_NAMES, TONES
from ..colours.values import Colour, Swatch, parse_colour, parse_typed_colours, write_colour
from ..readers.palettes import distinct, load_palette

FORMAT_VERSION = 1

ThemeSource = str | Path | Mapping[str, Any]

# A wheel holds the themes inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).parent.parent
_FOLDER = _PACKAGE / "themes" if (_PACKAGE / "themes").is_dir() else _PACKAGE.parent / "themes"


def _key(default: Any, parse: Callable[[Any], Any], meaning: str) -> Any:
    return field(default=default, metadata={"parse": parse, "meaning": meaning})


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"expected text in quotes, not {quote(value)}")
    return value


def _choice(default: str, what: str, names: Collection[str], meaning: str) -> Any:
    parse = choice_parser(what, names)
    return _key(default, lambda value: parse(_text(value)), f"{meaning}: {', '.join(names)}.")


def _palette(value: object) -> tuple[Colour, ...]:
    if not isinstance(value, list | tuple | str):
        raise InputError(f"expected a list of colours, not {quote(value)}")
    # Text is never a file's name here.
    return distinct(parse_typed_colours(value)) if isinstance(value, str) else load_palette(value)


def _auto_colour(meaning: str) -> Any:
    return _key(None, lambda v: None if v in (None, "none", "auto") else parse_colour(v), meaning)


def _auto_scheme(meaning: str) -> Any:
    return _key(None, lambda v: None if v in (None, "auto") else SCHEME_NAMES.parse(v), meaning)


def _length(default: float, most: float, meaning: str) -> Any:
    def parse(value: object) -> float:
        if isinstance(value, bool) or not isinstance(value, Real) or value < 0 or not value <= most:
            raise InputError(f"expected a number from 0 to {most}, not {quote(value)}")
        return float(value)

    return _key(default, parse, meaning)


@dataclass(frozen=True)
class Theme:
    """Lengths are in cells. Among tiles of many sizes they grow with the tile, up to a point."""

    name: str = ""
    description: str = _key("", _text, "One line for the list of themes.")
    palette: tuple[Colour, ...] = _key(
        (), _palette, "Tile colours. Golomb's tiling needs three; other tilings may need four."
    )
    # The three colourings and the shape are names, or in Python the user's functions.
    colouring: Any = _key(
        "minimal", SCHEME_NAMES.parse, f"How tiles get colours: {', '.join(SCHEME_NAMES.built_in)}."
    )
    large_colouring: Any = _auto_scheme('The colouring past side 128; "auto" is the one above.')
    mixed_colouring: Any = _auto_scheme(
        'The colouring of tiles of many sizes; "auto" is the first.'
    )
    tones: str = _choice("ramp", "tones", TONES, "How a picture's tiles get colours")
    background: Colour = _key("#ffffff", parse_colour, "The page.")
    ink: Colour = _key("#111111", parse_colour, "Text and lines on the page.")
    ground: Colour | None = _auto_colour('What shows between the tiles; "auto" is the page.')
    frame: float = _length(0.0, 1, "How far the ground reaches past the board, in cells.")
    shape: Any = _key("solid", SHAPE_NAMES.parse, f"The tile: {', '.join(SHAPE_NAMES.built_in)}.")
    gap: float = _length(0.08, 0.5, "The space between tiles, in cells.")
    radius: float = _length(0.12, 0.5, "The rounding of corners, in cells.")
    weight: float = _length(
        0.0, 0.7, "The width of the shape's bevel, shadow, arc or line; 0 suits it."
    )
    outline: float = _length(0.0, 0.2, "The width of a line round a solid, glass or hatched tile.")
    outline_colour: Colour | None = _auto_colour(
        'Outlines, hatching and glazed borders; "auto" is the ink.'
    )
    hole: str = _choice("dot", "hole mark", HOLE_MARKS, "The hole's mark")
    hole_colour: Colour | None = _auto_colour(
        'The mark and the ticks that point to it; "auto" is the ink.'
    )
    supertiles: float = _length(
        0.0, 0.9, "The heaviest supertile outline, as far as the gap has room; 0 for none."
    )
    supertile_colour: Colour | None = _auto_colour('Supertile outlines; "auto" is the ink.')

    @property
    def behind(self) -> Colour:
        """The colour that shows between the tiles."""
        return self.ground or self.background

    @property
    def colours(self) -> tuple[Colour, ...]:
        """All that it names."""
        marks = self.ground, self.outline_colour, self.hole_colour, self.supertile_colour
        return *self.palette, self.background, self.ink, *filter(None, marks)


KEYS = {key.name: key for key in fields(Theme) if key.metadata}


@cache
def theme_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in _FOLDER.glob("*.toml")))


def names_a_file(theme: str | Path, folder: Path = Path()) -> bool:
    return isinstance(theme, Path) or any(mark in theme for mark in "./\\")


def is_built_in(theme: ThemeSource) -> bool:
    return isinstance(theme, str) and not names_a_file(theme)


def load_theme(theme: ThemeSource) -> Theme:
    """Loads a built-in theme by its name, or the user's own from a path or a dict."""
    if isinstance(theme, Mapping):
        with locate_errors("theme"):
            base = {} if "palette" in theme else {"extends": "bauhaus"}
            return _from_table(base | {str(key): value for key, value in theme.items()}, "custom")
    if not names_a_file(theme):
        return _built_in(str(theme))
    path, where = Path(theme), f"theme file {str(Path(theme))!r}"
    table = parse_toml(read_text(path, "theme file"), where)
    with locate_errors(where):
        return _from_table(table, path.stem)


def starting_file(theme: Theme) -> str:
    """Returns the theme as TOML, with every key and what it means."""
    import json

    lines = [
        f"# A tilerender theme, starting from {json.dumps(theme.name)}. Use it with --theme FILE.",
        '# Every key but the palette may be left out; extends = "NAME" takes them from a built-in.',
        f"version = {FORMAT_VERSION}",
    ]
    for name, key in KEYS.items():
        value = _write_value(getattr(theme, name))
        written = json.dumps(value, ensure_ascii=False)
        lines += ["", f"# {key.metadata['meaning']}", f"{name} = {written}"]
    return "\n".join(lines) + "\n"


def _write_value(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(write_colour, value))
    return "auto" if value is None else write_colour(value) if isinstance(value, Swatch) else value


@cache
def _built_in(written: str) -> Theme:
    if (name := spell_british(written.lower())) not in theme_names():
        raise unknown_name_error("theme", written, theme_names())
    text = (_FOLDER / f"{name}.toml").read_text(encoding="utf-8")
    return _from_table(parse_toml(text, name), name)


def _from_table(table: dict[str, Any], name: str) -> Theme:
    require_version(table.pop("version", FORMAT_VERSION), FORMAT_VERSION)
    with locate_errors("extends"):
        base = _built_in(_text(table.pop("extends"))) if "extends" in table else Theme()
    values = {"name": _text(table.pop("name", name))}
    for written, value in table.items():
        if (key := spell_british(written).replace("-", "_")) not in KEYS:
            raise unknown_name_error("key", written, [*KEYS, "extends"])
        with locate_errors(written):
            values[key] = KEYS[key].metadata["parse"](value)
    if "colouring" in values:  # It is meant for every board, unless this theme says otherwise.
        base = replace(base, large_colouring=None, mixed_colouring=None)
    if "palette" in values:  # Its colours are meant, not shades of them.
        base = replace(base, large_colouring=None, tones="ramp")
    theme = replace(base, **values)  # type: ignore[arg-type]
    if not theme.palette:
        raise InputError('it has no palette; add one, or extends = "bauhaus"')
    return theme
