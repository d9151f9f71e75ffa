"""Pictures as people save them are the picture that a clean PNG holds."""

import io
import struct
import sys
import zlib
from pathlib import Path

import numpy as np
import pillow_heif
import pytest
from conftest import missing
from PIL import Image, ImageCms
from skimage import data

from tilerender import InputError, LimitError, TilerenderWarning, render
from tilerender.readers.pictures import opening

CAT = Image.fromarray(data.chelsea()[::4, ::4])
GREY = CAT.convert("L")
# For each EXIF orientation, what a camera has done to the upright picture.
STORED = {
    2: np.fliplr,
    3: lambda rows: np.rot90(rows, 2),
    4: np.flipud,
    5: lambda rows: rows.swapaxes(0, 1),
    6: np.rot90,
    7: lambda rows: np.rot90(rows, 2).swapaxes(0, 1),
    8: lambda rows: np.rot90(rows, -1),
}


def mosaic(image):
    return render(image=image, tiles=300).to_bytes("json")


@pytest.fixture(scope="module")
def upright():
    return mosaic(CAT)


def off_by(path, expected=CAT):
    """The mean difference in sRGB, out of 255."""
    seen = opening.open_picture(Path(path))
    rgba = seen.sample(expected.height, expected.width)
    return np.abs(rgba.astype(int) - np.asarray(expected.convert("RGBA"))).mean()


def profile(name):
    path = Path("/usr/share/color/icc/ghostscript", name)
    return path.read_bytes() if path.exists() else missing("ghostscript")


@pytest.mark.parametrize("suffix", ["png", "tiff", "webp"])
@pytest.mark.parametrize("orientation", STORED)
def test_orientation(orientation, suffix, upright):
    exif = Image.Exif()
    exif[0x0112] = orientation
    stored = Image.fromarray(STORED[orientation](np.asarray(CAT)))
    stored.save(f"a.{suffix}", exif=exif, lossless=True)
    assert mosaic(f"a.{suffix}") == mosaic(Image.open(f"a.{suffix}")) == upright


def test_lossless_forms_give_the_same_mosaic(upright):
    rows = np.asarray(CAT)
    CAT.save("wrong.jpg", "PNG", icc_profile=profile("srgb.icc"))
    CAT.save("a.bmp")
    CAT.convert("CMYK").save("cmyk.tif")
    same = [
        "wrong.jpg",
        Path("a.bmp"),
        "cmyk.tif",
        CAT.convert("RGBA"),
        rows,
        rows / 255,
        rows.tolist(),
    ]
    assert {*map(mosaic, [*same, rows.astype(np.uint16) * 257])} == {upright}

    Image.fromarray(np.asarray(GREY).astype(np.uint16) * 257).save("deep.png")
    Image.fromarray(np.asarray(GREY, np.float32) / 255).save("float.tif")
    GREY.convert("I").save("whole.tif")
    assert (
        mosaic("whole.tif")
        == mosaic("deep.png")
        == mosaic("float.tif")
        == mosaic(GREY.convert("RGB"))
    )

    CAT.quantize(64).save("indexed.png", transparency=3)
    assert mosaic("indexed.png") == mosaic(Image.open("indexed.png").convert("RGBA"))


@pytest.mark.parametrize("suffix", ["jpg", "webp", "avif"])
def test_lossy_forms_turned_on_their_side(suffix):
    exif = Image.Exif()
    exif[0x0112] = 6
    CAT.transpose(Image.Transpose.ROTATE_90).save(f"a.{suffix}", quality=95, exif=exif)
    assert off_by(f"a.{suffix}") < 2.5


@pytest.mark.parametrize(
    ("name", "mode", "suffix"),
    [("a98.icc", "RGB", "png"), ("rommrgb.icc", "RGB", "tif"), ("default_cmyk.icc", "CMYK", "jpg")],
)
def test_embedded_profiles(name, mode, suffix):
    space = ImageCms.ImageCmsProfile(io.BytesIO(profile(name)))
    stored = ImageCms.profileToProfile(CAT, ImageCms.createProfile("sRGB"), space, outputMode=mode)
    stored.save(
        f"with.{suffix}", icc_profile=profile(name), **{"jpg": {"quality": 98}}.get(suffix, {})
    )
    stored.info.clear()
    stored.save(f"without.{suffix}")
    assert off_by(f"with.{suffix}") < min(4, off_by(f"without.{suffix}") / 2)


def test_a_broken_profile_is_passed_over_with_a_warning(upright):
    CAT.save("a.png", icc_profile=b"nonsense")
    with pytest.warns(TilerenderWarning, match="taken as sRGB"):
        assert mosaic("a.png") == upright


def test_heic_needs_its_extra(monkeypatch):
    pillow_heif.from_pillow(CAT).save("a.heic", quality=95)
    assert off_by("a.heic") < 2.5
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(InputError, match=r"\[heic\] extra"):
        mosaic("a.heic")


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "avif", "tif", "gif", "bmp"])
@pytest.mark.parametrize("share", [0, 0.002, 0.6])
def test_a_file_cut_short(suffix, share):
    CAT.save(path := Path(f"a.{suffix}"))
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InputError, match="cut short"):
        mosaic(path)


def test_the_limit_is_ours_and_comes_before_any_decoding(monkeypatch):
    CAT.save("a.png")
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 10)
    assert mosaic("a.png") and Image.MAX_IMAGE_PIXELS == 10
    png = Path("a.png").read_bytes()
    header = b"IHDR" + struct.pack(">2I", 20_000, 20_000) + png[24:29]
    Path("a.png").write_bytes(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])
    with pytest.raises(LimitError, match="250 megapixels"):
        mosaic("a.png")


@pytest.mark.parametrize("suffix", ["jpg", "png"])
def test_a_large_picture_is_shrunk_as_it_is_read(suffix, monkeypatch):
    monkeypatch.setattr(opening, "_KEPT_PIXELS", 40_000)
    CAT.resize((8 * CAT.width, 8 * CAT.height), Image.Resampling.NEAREST).save(
        f"a.{suffix}", quality=98
    )
    assert opening.open_picture(Path(f"a.{suffix}")).image.width < 250
    assert off_by(f"a.{suffix}") < 3


@pytest.mark.parametrize(
    ("image", "message"),
    [
        ("lost.jpg", "cannot read the picture 'lost.jpg': No such file"),
        (".", "cannot read the picture"),
        (7, "expected a path"),
        (np.zeros((4, 4, 5)), "rows of grey, RGB or RGBA"),
        (np.full((4, 4), np.nan), "values run from"),
        (np.zeros((0, 4), np.uint8), "no pixels"),
    ],
    ids=range(6),
)
def test_what_is_no_picture(image, message):
    with pytest.raises(InputError, match=message):
        mosaic(image)
