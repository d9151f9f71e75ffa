"""CairoSVG, whose system library may be missing."""

from typing import Any

from .errors import OutputError

_INSTALL = (
    "EPS and --engine cairo need the system library libcairo: run "
    "'sudo apt install libcairo2' (Debian, Ubuntu), 'sudo dnf install cairo' (Fedora), "
    "'brew install cairo' and then 'export DYLD_FALLBACK_LIBRARY_PATH=$(brew --prefix)/lib' "
    "(macOS), or 'conda install -c conda-forge cairo' (Windows). Plain PDF needs none"
)


def load_cairosvg() -> Any:
    try:
        import cairosvg
    except OSError as error:  # Not ImportError: the package is there, its library is not.
        raise OutputError(_INSTALL) from error
    return cairosvg
