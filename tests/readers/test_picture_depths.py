"""Depths, keys and colour spaces that Pillow leaves to us."""

import struct
import tracemalloc
import zlib
from pathlib import Path

import numpy as np
import pillow_heif
import pytest
import tifffile
from coloraide import Color
from PIL import Image

from tilerender import InputError, TilerenderWarning, solve
from tilerender.readers.pictures import opening

RAMP = np.tile(np.arange(0, 256, 17, dtype=np.uint8), (4, 1))
ORANGE = (200, 110, 60)


def read(source):
    picture = opening.open_picture(Path(source) if isinstance(source, str) else source)
    return picture.sample(*picture.image.size[::-1]).astype(int)


def write_png(samples, bits, **chunks):
    """Pillow writes few of these forms."""
    samples = np.atleast_3d(samples)
    rows, cols, channels = samples.shape
    digits = samples.reshape(rows, -1, 1) >> np.arange(bits)[::-1] & 1
    data = b"".join(b"\0" + np.packbits(row).tobytes() for row in digits)
    header = struct.pack(">2I5B", cols, rows, bits, {1: 0, 3: 2}[channels], 0, 0, 0)
    png = b"\x89PNG\r\n\x1a\n"
    for name, body in {"IHDR": header, **chunks, "IDAT": zlib.compress(data), "IEND": b""}.items():
        chunk = name.encode() + body
        png += struct.pack(">I", len(body)) + chunk + struct.pack(">I", zlib.crc32(chunk))
    Path("a.png").write_bytes(png)
    return "a.png"


def in_srgb(space):
    colour = Color(space, [channel / 255 for channel in ORANGE]).convert("srgb").clip()
    return np.multiply(colour.coords(), 255)


@pytest.mark.parametrize(
    ("bits", "channels"), [(1, 1), (2, 1), (4, 1), (8, 1), (16, 1), (8, 3), (16, 3)]
)
def test_a_pngs_key_is_clear_at_every_depth(bits, channels):
    white = 2**bits - 1
    key = max(1, white * 2 // 3 - white // 1000)
    samples = np.dstack([[[0, key, 0, key]]] * channels)
    name = write_png(samples, bits, tRNS=struct.pack(">H", key) * channels)
    for source in (name, Image.open(name)):
        assert read(source)[0, :, 3].tolist() == [255, 0, 255, 0]


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("compression", [None, "zlib"])
@pytest.mark.parametrize("kind", ["u1", "u2"])
def test_a_tiff_in_which_white_is_zero(kind, compression, order):
    values = (255 - RAMP).astype(kind) * (np.iinfo(kind).max // 255)
    options = {"byteorder": order, "compression": compression}
    tifffile.imwrite("a.tif", values, photometric="miniswhite", **options)
    assert (read("a.tif")[..., 0] == RAMP).all()


@pytest.mark.parametrize(("kind", "white"), [("u4", 2**32 - 1), ("i4", 2**31 - 1), ("f4", 255)])
def test_a_tiff_of_32_bits(kind, white):
    tifffile.imwrite("a.tif", (RAMP / 255 * white).astype(kind))
    assert (read("a.tif")[..., 0] == RAMP).all()


@pytest.mark.parametrize(("white", "peak"), [(1, 1.2), (1, 900), (255, 280)])
def test_highlights_in_floats_are_white(white, peak):
    grey = np.tile(RAMP, (8, 1))
    values = (grey / 255 * white).astype(np.float32)
    values[0, -1], values[0, 0] = peak, -0.05 * white
    tifffile.imwrite("a.tif", values)
    for source in ("a.tif", values):
        with pytest.warns(TilerenderWarning, match=f"from {white} up are taken as white"):
            assert (read(source)[..., 0] == grey).all()


def test_a_tiff_that_pillow_cannot_read_is_not_called_damaged():
    tifffile.imwrite("a.tif", np.ones((5, 5, 3), np.float32), photometric="rgb")
    with pytest.raises(InputError, match="colour in floats"):
        read("a.tif")


def test_a_pngs_declared_space():
    samples = np.full((2, 2, 3), ORANGE)
    for codes, space in (((12, 13), "display-p3"), ((1, 8), "srgb-linear"), ((1, 13), "srgb")):
        name = write_png(samples, 8, cICP=bytes([*codes, 0, 1]), gAMA=struct.pack(">I", 70000))
        assert abs(read(name)[..., :3] - in_srgb(space)).max() <= 1
    points = 34570, 35850, 73470, 26530, 15960, 84040, 3660, 10
    name = write_png(samples, 8, cHRM=struct.pack(">8I", *points), gAMA=struct.pack(">I", 55556))
    assert abs(read(name)[..., :3] - in_srgb("prophoto-rgb")).max() <= 1
    with pytest.warns(TilerenderWarning, match="is HDR"):
        read(write_png(samples, 8, cICP=bytes([9, 16, 0, 1])))


def test_display_p3_in_heic_and_avif():
    image = Image.new("RGB", (64, 64), ORANGE)
    codes = {"color_primaries": 12, "transfer_characteristics": 13, "matrix_coefficients": 6}
    pillow_heif.from_pillow(image).save("a.heic", quality=95, save_nclx_profile=True, **codes)
    image.save("a.avif", quality=95)
    avif = Path("a.avif").read_bytes()
    start = avif.index(b"nclx") + 4
    Path("a.avif").write_bytes(avif[:start] + struct.pack(">2H", 12, 13) + avif[start + 4 :])
    for name in ("a.heic", "a.avif"):
        assert abs(read(name)[..., :3] - in_srgb("display-p3")).max() <= 3


def test_deep_pixels_are_converted_a_band_at_a_time(monkeypatch):
    grey = np.random.default_rng(0).integers(0, 256, (1001, 1000), np.uint8)
    deep = grey * np.uint16(257)
    monkeypatch.setattr(opening, "_BAND_VALUES", 10_000)
    tracemalloc.start()
    image = opening.open_picture(deep).image
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 3 * grey.size and (np.asarray(image) == grey).all()


@pytest.mark.parametrize("suffix", ["png", "jpg", "tif"])
def test_pillows_limit_stays_in_force_for_others_while_we_decode(suffix, monkeypatch):
    Image.fromarray(RAMP).save(f"a.{suffix}")
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 10)
    limits, reduce = [], opening._reduce

    def note_limit(*arguments):
        limits.append(Image.MAX_IMAGE_PIXELS)
        return reduce(*arguments)

    monkeypatch.setattr(opening, "_reduce", note_limit)
    assert read(f"a.{suffix}").shape == (4, 16, 4) and limits == [10]


def test_a_clear_picture_is_no_region():
    with pytest.raises(InputError, match="wholly transparent"):
        solve(region=Image.new("RGBA", (9, 9)))
