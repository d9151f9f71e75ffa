"""The Sphinx extension: `.. tiling:: 8`, with the command line's options."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import ExtensionMetadata

from . import __version__
from .api.figure import document_of
from .api.files import write_if_changed
from .api.options import SPECS, canonical
from .api.outputs import as_bytes
from .api.recipe import Recipe
from .model.errors import TilerenderError, collected_warnings
from .model.vocabulary import choice

_logger = logging.getLogger(__name__)

# An SVG in an <img> obeys the image's colour scheme. Furo and its kin switch only an attribute.
_STYLE = """<style>
[data-theme="light"] img.tiling { color-scheme: light }
[data-theme="dark"] img.tiling { color-scheme: dark }
</style>"""

# These belong to the document, not to the picture.
_DOCUMENT_OPTIONS: dict[str, Callable[[str], Any]] = {
    "caption": directives.unchanged,
    "name": directives.unchanged,
    "class": directives.class_option,
    "width": directives.length_or_percentage_or_unitless,
    "align": lambda value: directives.choice(
        (value or "").replace("centre", "center"), ("left", "center", "right")
    ),
    "format": choice("format", ("svg", "png", "jpg", "gif")),
}


class _AnyOption(dict[str, Callable[[str], Any]]):
    """Lets every other name through, for tilerender to judge and to offer a "did you mean"."""

    def __missing__(self, name: str) -> Callable[[str], Any]:
        spec = SPECS.get(canonical(name))
        return lambda value: value or ("" if spec and spec.metavar else True)


class TilingDirective(SphinxDirective):
    optional_arguments = 1
    final_argument_whitespace = True
    has_content = True  # The caption, as for `figure`.
    option_spec: ClassVar[dict[str, Callable[[str], Any]]] = _AnyOption(_DOCUMENT_OPTIONS)

    def run(self) -> list[nodes.Node]:
        recipe = self._recipe()
        for path in recipe.files:
            self.env.note_dependency(str(path))
        with collected_warnings() as problems:
            try:
                result = [self._figure(*self._pictures(recipe))]
            except TilerenderError as error:
                problems.append(str(error))
                self.env.note_reread()  # Or the next build would pass in silence.
                result = []
        for problem in problems:
            _logger.warning("tiling: %s", problem, location=self.get_location(), type="tilerender")
        return result

    def _recipe(self) -> Recipe:
        given = {key: value for key, value in self.options.items() if key not in _DOCUMENT_OPTIONS}
        given |= {"size": self.arguments[0]} if self.arguments else {}
        for switch in ("halo", "landscape", "trim"):
            if given.pop(f"no-{switch}", None):
                given[switch] = False
        recipe = Recipe.written_in(Path(self.env.doc2path(self.env.docname)).parent, given)
        # As elsewhere in Sphinx, a leading / is the source folder. A system's font has one too.
        rooted = {
            canonical(key): Path(self.env.srcdir, value[1:])
            for key, value in given.items()
            if isinstance(recipe.options[canonical(key)], Path) and value.startswith("/")
        }
        return Recipe(recipe.options | {key: path for key, path in rooted.items() if path.exists()})

    def _pictures(self, recipe: Recipe) -> tuple[str, str]:
        """Draws what is not cached. Returns a URI from which each builder picks its own format."""
        folder = Path(self.env.doctreedir, "tilerender")
        folder.mkdir(parents=True, exist_ok=True)
        chosen = self.options.get("format", "svg")
        formats = (chosen,) if chosen in ("png", "jpg") else (chosen, "pdf")
        stem = f"tiling-{formats[0]}-{recipe.fingerprint({})}"
        paths, alt = [folder / f"{stem}.{suffix}" for suffix in formats], folder / f"{stem}-alt.txt"
        if not all(path.exists() for path in (*paths, alt)):
            figure = recipe.figure()
            for path, suffix in zip(paths, formats, strict=True):
                # Steps stand side by side in a PDF too, since LaTeX shows only its first page.
                data = as_bytes(document_of(figure), suffix, "sheet" if suffix == "pdf" else None)
                write_if_changed(path, data)  # Atomic, so parallel readers may race to draw it.
            write_if_changed(alt, figure.alt.encode())
        relative = Path(os.path.relpath(folder / stem, self.env.srcdir)).as_posix()
        return f"/{relative}.*", alt.read_text(encoding="utf-8")

    def _figure(self, uri: str, alt: str) -> nodes.Node:
        image = nodes.image(uri=uri, alt=alt, classes=["tiling", *self.options.get("class", [])])
        if "width" in self.options:
            image["width"] = self.options["width"]
        figure = nodes.figure("", image)
        if "align" in self.options:
            figure["align"] = self.options["align"]
        if text := self.options.get("caption") or "\n".join(self.content).strip():
            inline, messages = self.state.inline_text(text, self.lineno)
            figure.extend([nodes.caption(text, "", *inline), *messages])
        for node in (image, figure):
            self.set_source_info(node)
        self.add_name(figure)
        return figure


def _add_style(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    if tree and any("tiling" in image["classes"] for image in tree.findall(nodes.image)):
        context["metatags"] = context.get("metatags", "") + _STYLE


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_directive("tiling", TilingDirective)
    app.connect("html-page-context", _add_style)
    return {"version": __version__, "parallel_read_safe": True, "parallel_write_safe": True}
