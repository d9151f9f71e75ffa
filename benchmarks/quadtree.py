"""A plain quadtree mosaic, as one would write it with NumPy and Pillow, and a measure of likeness.

Usage: python benchmarks/quadtree.py PICTURE SQUARES OUTPUT | likeness | photograph OUTPUT
"""

import heapq
import sys

import numpy as np
from PIL import Image, ImageDraw


def squares(pixels, count):
    """(top, left, height, width, colour) each. It splits by deviation x area^0.25."""

    def entry(top, left, height, width):
        part = pixels[top : top + height, left : left + width].reshape(-1, 3)
        score = part.std(axis=0).mean() * len(part) ** 0.25 if min(height, width) > 1 else 0
        return -score, top, left, height, width, tuple(part.mean(axis=0))

    heap = [entry(0, 0, *pixels.shape[:2])]
    while len(heap) < count and heap[0][0]:
        _, top, left, height, width, _ = heapq.heappop(heap)
        for y, tall in ((top, height // 2), (top + height // 2, height - height // 2)):
            for x, wide in ((left, width // 2), (left + width // 2, width - width // 2)):
                heapq.heappush(heap, entry(y, x, tall, wide))
    return [square[1:] for square in heap]


def likeness(photograph, count=4000, side=256):
    """The RMS CIE76 error of our mosaic and of the quadtree's, on the photograph's middle."""
    import json

    from PIL import ImageOps
    from skimage.color import rgb2lab

    import tilerender

    pixels = np.asarray(ImageOps.fit(Image.fromarray(photograph).convert("RGB"), (side, side)))
    figure = tilerender.render(side, image=pixels, tiles=count, detail="even", gap=0, radius=0)
    fills = [bytes.fromhex(t["fill"][1:]) for t in json.loads(figure.to_bytes("json"))["tiles"]]
    ours = np.array([pixels[0, 0], *map(list, fills)], np.uint8)[figure.tiling.grid()]
    theirs = np.empty_like(pixels)
    for top, left, height, width, colour in squares(pixels, count):
        theirs[top : top + height, left : left + width] = np.rint(colour)
    errors = (((rgb2lab(each) - rgb2lab(pixels)) ** 2).sum(axis=-1) for each in (ours, theirs))
    return [float(np.sqrt(error.mean())) for error in errors]


def likeness_table():
    from skimage import data

    print("\n| Photograph | tilerender | Quadtree | Ratio |\n| --- | --- | --- | --- |")
    ratios = []
    for name in ("astronaut", "chelsea", "coffee", "rocket", "stereo_motorcycle", "camera"):
        pixels = getattr(data, name)()
        ours, theirs = likeness(pixels[0] if isinstance(pixels, tuple) else pixels)
        ratios.append(ours / theirs)
        print(f"| {name} | {ours:.2f} | {theirs:.2f} | {ratios[-1]:.2f} |")
    print(f"| mean of the five in colour | | | {np.mean(ratios[:5]):.3f} |")


def photograph(output):
    """12 megapixels: a small photograph enlarged, with a camera's grain."""
    from skimage import data

    pixels = np.asarray(Image.fromarray(data.coffee()).resize((4000, 3000)))
    grain = np.random.default_rng(0).integers(-6, 7, pixels.shape, np.int16)
    Image.fromarray((pixels + grain).clip(0, 255).astype(np.uint8)).save(output, quality=92)


def draw_mosaic(source, count, output):
    picture = Image.open(source).convert("RGB")
    mosaic = Image.new("RGB", picture.size)
    draw = ImageDraw.Draw(mosaic)
    for top, left, height, width, colour in squares(np.asarray(picture), int(count)):
        box = left, top, left + max(0, width - 2), top + max(0, height - 2)  # Less a joint.
        draw.rectangle(box, tuple(map(round, colour)))
    mosaic.save(output)


if __name__ == "__main__":
    if command := {"likeness": likeness_table, "photograph": photograph}.get(sys.argv[1]):
        command(*sys.argv[2:])
    else:
        draw_mosaic(*sys.argv[1:])
