"""The words and logos that the options ask for."""

from ..model.errors import located
from ..scene.page import Group
from ..scene.typeface import Typeface, printable
from ..scene.words import Words
from .options import Options


def words_for(options: Options, dpi: float) -> Words:
    logos: tuple[Group, ...] = ()
    if options.logo:
        from ..compose.logos import load_logo

        logos = tuple(map(load_logo, options.logo))
    with located("title-font"):
        typeface = Typeface.load(options.title_font) if options.title_font else None
    size = options.title_size.pixels(dpi) if options.title_size else None
    title, caption = printable(options.title), printable(options.caption)
    return Words(title, caption, options.legend, logos, options.title_at, size, typeface)
