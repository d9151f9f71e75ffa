"""Users' SVG files. Nothing here runs a script, opens another file or fetches anything."""

import re

# A file is either packed with gzip, or is markup in which `<svg` follows any long preamble.
_START = re.compile(rb"\x1f\x8b|[\s\xef\xbb\xbf\xfe\xff]*+(?=<).*?<(\w+:)?svg", re.S)
_LONGEST_PREAMBLE = 200_000


def is_svg(data: bytes) -> bool:
    # Without its zero bytes, markup in UTF-16 reads as ASCII.
    return bool(_START.match(data[:_LONGEST_PREAMBLE].replace(b"\0", b"")))
