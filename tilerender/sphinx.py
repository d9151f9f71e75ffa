"""The Sphinx extension: `.. tiling:: 8`, with the command line's options."""

import os
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri
from sphinx.util.typing import ExtensionMetadata

from . import __version__
from .apps.embedding import (
    BOARD_OPTIONS,
    FRAME_HEIGHT,
    on_a_web_page,
    parse_format,
    recipe_for,
    site_options,
)
from .apps.recipes import Recipe, digest, source_digest
from .base.errors import InputError, TilerenderError, collect_warnings, locate_errors, warn
from .base.files import collect_inputs
from .base.writing import write_if_changed
from .draw.theme import load_theme, theme_names
from .figure.options.table import SPECS, VALUE_OPTIONAL, canonical
from .figure.previews import (
    VIDEO_FORMATS,
    Frame,
    Video,
    crop_if_huge,
    css_size,
    draw_video,
    thumbnail,
    without_tiny_labels,
)
from .figure.saving import to_bytes
from .figure.tilings import check

_logger = logging.getLogger(__name__)

# An SVG in an <img> obeys the image's colour scheme. Furo and its kin switch only an attribute.
_STYLE = """<style>
[data-theme="light"] .tiling { color-scheme: light }
[data-theme="dark"] .tiling { color-scheme: dark }
</style>"""

# These belong to the document, not to the picture.
_DOCUMENT_OPTIONS: dict[str, Callable[[str], Any]] = {
    "caption": directives.unchanged,
    "name": directives.unchanged,
    "class": directives.class_option,
    "width": directives.length_or_percentage_or_unitless,
    "height": directives.length_or_unitless,
    "scale": directives.percentage,
    "align": lambda value: directives.choice(
        (value or "").replace("centre", "center"), ("left", "center", "right")
    ),
    "format": parse_format,
}

# The files that are drawn for each format. Every builder takes the one that it likes best.
_FILES = {
    "svg": ("svg", "pdf", "png"),
    "html": ("svg", "pdf", "png"),
    "png": ("png",),
    "jpg": ("jpg",),
    "gif": ("gif", "pdf"),
    **dict.fromkeys(VIDEO_FORMATS, ("pdf", "png")),
}
# The endings of the files that take the picture's place in HTML.
_FOR_HTML = {"html": ("-page.html",)} | {
    format: (f"-video.{format}", "-poster.png") for format in VIDEO_FORMATS
}
_IMAGES = "_images"
_STAND_IN_PIXELS = 1200
_MOST_CELLS = 512**2  # In the picture that stands in for a page.


class _AnyOption(dict[str, Callable[[str], Any]]):
    """Lets every other name through, for tilerender to judge and to offer a "did you mean"."""

    def __missing__(self, name: str) -> Callable[[str], Any]:
        spec = SPECS.get(canonical(name))
        needs_value = spec and spec.metavar and name not in VALUE_OPTIONAL
        return lambda value: value or ("" if needs_value else True)


