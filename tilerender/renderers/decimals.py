"""Numbers as the vector formats write them."""


def number(value: float, places: int = 3) -> str:
    """A decimal with no exponent and no trailing zeros, as every vector format can read."""
    text = f"{value:.{places}f}".rstrip("0").rstrip(".")
    return "0" if text == "-0" else text
