"""Colours written as bare numbers, such as `215 50% 23%`, `[29, 53, 87]` or `{r: 29, ...}`."""

from ...model.errors import InputError, warn

CHANNEL_KEYS = {
    ("r", "g", "b"): "rgb",
    ("red", "green", "blue"): "rgb",
    ("h", "s", "l"): "hsl",
    ("hue", "saturation", "lightness"): "hsl",
    ("h", "s", "v"): "hsv",
    ("h", "s", "b"): "hsv",
    ("hue", "saturation", "brightness"): "hsv",
    ("l", "a", "b"): "lab",
    ("l", "c", "h"): "lch",
    ("c", "m", "y", "k"): "cmyk",
    ("cyan", "magenta", "yellow", "black"): "cmyk",
}
_OPENINGS = {"hsv": "color(--hsv ", "p3": "color(display-p3 ", "cmyk": "device-cmyk("}


def read_numbers(text: str) -> list[float]:
    return [float(word.rstrip("%deg")) for word in text.lower().split()]


def fits_hsl(text: str) -> bool:
    return all(0 <= v <= most for v, most in zip(read_numbers(text), (360, 100, 100), strict=False))


def write_as_css(notation: str, texts: list[str]) -> list[str]:
    """Takes all of a file's colours in one notation, as one alone cannot show the scale."""
    rows, width = [*map(read_numbers, texts)], 4 if notation == "cmyk" else 3
    peaks = [max(column) for column in zip(*rows, strict=False)][:width]
    if not notation:  # Unmarked channels are RGB, unless one has a hue past 255.
        notation, could_be_hsl = "hsl" if peaks[0] > 255 else "rgb", all(map(fits_hsl, texts))
        if notation == "hsl" and not could_be_hsl:
            raise InputError("its channels are neither all RGB nor all HSL; write rgb() or hsl()")
        if notation == "rgb" and could_be_hsl and peaks[0] > 100 and len(rows) > 3:
            warn("the palette's bare channels were read as RGB; if they are HSL, add percent signs")
    if notation == "rgb" and max(peaks) > 255:
        raise InputError(f"it has an RGB channel of {max(peaks):g}; they run from 0 to 255")
    return [_write(text, notation, peaks, alone=len(texts) == 1) for text in texts]


def _write(text: str, notation: str, peaks: list[float], alone: bool) -> str:
    parts, values = text.split()[: len(peaks)], read_numbers(text)
    has_hue = notation in ("hsl", "hsv", "hwb")
    if has_hue or notation == "cmyk" or (notation in ("rgb", "p3") and max(peaks) <= 1):
        first = 1 if has_hue else 0
        scale = 100 if max(peaks[first:]) <= 1 else 1
        for index in range(first, len(parts)):
            parts[index] = parts[index] if "%" in parts[index] else f"{scale * values[index]:g}%"
    if has_hue and max(peaks) <= 1 and not alone:  # The hues are fractions of a turn.
        parts[0] = f"{360 * values[0]:f}"
    if len(values) > len(parts) and (alpha := values[-1]) != 100:
        parts.append(f"/ {alpha / (100 if text.endswith('%') else 255 if alpha > 1 else 1):g}")
    return f"{_OPENINGS.get(notation, f'{notation}(')}{' '.join(parts)})"