class TilingDirective(SphinxDirective):
    optional_arguments = 1
    final_argument_whitespace = True
    has_content = True  # The caption, as for `figure`.
    option_spec: ClassVar[dict[str, Callable[[str], Any]]] = _AnyOption(_DOCUMENT_OPTIONS)

    def run(self) -> list[nodes.Node]:
        with collect_warnings() as problems:
            try:
                result = [self._figure()]
            except TilerenderError as error:
                problems.append(str(error))
                self.env.note_reread()  # Or the next build would pass in silence.
                result = []
        for problem in problems:
            _logger.warning("tiling: %s", problem, location=self.get_location(), type="tilerender")
        return result

    def _figure(self) -> nodes.Node:
        with locate_errors("tilerender_defaults"):
            site = site_options(self.config.tilerender_defaults)
            own = {
                key: _parse_option(key, site.pop(key)) for key in _DOCUMENT_OPTIONS if key in site
            }
        given, caption = self._given(site)
        own |= {key: value for key, value in self.options.items() if key in _DOCUMENT_OPTIONS}
        with collect_inputs() as recipes:
            recipe, format = self._recipe(given, site), own.get("format", "svg")
        for path in (*recipes, *recipe.files):
            self.env.note_dependency(str(path))
        stem = _draw_files(recipe, format, Path(self.env.doctreedir, "tilerender"))
        image = nodes.image(
            uri=f"/{Path(os.path.relpath(stem, self.env.srcdir)).as_posix()}.*",
            alt=Path(f"{stem}-alt.txt").read_text(encoding="utf-8"),
            classes=["tiling", *own.get("class", [])],
            **{key: own[key] for key in ("width", "height", "scale") if key in own},
        )
        if format in _FOR_HTML:
            image["tiling_files"] = [stem.name + ending for ending in _FOR_HTML[format]]
        figure = nodes.figure("", image, **{key: own[key] for key in own.keys() & {"align"}})
        if text := own.get("caption") or caption:
            inline, messages = self.state.inline_text(text, self.lineno)
            figure.extend([nodes.caption(text, "", *inline), *messages])
        for node in (image, figure):
            self.set_source_info(node)
        self.add_name(figure)
        return figure

    def _given(self, site: dict[str, Any]) -> tuple[dict[str, Any], str]:
        """The picture's options, and the caption. If they name no board, a grid comes first."""
        given: dict[str, Any] = {
            "grid" if "\n" in text else "size": text for text in self.arguments
        }
        for key, value in self.options.items():
            if key not in _DOCUMENT_OPTIONS:
                given |= {key[3:]: False} if key.startswith("no-") else {key: value}
        lines = "\n".join(self.content).strip("\n").split("\n")
        grid = list(takewhile(str.strip, lines))
        if grid[1:] and not given.keys() & {*BOARD_OPTIONS, "recipe"} and _is_grid(grid, site):
            given["grid"], lines = "\n".join(grid), lines[len(grid) :]
        return given, "\n".join(lines).strip()

    def _recipe(self, given: dict[str, Any], site: dict[str, Any]) -> Recipe:
        folder, root = Path(self.env.doc2path(self.env.docname)).parent, Path(self.env.srcdir)
        if isinstance(names := given.get("recipe"), str):  # Each has a line.
            paths = [(root / name.lstrip("/"), name) for name in names.split("\n")]
            given["recipe"] = [p if name[:1] == "/" and p.exists() else name for p, name in paths]
        recipe = recipe_for(given, folder, site, root)
        # As elsewhere in Sphinx, a leading / is the source folder. A system's font has one too.
        rooted = {
            canonical(key): root / value[1:]
            for key, value in given.items()
            if isinstance(recipe.options.get(canonical(key)), Path) and value.startswith("/")
        }
        return Recipe(recipe.options | {key: path for key, path in rooted.items() if path.exists()})


def _is_grid(lines: list[str], site: dict[str, Any]) -> bool:
    """It may be only a caption, if the site names a board."""
    try:
        with locate_errors("no size is given, so the first paragraph must be a grid"):
            check("\n".join(lines))
    except InputError:
        if site.keys() & BOARD_OPTIONS:
            return False
        raise
    return True


def _parse_option(key: str, value: Any) -> Any:
    try:
        return _DOCUMENT_OPTIONS[key](str(value))
    except ValueError as error:
        raise InputError(f"{key}: {error}") from None


def _draw_files(recipe: Recipe, format: str, folder: Path) -> Path:
    """Draws what is not cached, and returns the stem of its files."""
    stem = folder / f"tiling-{format}-{recipe.fingerprint({})}"
    endings = [*(f".{suffix}" for suffix in _FILES[format]), *_FOR_HTML.get(format, ())]
    if not all(Path(f"{stem}{ending}").exists() for ending in (*endings, "-alt.txt", "-notes.txt")):
        with collect_warnings() as notes:
            files = _files(recipe, format)
        folder.mkdir(parents=True, exist_ok=True)
        for ending, data in (files | {"-notes.txt": "\n".join(notes).encode()}).items():
            write_if_changed(Path(f"{stem}{ending}"), data)  # Atomic: parallel readers may race.
    for note in Path(f"{stem}-notes.txt").read_text(encoding="utf-8").splitlines():
        warn(note)
    return stem


