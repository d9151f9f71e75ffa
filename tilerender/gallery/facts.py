"""What is known of a figure only once it is made. The state keeps it for later runs."""

from typing import NamedTuple

from ..compose.document import Document, Sheet
from ..scene.typeface import printable

_MOST_HOLES = 64


class Facts(NamedTuple):
    """All are text, and any may be empty."""

    size: str = ""  # As in "8 × 12"; or else "sheet" or "endless".
    holes: str = ""  # As in "0,0 7,7".
    themes: str = ""  # One to a line.
    # For a transparent figure: the page that its ink was chosen for, by day and by night.
    backing: str = ""
    night: str = ""


def gather_facts(document: Document) -> Facts:
    looks = [document.look, *(panel.look for panel in document.panels)]
    names = (printable(look.theme.name).replace("\n", " ") for look in looks)
    facts, panel = Facts(themes="\n".join(dict.fromkeys(names))), document.panel
    is_sheet = isinstance(document, Sheet)
    if document.look.transparent and not document.output.cut:
        by_night = document.look if is_sheet else panel.looks[-1]
        facts = facts._replace(
            backing=document.look.theme.background, night=by_night.theme.background
        )
    if is_sheet:
        return facts._replace(size="sheet")
    whole, holes = panel.arrangement.whole, panel.arrangement.holes
    shown = holes if panel.view.marked and len(holes) <= _MOST_HOLES else ()
    return facts._replace(
        size=panel.kind.name_size(whole),
        holes=" ".join(f"{row},{col}" for row, col in shown),
    )
