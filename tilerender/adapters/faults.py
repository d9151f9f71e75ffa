"""A picture of a checked tiling: its sound tiles, with its faults marked and a few named."""

from typing import Any

from ..api.pipeline import build_document
from ..checking.report import Report
from ..compose.document import Document
from ..options.table import parse_options


def draw_faults(report: Report, *, theme: str | None = None, **options: Any) -> Document:
    faults = report.faults
    # Labels can be any character, and the picture must not fail for want of a glyph.
    lines = [str(fault).encode("ascii", "backslashreplace").decode()[:240] for fault in faults[:4]]
    if len(faults) > 4:
        lines.append(f"and {len(faults) - 4:,} more")
    options |= {"theme": theme or "textbook", "coordinates": True, "caption": "\n".join(lines)}
    document = build_document(report.tiling, parse_options(options))
    return document.with_view(faults=tuple(fault.cells for fault in faults))
