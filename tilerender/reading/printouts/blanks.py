"""Puts a mark where the printout of a region has only spaces, so that it is a full rectangle."""

import math
import re
from collections import Counter
from itertools import pairwise

from ...checking.report import require_readable_size


def mark_blanks(text: str, mark: str = ".") -> str:
    """Marks blanks among labels in evenly spaced columns. Other text comes back as it is."""
    lines = text.removesuffix("\n").split("\n")
    labels = [{found.end(): found[0] for found in re.finditer(r"\S+", line)} for line in lines]
    ends = sorted({end for line in labels for end in line})
    steps = Counter(b - a for line in labels for a, b in pairwise(line))
    if not steps:  # There are no spaces between the labels.
        width = max(map(len, lines))
        require_readable_size(len(lines), width)
        return "\n".join(line.ljust(width).replace(" ", mark) for line in lines)
    pitch = steps.most_common(1)[0][0]
    full = all(len(line) == len(ends) for line in labels if line)
    full &= not any(line and not line.strip() for line in lines)
    if full or math.gcd(*(end - ends[0] for end in ends)) != pitch:
        return text
    columns = range((ends[0] - 1) % pitch + 1, max(map(len, lines)) + 1, pitch)
    require_readable_size(len(lines), len(columns))
    return "\n".join(" ".join(line.get(end, mark) for end in columns) for line in labels)
