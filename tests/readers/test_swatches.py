import io
import json
import sys
from pathlib import Path

import numpy as np
import pypdf
import pytest
from click.testing import CliRunner
from palette_files import BAY, TEXTS
from support import has_colour, pixels, run

from tilerender import InputError
from tilerender.apps.cli.main import palette
from tilerender.colours.values import channels

TYPED = ",".join(BAY)


def shown(*arguments, **env):
    return CliRunner().invoke(palette, arguments, env=env, catch_exceptions=False).stdout


def test_the_colours_are_printed():
    Path("bay.yaml").write_text(TEXTS["yaml"])
    assert tuple(shown("bay.yaml").splitlines()) == BAY
    assert tuple(json.loads(shown(TYPED, "--json"))) == BAY
    assert shown("navy", FORCE_COLOR="1") == "\x1b[48;2;0;0;128m      \x1b[0m #000080\n"


@pytest.mark.parametrize("count", [1, 8, 27])
def test_the_picture_has_a_card_for_each_colour_in_order(count):
    colours = [f"#{9 * n:02x}40{250 - 9 * n:02x}" for n in range(count)]
    assert shown(",".join(colours), "-o", "cards.png") == ""
    image = pixels(Path("cards.png").read_bytes())
    cards = [np.flatnonzero(has_colour(image, channels(colour))) for colour in colours]
    assert min(map(len, cards)) > 10_000
    assert (np.diff([card[0] for card in cards]) > 0).all()


def test_the_cards_are_labelled():
    shown(TYPED, "-o", "cards.pdf")
    text = pypdf.PdfReader(io.BytesIO(Path("cards.pdf").read_bytes())).pages[0].extract_text()
    assert all(colour in text for colour in BAY)


@pytest.mark.parametrize("suffix", ["svg", "jpg", "gif", "webp", "apng", "tex"])
def test_other_picture_formats(suffix):
    shown(TYPED, "-o", f"cards.{suffix}")
    data = Path(f"cards.{suffix}").read_bytes()
    if suffix in ("svg", "tex"):
        assert all(colour[1:].encode() in data.lower() for colour in BAY)
    else:
        assert np.abs(pixels(data)[120, 100] - channels(BAY[0])).max() < 6


@pytest.mark.parametrize("name", ["cards.json", "cards.txt", "cards.dxf", "cards"])
def test_what_is_no_picture_is_refused(name):
    with pytest.raises(InputError, match="png"):
        shown(TYPED, "-o", name)
    assert not Path(name).exists()


def test_typed_colours_and_themes_import_no_reader_of_files():
    code = (
        "import sys; from tilerender.readers import palettes; from tilerender.draw import theme;"
        "palettes.load_palette('#102a43 #f0b429'); theme.load_theme('bauhaus'); print(*sys.modules)"
    )
    loaded = set(run(sys.executable, "-c", code, check=True).stdout.split())
    assert "tilerender.readers.palettes" in loaded
    assert not loaded & {"tilerender.readers.palettes.files", "coloraide", "numpy", "PIL"}
