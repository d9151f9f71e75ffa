"""A mosaic: its picture chooses the board's size, lays its tiles, and gives their colours."""

from dataclasses import dataclass, replace

from ...base.reuse import reusable
from ...colours.values import Colour, StrictPalette
from ...draw.theme import Theme, load_theme
from ...solving.feasibility import size_for_mosaic
from ...tiling.arrangement import Arrangement, Forecast
from ...tiling.splitting import split_fully
from ..mosaic.detail import DEFAULT_TILES, DetailLayout
from ..mosaic.photograph import Framing, Part, Photograph
from ..mosaic.tones import Foil, PictureColours
from ..options.table import Options
from ..request import Request
from . import default_theme, find_kind
from .base import Kind
from .rectangle import Rectangle, Sizing, find_layout, needs_size

_DEFAULT_CONTRAST = 3.0
# With these, tiles must stay as they were split, and not be turned.
_NEED_NESTING = (
    "animate=level animate=split order=centre-last steps step quadrants explode supertiles surround"
)
_open_photograph = reusable(Photograph)


@dataclass(frozen=True, repr=False)
class Mosaic(Kind):
    """An instance is a board in tiles of one size, which are turned to suit the picture."""

    board: Rectangle
    picture: DetailLayout

    @classmethod
    def from_options(cls, options: Options, request: Request) -> Kind:
        """The board is of the kind that it would be without the picture."""
        picture, size, tiles = _resolve_picture(options), options.size, options.tiles
        layout = picture if options.sizes in (None, "detail") else find_layout(options.sizes)
        aspect = request.page.inked_aspect if request.page.fill else None
        if needs_size(options):  # In tiles of one size, the board's size settles their number.
            count, holed = tiles or DEFAULT_TILES, options.hole not in (None, "none")
            size = size_for_mosaic(aspect or picture.aspect, count, bool(layout), holed)
            tiles = count if layout else None
        elif size is None and options.surround == "image":
            aspect = aspect or picture.aspect
        kind = find_kind(replace(options, image=None))
        assert issubclass(kind, Rectangle)
        board = kind.from_sizing(options, Sizing(size, layout, tiles, aspect))
        return cls(board, picture) if picture.turns and not layout else board

    def forecast(self) -> Forecast | None:
        forecast = self.board.forecast()
        return forecast and forecast._replace(depth=None)

    @reusable
    def solve(self) -> Arrangement:
        tiled = self.board.lay_tiles()
        tiled = replace(tiled, given=split_fully(tiled.given))
        return self.board.finish(self.picture.turn(tiled, self.board.seed))

    def shown_as(self, arrangement: Arrangement) -> type[Kind]:
        return self.board.shown_as(arrangement)


def take_colours(theme: Theme, surround: tuple[Colour, ...], options: Options) -> PictureColours:
    """Returns the colours that the picture gives to any board, solved or given."""
    picture, is_surround = _resolve_picture(options), options.surround == "image"
    usual = "natural" if options.theme is None else theme.tones
    tones = options.tones or ("ramp" if options.palette is not None and not is_surround else usual)
    foil = None
    if tones != "exact" and (options.word is not None or is_surround):
        foil = Foil(surround or (theme.background,), is_surround != options.invert)
    return PictureColours(
        picture.photograph,
        picture.framing,
        picture.cut_out,
        tones,
        _DEFAULT_CONTRAST if options.contrast is None else options.contrast,
        StrictPalette(theme.palette),
        theme.background,
        options.seed,
        foil,
    )


def _resolve_picture(options: Options) -> DetailLayout:
    """Returns the picture, in the form of the layout that follows it."""
    photograph, emphasis = _open_photograph(options.image), options.detail
    # No theme shows through an opaque picture, so a new theme need not solve it again.
    behind = "#ffffff"
    if photograph.may_be_clear:
        theme = default_theme(options) if options.theme is None else options.theme
        behind = load_theme(theme).background
    if emphasis is not None and not isinstance(emphasis, str | tuple):
        emphasis = _open_photograph(emphasis, "detail")
    cut_out, turns = (
        options.transparent and photograph.may_be_clear,
        not options.find(_NEED_NESTING),
    )
    return DetailLayout(photograph, _resolve_framing(options), behind, cut_out, emphasis, turns)


def _resolve_framing(options: Options) -> Framing:
    keep = options.keep or (options.detail if isinstance(options.detail, tuple) else None)
    if isinstance(options.crop, tuple):
        return Framing(Part(*options.crop), keep)
    share = 1 / (options.crop or 1)
    return Framing(Part().narrow(share, share, keep), keep)
