"""Every option, declared once for the command line, Python, manifests, Sphinx and Markdown."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ...base.errors import (
    InputError,
    choice_parser,
    locate_errors,
    spell_british,
    unknown_name_error,
)
from ...base.files import note_input
from ...base.registry import Names
from ...base.vocabulary import (
    LAYOUT_NAMES,
    MAX_MIXED_TILES,
    ORDERS,
    PLACES,
    SCHEME_NAMES,
    SHAPE_NAMES,
    TEXT_STYLES,
    TONES,
    WORD_PLACES,
    Length,
)
from ...colours.values import parse_colour
from ...draw.theme import ThemeSource, names_a_file
from ...readers.palettes import names_a_palette_file
from ...text.names import names_a_font_file, split_face_name
from ...tiling.window import PATTERNS, Cell, Pattern, Shading, Window
from . import values
from .marks import ParsedMark, parse_marks
from .values import Shares

BOARD, LOOK, PAGE, WORDS, FIGURE, OUTPUT = "Board", "Look", "Page", "Words", "Figure", "Output"
REGION, MOSAIC, PRINT = "Region", "Mosaic", "Printing and cutting"
GROUPS = BOARD, REGION, LOOK, MOSAIC, PAGE, PRINT, WORDS, FIGURE, OUTPUT

# It tells whether a value that was written in a folder names a file, for galleries to follow.
_FileTest = Callable[[str, Path], bool]


class Spec(NamedTuple):
    """One row of the table."""

    group: str
    metavar: str  # It is empty for a flag.
    parse: Callable[[Any], Any] | values.between
    help: str = ""
    default: Any = None
    choices: Collection[str] = ()
    names_a_file: _FileTest | None = None

    def means(self, help: str) -> Any:
        """Returns the field of `Options` that this row declares."""
        return field(default=self.default, metadata={"spec": self._replace(help=help)})

    def full_help(self, with_plugins: bool = True) -> str:
        choices = self.choices
        if isinstance(choices, Names) and not with_plugins:
            choices = choices.built_in
        return f"{self.help}: {', '.join(choices)}." if choices else self.help


def _file(*row: Any, when: _FileTest = lambda *_: True, default: Any = None) -> Spec:
    return Spec(*row)._replace(default=default, names_a_file=when)


def _flag(group: str, help: str, default: bool | None = False) -> Any:
    return Spec(group, "", values.flag, default=default).means(help)


def _choice(group: str, what: str, names: tuple[str, ...]) -> Spec:
    return Spec(group, "NAME", choice_parser(what, names), choices=names)


# Several options take each of these.
_THEME = _file(LOOK, "NAME|FILE", values.theme, when=names_a_file)
_FONT = _file(WORDS, "FILE|NAME", values.name_or_path, when=names_a_font_file)
_TEXT = Spec(WORDS, "TEXT", values.text, default="")
_SIZE_OF_WORDS = Spec(WORDS, "LENGTH", values.positive_length)


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Options:
    """The parsed values. None leaves the choice to `resolve` and the kinds."""

    def __init__(self, **given: Any) -> None:
        # The class holds the defaults. Compiling a parameter for each would slow every command.
        vars(self).update(given)

    # The first argument of `render`, and Python's `fills`. They are judged where they are used.
    size: Any = None
    fills: Any = None

    def find(self, terms: str) -> str | None:
        """Returns the first of the terms that holds. Spaces part them.

        A term is `name`, `name=value` or `name!=value`. None holds of an option that is left out.
        """
        for term in terms.split():
            name, test, wanted = split_term(term)
            value = getattr(self, name)
            if value is False or value is (SPECS[name].default if name in SPECS else None):
                continue
            is_equal = isinstance(value, str | float) and str(value) == wanted
            if not test or is_equal == (test == "="):
                return term
        return None

    @property
    def tiling(self) -> bool:
        """Whether the first argument of `render` is no size, but a tiling or a grid of one."""
        is_laid = isinstance(self.size, list) or hasattr(self.size, "tile_at")
        return is_laid or bool(getattr(self.size, "ndim", None))

    @property
    def holes(self) -> bool:
        """Whether several are given."""
        return isinstance(self.hole, tuple) and len(self.hole) > 1

    @property
    def cuts(self) -> bool:
        """Whether a picture is to show only the lines to cut along."""
        return self.cut or self.clearance is not None or self.tray

    @property
    def true_cell(self) -> Length | None:
        """The cell, if it is given in a real unit."""
        return self.cell if self.cell and self.cell.unit != "px" else None

    hole: tuple[Cell, ...] | str | Shares | None = Spec(BOARD, "R,C", values.holes).means(
        "The missing cell, as in 2,5 or 30%,60%, or 'random'. Repeat the option for more holes. "
        "Left out, it is 0,0, or where tiles are smallest. If whole tiles can cover the board, "
        "there is none."
    )
    seed: int = Spec(BOARD, "TEXT", values.seed, default=0).means(
        "Another number or name gives another picture, wherever chance plays a part. Default: 0."
    )
    order: str | None = _choice(BOARD, "order", ORDERS).means(
        "The order in which tiles are laid and numbered"
    )
    window: Window | None = Spec(BOARD, "ROW,COL,ROWSxCOLS", values.window).means(
        "Draw only this part of the board."
    )
    # An input of several lines is the grid itself.
    input: str | Path | None = _file(
        BOARD, "FILE", values.name_or_path, when=lambda value, folder: "\n" not in value
    ).means("Draw the tiling in this file ('-' for standard input) in place of solving one.")
    board: int | None = Spec(BOARD, "K", values.at_least(1)).means(
        "Which board to take, if the input holds several. The first is 1."
    )
    pieces: str | None = _choice(BOARD, "kind of pieces", ("l", "any")).means(
        "The input's pieces: Ls, or any polyominoes"
    )
    empty: str | None = Spec(BOARD, "LABEL", values.text).means(
        "The label of the input's cells that no piece covers, or 'none'."
    )
    solution: int | None = Spec(BOARD, "K", values.at_least(1, 100_000)).means(
        "Draw the Kth of all the board's tilings."
    )
    sizes: Any = Spec(BOARD, "NAME", values.layout, choices=LAYOUT_NAMES).means(
        "Tiles of one size, or of many"
    )
    tiles: int | None = Spec(BOARD, "N", values.at_least(1, MAX_MIXED_TILES)).means(
        "About how many tiles to lay, with --sizes or --image."
    )
    toward: Cell | str | Shares | None = Spec(BOARD, "R,C|PLACE", values.place).means(
        "Where tiles are smallest: a cell, DOWN%,ACROSS%, or a place such as centre or top-left. "
        "The default is the hole for focus, and the top for fade."
    )
    repeat: bool = _flag(
        BOARD, "Make one unit of a seamless pattern. With --paper, its copies fill the page."
    )

    region: Any = _file(REGION, "FILE|SHAPE", values.region, when=values.names_a_mask_file).means(
        "The shape to tile: a text mask, a picture, an SVG, disc:D, aztec:N or ell:N."
    )
    word: str | None = Spec(REGION, "TEXT", values.text).means("Tile these letters.")
    line_spacing: float | None = Spec(REGION, "EMS", values.between(0.5, 3)).means(
        "From one baseline of a word to the next, as in 1.2. By default the lines are set close."
    )
    letter_spacing: float | None = Spec(REGION, "EMS", values.between(-0.2, 1)).means(
        "More space between a word's letters, as in 0.1."
    )
    edge: str | None = _choice(REGION, "edge", ("cells", "smooth")).means(
        "Keep tiles whole, or cut them along the shape's true outline"
    )
    invert: bool = _flag(REGION, "Swap the region's inside and outside.")
    trim: bool | None = _flag(
        REGION,
        "Leave out the fewest cells that let the shape be tiled. Words and pictures are trimmed "
        "by default.",
        None,
    )
    shuffle: bool = _flag(REGION, "Lay a rectangle's tiles at random, with no pattern.")
    surround: str | Path | tuple[str, ...] | None = _file(
        REGION,
        "COLOURS|FILE",
        values.palette,
        when=lambda value, folder: value != "image" and names_a_palette_file(value, folder),
    ).means("Tile the rest of the rectangle too, in this palette. 'image' puts the --image there.")

    theme: ThemeSource | None = _THEME.means(
        "A built-in theme or a TOML file. The default is bauhaus. With --image it is mosaic, and "
        "with --repeat wrapping."
    )
    dark_theme: ThemeSource | None = _THEME.means(
        "The theme that an SVG switches to on a dark page."
    )
    palette: str | Path | tuple[str, ...] | None = _file(
        LOOK, "COLOURS|FILE", values.palette, when=names_a_palette_file
    ).means("Your own colours: a list of CSS colours, a Coolors link or a palette file.")
    colouring: Any = Spec(LOOK, "NAME", SCHEME_NAMES.parse, choices=SCHEME_NAMES).means(
        "How tiles get their colours"
    )
    shape: Any = Spec(LOOK, "NAME", SHAPE_NAMES.parse, choices=SHAPE_NAMES).means(
        "How a tile is drawn"
    )
    gap: float | None = Spec(LOOK, "CELLS", values.between(0, 0.5)).means(
        "The space between tiles, up to 0.5."
    )
    radius: float | None = Spec(LOOK, "CELLS", values.between(0, 0.5)).means(
        "The rounding of corners, up to 0.5."
    )
    weight: float | None = Spec(LOOK, "CELLS", values.between(0, 0.7)).means(
        "The width of a shape's bevel or line, up to 0.7."
    )
    supertiles: float | None = Spec(LOOK, "WIDTH", values.between(0, 0.9)).means(
        "Outline the large Ls that the tiles form. WIDTH is in cells of a board of side 64. The "
        "gaps widen to fit."
    )
    halo: bool | None = _flag(
        LOOK,
        "Make the hole easy to find, by paling the tiles round it. It needs a side of 20 or "
        "more. Such boards also have ticks in the margin, which --no-halo removes.",
        None,
    )
    background: str | None = Spec(LOOK, "COLOUR", parse_colour).means(
        "The page's colour, in place of the theme's."
    )
    ink: str | None = Spec(LOOK, "COLOUR", parse_colour).means(
        "The colour of text and lines, in place of the theme's."
    )
    transparent: bool = _flag(LOOK, "Leave the background out.")

    image: Any = _file(MOSAIC, "FILE", values.picture).means(
        "Make a mosaic of this picture. SIZE may then be left out."
    )
    keep: tuple[float, float] | None = Spec(MOSAIC, "PLACE", values.point).means(
        "The part to keep if the picture is cropped: top, left and so on, or DOWN%,ACROSS%."
    )
    crop: float | tuple[float, ...] | None = Spec(MOSAIC, "ZOOM|PART", values.crop).means(
        "Zoom in on the picture, as in 1.5. Or take one part of it: TOP%,LEFT%,HEIGHT%xWIDTH%."
    )
    detail: Any = _file(
        MOSAIC, "PLACE|FILE", values.emphasis, when=values.names_a_picture_file
    ).means(
        "Where tiles are smallest: DOWN%,ACROSS%, the light parts of a grey mask, or 'even'. "
        "The default favours the middle."
    )
    tones: str | None = _choice(MOSAIC, "tones", TONES).means(
        "Use the picture's colours, a ramp through the palette, or only the palette's own"
    )
    contrast: float | None = Spec(MOSAIC, "D", values.between(0, 25)).means(
        "How much neighbouring tiles must differ in colour, in CIE76. Default: 3."
    )

    cell: Length | None = Spec(PAGE, "LENGTH", values.cell_size).means(
        "The side of one cell: in pixels, as in 24 or 0.5, or with a unit, as in 20mm."
    )
    width: Length | None = Spec(PAGE, "LENGTH", values.positive_length).means(
        "The figure's width, as in 84mm. The height follows. With --paper, it stands on that page."
    )
    columns: int | None = Spec(PAGE, "N", values.at_least(1)).means(
        "How many steps, or figures of a sheet, stand in a row."
    )
    letters: bool = _flag(PAGE, "Letter the figures of a sheet (a), (b), (c).")
    between: tuple[str, ...] | None = Spec(PAGE, "SIGNS", values.captions).means(
        "A sign between the figures of a sheet, as in →. Part several by |, as in '+|='."
    )
    margin: tuple[Length, ...] | None = Spec(PAGE, "LENGTHS", values.margins).means(
        "The space round the picture, in px, mm, cm, in or pt. Give one length, or up to four: "
        "top, right, bottom, left."
    )
    paper: tuple[Length, Length] | None = Spec(PAGE, "SIZE", values.paper).means(
        "The page's size: A0 to A6, Letter, Legal, Tabloid, or WxH with a unit, as in 50x70cm."
    )
    landscape: bool | None = _flag(
        PAGE,
        "Turn the paper so that it is wider than it is tall. A wide image or word does by default.",
        None,
    )
    dpi: float | None = Spec(PAGE, "N", values.between(1, 10_000)).means(
        "Pixels to an inch. The default is 300 with --paper, and otherwise 96."
    )
    fill_page: bool = _flag(PAGE, "Cover the whole paper with tiles. The board is cropped to fit.")
    bleed: Length | None = Spec(PAGE, "LENGTH", values.length_with_unit).means(
        "How far the ink runs past the cut, as in 3mm."
    )
    crop_marks: bool = _flag(PAGE, "Mark where the print shop is to cut the paper.")

    print_on: tuple[Length, Length] | None = Spec(PRINT, "SIZE", values.paper).means(
        "Lay a PDF on sheets of this paper, such as A4. A large page is split, to glue together. "
        "Small pages stand side by side, to cut out."
    )
    cmyk: bool = _flag(PRINT, "Write a PDF's colours as device CMYK.")
    icc: Path | None = _file(PRINT, "FILE", values.path).means(
        "Write a PDF in CMYK, converted through the print shop's ICC profile."
    )
    pdfx: bool = _flag(PRINT, "Write PDF/X-4. It needs --icc.")
    cut: bool = _flag(PRINT, "Draw only the lines to cut along, for a laser. A .dxf always does.")
    clearance: Length | None = Spec(PRINT, "LENGTH", values.length_with_unit).means(
        "Cut each piece by itself, this far from the next, as in 0.2mm."
    )
    tray: bool = _flag(PRINT, "Also cut a frame and a base that hold the pieces.")

    title: str = _TEXT.means("The heading, in large bold type.")
    subtitle: str = _TEXT.means(
        "A second line, such as a date. Its size lies between --title-size and --text-size."
    )
    caption: str = _TEXT.means("Smaller text under the title.")
    tex_math: bool = _flag(WORDS, "Typeset what stands between two $ as maths, as in $2^n$.")
    legend: bool = _flag(WORDS, "Add a legend that says what the colours mean.")
    font: str | Path | None = _FONT.means(
        "A font for all text: a TTF, OTF or WOFF file, or an installed family."
    )
    title_font: str | Path | None = _FONT.means("A font for the title alone.")
    title_size: Length | None = _SIZE_OF_WORDS.means("The size of the title's type, as in 96pt.")
    text_size: Length | None = _SIZE_OF_WORDS.means(
        "The size of captions, the legend and all numbers, as in 8pt."
    )
    title_at: str | None = _choice(WORDS, "place", WORD_PLACES).means("Where the words stand")
    align: str | None = _choice(WORDS, "place", tuple(PLACES)).means(
        "How lines align, and where a --word lies in a surround"
    )
    logo: tuple[Any, ...] = _file(WORDS, "FILE", values.pictures, default=()).means(
        "A PNG, JPEG or SVG to set beside the words. Repeat the option for more logos."
    )
    logo_size: Length | None = _SIZE_OF_WORDS.means("The height of the tallest logo, as in 15mm.")
    alt: str = _TEXT.means("Alternative text, for screen readers. The default describes the board.")

    labels: bool = _flag(FIGURE, "Number the tiles in placement order.")
    keys: bool = _flag(FIGURE, "Print each colour's key on its tiles, for a plan to build from.")
    coordinates: bool = _flag(FIGURE, "Number the rows and columns.")
    quadrants: bool = _flag(FIGURE, "Draw the lines between the four quadrants.")
    highlight: tuple[int | Cell, ...] = Spec(FIGURE, "TILES", values.tiles, default=()).means(
        "Pick out tiles, by number or by a cell, as in '1 7 2,5'."
    )
    mark: tuple[ParsedMark, ...] = Spec(FIGURE, "MARK", parse_marks, default=()).means(
        "Explain a place; may repeat. As in 'outline ne', 'note 3,3: one tile', 'arrow 0,0 hole' "
        "or 'brace top: 8 cells'."
    )
    blank: bool = _flag(
        FIGURE, "Draw the board with no tiles. Any board will do, even one that cannot be tiled."
    )
    placed: int | None = Spec(FIGURE, "K", values.at_least(0)).means("Show only the first K tiles.")
    shade: Shading | None = Spec(FIGURE, "PATTERN|CELLS", values.shading).means(
        f"Shade cells: {', '.join(PATTERNS)}, rows that repeat as in '#./..' or '12/21', or "
        "'0,0 2,2'."
    )
    shade_colours: tuple[str, ...] | None = Spec(FIGURE, "COLOURS", values.colours).means(
        "A colour for each symbol of the shading's pattern."
    )
    cell_labels: Pattern | None = Spec(FIGURE, "PATTERN", values.cell_labels).means(
        "Write in the cells. Give rows that repeat, as in 'ab/ba'. With no value, it writes the "
        "symbols of --shade."
    )
    explode: bool = _flag(FIGURE, "Pull the four quadrants apart round the centre tile.")
    step: int | None = Spec(FIGURE, "K", values.at_least(0)).means(
        "Show the state after K levels of the recursion."
    )
    steps: bool = _flag(
        FIGURE, "Show every step: as panels, as PDF pages, or as frames of an animation."
    )
    step_captions: tuple[str, ...] | None = Spec(FIGURE, "TEXTS", values.captions).means(
        "Your own captions for the steps, parted by |, as in 'Start|Step {step}'. 'none' leaves "
        "them out."
    )
    animate: str | None = _choice(FIGURE, "animation", ("level", "tile", "split", "zoom")).means(
        "What moves in a .gif, .webp, .apng, .mp4 or .webm"
    )
    frame_ms: int | None = Spec(FIGURE, "MS", values.at_least(20, 60_000)).means(
        "How many milliseconds each step lasts. In a zoom, a step is one doubling."
    )
    motion: str | None = _choice(FIGURE, "motion", ("smooth", "cuts")).means(
        "Whether tiles move between an animation's steps"
    )

    style: str | None = _choice(OUTPUT, "style", TEXT_STYLES).means("The style of text output")
    engine: str | None = Spec(OUTPUT, "NAME", values.engine).means(
        "'cairo' writes PDF through CairoSVG; 'beamer' writes TikZ with an overlay for each step."
    )
    editable: bool = _flag(OUTPUT, "Write an SVG with layers, a path for each tile and live text.")
    standalone: bool = _flag(OUTPUT, "Write a whole LaTeX document, not a fragment.")
    format_option: tuple[tuple[str, Any], ...] = Spec(
        OUTPUT, "NAME=VALUE", values.settings, default=()
    ).means("An option of a plug-in renderer; may repeat.")


REPEATING = ("highlight", "hole", "logo", "mark", "format_option")
VALUE_OPTIONAL = ("shade", "cell_labels")  # Given with no value, it is true.

SPECS: dict[str, Spec] = {
    option.name: option.metadata["spec"] for option in fields(Options) if option.metadata
}

SHEET_OPTIONS = {name for name, spec in SPECS.items() if spec.group in (PAGE, PRINT, WORDS, OUTPUT)}
SHEET_OPTIONS -= {"fill_page", "legend", "tray"}
SHEET_OPTIONS |= {"theme", "background", "ink", "transparent"}
ONLY_OF_SHEETS = "letters", "between"


def parse_options(given: Mapping[str, Any]) -> Options:
    """Parses each value by itself. The rules between options are left to `resolve`."""
    parsed = {}
    for written, value in given.items():
        if (name := canonical(written)) in ("size", "fills"):
            parsed[name] = value
        elif name == "data":
            raise InputError("data makes many figures; use render -o, a manifest or render_rows()")
        elif name not in SPECS:
            raise unknown_name_error("option", written, SPECS)
        elif value is not None:
            with locate_errors(written.replace("_", "-")):
                parsed[name] = SPECS[name].parse(values.require_printable(value))
    return Options(**parsed)


def note_inputs(options: Options) -> None:
    """Notes every file that the options name, before any is read."""
    for name, value in vars(options).items():
        names_a_file = name in SPECS and SPECS[name].names_a_file
        for each in value if name == "logo" else [value] if names_a_file else []:
            if not isinstance(each, str | Path):
                note_input(each)
            elif isinstance(each, Path) or (names_a_file and names_a_file(each, Path())):
                note_input(each if each == "-" else split_face_name(Path(each))[0])


def describe_options(names: Collection[str]) -> str:
    """Returns a list of these options with their help, for a docstring."""
    lines, group = [], None
    for name, spec in sorted(SPECS.items(), key=lambda row: GROUPS.index(row[1].group)):
        if name in names:
            if spec.group != group:
                lines += ["", f"    {(group := spec.group)}"]
            # Looking for plug-ins would slow every import.
            lines.append(f"      {name}: {spec.full_help(with_plugins=False)}")
    return "\n".join(lines[1:])


@cache
def split_term(term: str) -> tuple[str, str, str]:
    """Returns an option's name, and any test with its value."""
    name, test, value = term.partition("!=" if "!=" in term else "=")
    return name, test, value


def canonical(name: str) -> str:
    return spell_british(name).replace("-", "_")
