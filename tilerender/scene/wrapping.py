"""Breaks text into lines."""

import re

from .typeface import Typeface


def wrap(typeface: Typeface, text: str, ems: float, bold: bool = False) -> list[str]:
    """Lines no wider than `ems`, broken so that they come out about equally long."""
    lines: list[str] = []
    for paragraph in text.split("\n") if text else []:
        best = _greedy(typeface, paragraph, ems, bold)
        for share in (0.92, 0.84, 0.76, 0.68, 0.6) if 1 < len(best) <= 4 else ():
            narrower = _greedy(typeface, paragraph, ems * share, bold)
            if len(narrower) > len(best) or len(" ".join(narrower)) > len(" ".join(best)):
                break
            best = narrower
        lines += best
    return lines


def _greedy(typeface: Typeface, paragraph: str, ems: float, bold: bool) -> list[str]:
    lines = [""]
    # A sum such as "64 × 64" is kept on one line.
    for word in re.findall(r" *[^ ]+(?: × [^ ]+)?", paragraph):
        if typeface.width(word.lstrip(" "), bold) > ems:  # Chinese, say, or a long address.
            pieces = re.findall(r".[、。，．！？）」]*", word)
            pieces = pieces if all(typeface.width(p, bold) <= ems for p in pieces) else list(word)
        else:
            pieces = [word]
        for piece in pieces:
            if lines[-1] and typeface.width(lines[-1] + piece, bold) > ems:
                lines.append("")
            lines[-1] = (lines[-1] + piece).lstrip(" ")
    return lines
