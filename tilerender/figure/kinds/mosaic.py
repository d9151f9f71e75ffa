"""A mosaic: its picture chooses the board's size, lays its tiles, and gives their colours."""

from dataclasses import dataclass, replace

from ...base.reuse import reusable
from ...colours.values import Colour, StrictPalette
from ...draw.shapes.built_in import JOINT_DARKNESS
from ...draw.theme import Theme, load_theme
from ...solving.feasibility import size_for_mosaic
from ...tiling.arrangement import Arrangement, Forecast
from ...tiling.splitting import split_fully
from ..mosaic.detail import DEFAULT_TILES, DetailLayout
from ..mosaic.photograph import Part, Photograph, Picture
from ..mosaic.tones import Foil, Joints, PictureColours
from ..options import values
from ..options.table import Options
from ..request import Request
from . import default_theme, find_kind
from .base import Kind
from .rectangle import Rectangle, Sizing, find_layout, needs_size

_DEFAULT_CONTRAST = 3.0
_WIDE = 1.05
# With these, tiles must stay as they were split, and not be turned.
_NEED_NESTING = (
    "animate=level animate=split order=centre-last steps step quadrants explode supertiles surround"
)
_open_photograph = reusable(Photograph)


@dataclass(frozen=True, repr=False)
class Mosaic(Kind):
    """An instance is a board in tiles of one size, which are turned to suit the picture."""

    board: Rectangle
    detail: DetailLayout

    @classmethod
    def fit_to_paper(cls, options: Options) -> Options:
        """A wide picture turns a standard paper, unless it lies within a shape."""
        if options.word is not None and options.surround != "image":
            return find_kind(replace(options, image=None)).fit_to_paper(options)
        if options.landscape is None and values.is_named(options.paper):
            return replace(options, landscape=_resolve_picture(options).aspect > _WIDE)
        return options

    @classmethod
    def from_options(cls, options: Options, request: Request) -> Kind:
        """The board is of the kind that it would be without the picture."""
        picture, size, tiles = _resolve_picture(options), options.size, options.tiles
        emphasis = options.detail
        if emphasis is not None and not isinstance(emphasis, str | tuple):
            emphasis = _open_photograph(emphasis, "detail")
        detail = DetailLayout(picture, emphasis, turns=not options.find(_NEED_NESTING))
        layout = detail if options.sizes in (None, "detail") else find_layout(options.sizes)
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
        return cls(board, detail) if detail.turns and not layout else board

    def forecast(self) -> Forecast | None:
        forecast = self.board.forecast()
        return forecast and forecast._replace(depth=None)

    @reusable
    def solve(self) -> Arrangement:
        tiled = self.board.lay_tiles()
        tiled = replace(tiled, given=split_fully(tiled.given))
        return self.board.finish(self.detail.turn(tiled, self.board.seed))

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
    if picture.photograph.may_be_clear:
        picture = replace(picture, background=theme.background)
    contrast = _DEFAULT_CONTRAST if options.contrast is None else options.contrast
    joints = (
        Joints(theme.gap, theme.radius, JOINT_DARKNESS)
        if theme.shape == "inlaid"
        else Joints(0, 0, 0)
    )
    palette = StrictPalette(theme.palette)
    return PictureColours(picture, tones, contrast, palette, options.seed, joints, foil)


def _resolve_picture(options: Options) -> Picture:
    photograph, crop = _open_photograph(options.image), options.crop
    keep = options.keep or (options.detail if isinstance(options.detail, tuple) else None)
    share = 1 if isinstance(crop, tuple) else 1 / (crop or 1)
    part = Part(*crop) if isinstance(crop, tuple) else Part().narrow(share, share, keep)
    if not photograph.may_be_clear:  # No theme shows through, so a new one need not solve it again.
        return Picture(photograph, part, keep, "#ffffff", cut_out=False)
    theme = load_theme(default_theme(options) if options.theme is None else options.theme)
    return Picture(photograph, part, keep, theme.background, options.transparent)
