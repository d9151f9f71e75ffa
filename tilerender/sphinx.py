"""The Sphinx extension: `.. tiling:: 8`, with the command line's options."""

import os
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri
from sphinx.util.typing import ExtensionMetadata

from . import __version__
from .apps.documents import pictures
from .apps.documents.fences import OF_THE_DOCUMENT, Fence, make_fence, site_options
from .apps.documents.pictures import PRINT, STYLE, WEB, WITHOUT_SCRIPTS, Picture, write_picture
from .apps.recipes import BOARD_OPTIONS, digest, source_digest
from .base.errors import InputError, TilerenderError, collect_warnings, locate_errors
from .base.files import collect_inputs
from .base.writing import save_files
from .draw.theme import load_theme, theme_names
from .figure.options.table import SPECS, VALUE_OPTIONAL, canonical
from .figure.tilings import check

_CACHE = "tilerender"  # Among the doctrees.
_logger = logging.getLogger(__name__)


class _Pending(nodes.General, nodes.Element):
    """It holds a fence until it is known which builder is to show it."""


class _AnyOption(dict[str, Callable[[str], Any]]):
    """Lets every other name through, for tilerender to judge and to offer a "did you mean"."""

    def __missing__(self, name: str) -> Callable[[str], Any]:
        spec = SPECS.get(canonical(name))
        needs_value = name in OF_THE_DOCUMENT or (
            spec and spec.metavar and name not in VALUE_OPTIONAL
        )
        return lambda value: value or ("" if needs_value else True)


class TilingDirective(SphinxDirective):
    optional_arguments = 1
    final_argument_whitespace = True
    has_content = True  # The caption, as for `figure`.
    option_spec: ClassVar[dict[str, Callable[[str], Any]]] = _AnyOption(
        caption=directives.unchanged
    )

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
        given, caption = self._given(site)
        folder, root = Path(self.env.doc2path(self.env.docname)).parent, Path(self.env.srcdir)
        given = {key: _lead_from(root, canonical(key), value) for key, value in given.items()}
        with collect_inputs() as recipes:
            fence = make_fence(given, folder, site, root)
        for path in (*recipes, *fence.recipe.files):
            self.env.note_dependency(str(path))
        _draw(fence, self.env)  # Its mistakes show now.
        figure = nodes.figure("", _Pending(fence=fence))
        if text := fence.caption or caption:
            inline, messages = self.state.inline_text(text, self.lineno)
            figure.extend([nodes.caption(text, "", *inline), *messages])
        if fence.align:
            figure["align"] = fence.side
        for node in (figure, *figure.children[:2]):  # gettext skips a caption with no source.
            self.set_source_info(node)
        self.add_name(figure)
        return figure

    def _given(self, site: dict[str, Any]) -> tuple[dict[str, Any], str]:
        """The picture's options, and the caption. If they name no board, a grid comes first."""
        given: dict[str, Any] = {
            "grid" if "\n" in text else "size": text for text in self.arguments
        }
        for key, value in self.options.items():
            given |= {key[3:]: False} if key.startswith("no-") else {key: value}
        lines = "\n".join(self.content).strip("\n").split("\n")
        grid = list(takewhile(str.strip, lines))
        if grid[1:] and not given.keys() & {*BOARD_OPTIONS, "recipe"} and _is_grid(grid, site):
            given["grid"], lines = "\n".join(grid), lines[len(grid) :]
        return given, "\n".join(lines).strip()


def _lead_from(root: Path, option: str, value: Any) -> Any:
    """As elsewhere in Sphinx, a leading / is the source folder. A system's font has one too."""
    names_files = option == "recipe" or (option in SPECS and SPECS[option].names_a_file)
    if not (names_files and isinstance(value, str)):
        return value
    names = value.split("\n") if option == "recipe" else [value]  # Each recipe has a line.
    found = [root / x[1:] if x[:1] == "/" and (root / x[1:]).exists() else x for x in names]
    return found if option == "recipe" else found[0]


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


def _choose_medium(app: Sphinx) -> None:
    """It is kept in the environment, where directives find it."""
    builder, medium = app.builder, WEB
    if builder.format == "latex":
        medium = PRINT
    elif "epub" in builder.name:
        medium = WITHOUT_SCRIPTS
    elif builder.format != "html":
        medium = WEB._replace(suffixes=("png", "jpg"))
    vars(app.env)["tilerender_medium"] = medium


def _draw(fence: Fence, env: BuildEnvironment) -> Picture:
    return pictures.draw_once(fence, vars(env)["tilerender_medium"], Path(env.doctreedir, _CACHE))


def _place_pictures(app: Sphinx, tree: nodes.document, name: str) -> None:
    def link(file: str) -> str:
        save_files({file: picture.files[file]}, Path(app.outdir, "_images"))
        return relative_uri(app.builder.get_target_uri(name), f"_images/{file}")

    for node in list(tree.findall(_Pending)):
        try:
            with collect_warnings():  # They were given when it was read.
                picture = _draw(fence := node["fence"], app.env)
        except TilerenderError as error:  # It was read for another builder.
            _logger.warning("tiling: %s", error, location=node, type="tilerender")
            node.replace_self([])
            continue
        if vars(app.env)["tilerender_medium"] != WEB:
            node.replace_self(_make_image(fence, picture, app.env, name))
            continue
        if fence.align in ("left", "right") and not picture.width:  # A float has no width to fill.
            node.parent["width"] = "{:g}{}".format(*fence.width or (60, "%"))
            fence = fence._replace(width=(100, "%"))
        markup = write_picture(fence, picture, link)
        node.replace_self(nodes.raw("", markup, format="html", tiling=True))


def _make_image(fence: Fence, picture: Picture, env: BuildEnvironment, page: str) -> nodes.image:
    file = Path(env.doctreedir, _CACHE, picture.name)
    uri = Path(os.path.relpath(file, env.srcdir)).as_posix()
    env.images.add_file(page, uri)
    image = nodes.image(uri=uri, candidates={"*": uri}, alt=picture.alt, classes=[*fence.classes])
    width = fence.width or (None if fence.height else (round(picture.width), "px"))
    for side, length in ("width", width), ("height", fence.height):
        if length:
            image[side] = "{:g}{}".format(*length)
    return image


def _add_style(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    if tree and any("tiling" in node for node in tree.findall(nodes.raw)):
        context["metatags"] = context.get("metatags", "") + STYLE


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_directive("tiling", TilingDirective)
    app.add_config_value("tilerender_defaults", {}, "env")
    app.connect("builder-inited", _choose_medium)
    app.connect("doctree-resolved", _place_pictures)
    app.connect("html-page-context", _add_style)
    ourselves = source_digest() + repr([load_theme(name) for name in theme_names()])
    return {
        "version": __version__,
        "env_version": int(digest(ourselves.encode()), 16),  # Sphinx reads all anew if it changes.
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }
