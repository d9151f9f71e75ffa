"""The interactive page as an element of someone else's page."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any

from ..compose.document import Document
from ..model.errors import InputError, locate_errors, quote
from ..options import values
from .saving import to_bytes

_CSS_LENGTH = re.compile(r"(\d+\.?\d*|\.\d+) ?(px|%|r?em|ex|ch|v[hw]|[cm]m|in|p[tc]|)")


class Frame(str):
    """The markup of an <iframe>, which a notebook displays and does not print."""

    @classmethod
    def of(cls, document: Document, style: str) -> "Frame":
        return cls.holding(to_bytes(document, "html").decode(), document.description, style)

    @classmethod
    def holding(
        cls, page: str, alt: str, style: str, classes: Sequence[str] = ("tiling",)
    ) -> "Frame":
        look = "min-width:min(100%,22rem);max-width:100%;"
        look += "box-sizing:border-box;border:1px solid #8884;border-radius:8px"
        return cls(
            f'<iframe class="{escape(" ".join(classes))}" title="{escape(alt)}" '
            f'style="{look};{escape(style)}" '
            f'srcdoc="{escape(page).replace(chr(10), "&#10;")}"></iframe>'
        )

    def _repr_html_(self) -> str:
        return f"<div>{self}</div>"  # IPython warns of a bare <iframe>.

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text("<interactive tiling>")


def css_size(width: Any, height: Any, scale: Any = None) -> str:
    """Either may be None. As in Sphinx, `scale` is a percentage of them."""
    with locate_errors("scale"):
        share = values.between(1, 10_000)(str(scale or 100).removesuffix("%")) / 100
    style = ""
    for side, length in (("width", width), ("height", height)):
        if length is not None:
            if not (found := _CSS_LENGTH.fullmatch(str(length))):
                raise InputError(
                    f'{side}: {quote(length)} is no length; write 300, "60%" or "20em"'
                )
            style += f"{side}:{float(found[1]) * share:g}{found[2] or 'px'};"
    return style