def _files(recipe: Recipe, format: str) -> dict[str, bytes]:
    """By the ending of each one's name."""
    document = recipe.document([format] if format in _FOR_HTML else _FILES[format])
    files = {"-alt.txt": document.description.encode()}
    if format == "html":
        files["-page.html"] = to_bytes(on_a_web_page(document, recipe), "html")
    elif format in VIDEO_FORMATS:
        files.update(zip(_FOR_HTML[format], draw_video(document, format), strict=True))
    if format in _FOR_HTML:  # What stands in for them can neither zoom nor move.
        document = without_tiny_labels(crop_if_huge(document, _MOST_CELLS))
    for suffix in _FILES[format]:
        if suffix == "png" and format != "png":  # Only for the builders that take nothing better.
            files[".png"] = thumbnail(without_tiny_labels(document), _STAND_IN_PIXELS)
        else:  # Steps stand side by side in a PDF too, since LaTeX shows only its first page.
            shown = on_a_web_page(document, recipe) if suffix == "svg" else document
            files[f".{suffix}"] = to_bytes(shown, suffix, "sheet" if suffix == "pdf" else None)
    return files


def _replace_pictures(app: Sphinx, tree: nodes.document, name: str) -> None:
    """In HTML, an interactive page or a video takes its picture's place."""
    if app.builder.format != "html" or "epub" in app.builder.name:
        return
    for image in [each for each in tree.findall(nodes.image) if "tiling_files" in each]:
        files = [Path(app.doctreedir, "tilerender", each) for each in image["tiling_files"]]
        markup = _make_video(app, name, image, files) if files[1:] else _make_frame(image, files[0])
        image.parent.replace(image, nodes.raw("", markup, format="html", tiling=True))


def _make_frame(image: nodes.image, page: Path) -> str:
    size = {"width": "100%", "height": FRAME_HEIGHT} | image.attributes
    if image.parent.get("align") in ("left", "right"):  # A float is only as wide as it is told.
        image.parent["width"], size["width"] = image.get("width", "60%"), "100%"
    style = css_size(size["width"], size["height"], size.get("scale"))
    return Frame.holding(page.read_text(encoding="utf-8"), image["alt"], style, image["classes"])


def _make_video(app: Sphinx, name: str, image: nodes.image, files: list[Path]) -> str:
    """Sphinx copies only pictures, so the video and its poster are put beside those here."""
    from PIL import Image

    (folder := Path(app.outdir, _IMAGES)).mkdir(parents=True, exist_ok=True)
    for file in files:
        write_if_changed(folder / file.name, file.read_bytes())
    here, width = app.builder.get_target_uri(name), image.get("width")
    video, poster = (relative_uri(here, f"{_IMAGES}/{file.name}") for file in files)
    if "scale" in image and not (width or "height" in image):
        with Image.open(files[1]) as still:
            width = still.width
    style = css_size(width, image.get("height"), image.get("scale"))
    return Video.linking(video, poster, image["alt"], style, image["classes"])


def _add_style(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    if tree and any(
        "tiling" in (*n["classes"], *n.attributes) for n in tree.findall(nodes.Element)
    ):
        context["metatags"] = context.get("metatags", "") + _STYLE


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_directive("tiling", TilingDirective)
    app.add_config_value("tilerender_defaults", {}, "env")
    app.connect("doctree-resolved", _replace_pictures)
    app.connect("html-page-context", _add_style)
    ourselves = source_digest() + repr([load_theme(name) for name in theme_names()])
    return {
        "version": __version__,
        "env_version": int(digest(ourselves.encode()), 16),  # Sphinx reads all anew if it changes.
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }
