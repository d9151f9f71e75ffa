"""The Python-Markdown extension: a fence named `tiling`, whose body is TOML or a grid.

A fence is swapped for a token before any other extension sees it, and drawn only if the token
ends up at the start of a block. So it works with or without superfences, in lists, quotes and
footnotes, and stays text wherever Markdown makes it code.
"""

from pathlib import Path
from typing import Any

from markdown import Markdown
from markdown.extensions import Extension

from ..adapters.embedding import site_options
from .drawing import Drawer
from .fences import Fence, Finder


class TilingExtension(Extension):
    def __init__(self, **options: Any) -> None:
        self.config = {
            "base_path": [".", "Where files are found, outside MkDocs."],
            "defaults": [{}, "Options for every figure."],
        }
        super().__init__(**options)

    def extendMarkdown(self, md: Markdown) -> None:
        fences: list[Fence] = []
        site, base_path = site_options(self.getConfig("defaults")), self.getConfig("base_path")
        md.preprocessors.register(Finder(md, fences), "tiling", 31.5)
        md.postprocessors.register(Drawer(md, fences, site, Path(base_path)), "tiling", 1)


def makeExtension(**options: Any) -> TilingExtension:
    """Lets Markdown load it as "tilerender.markdown" too."""
    return TilingExtension(**options)
