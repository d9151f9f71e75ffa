"""Rebuilds the showcase: python gallery/build.py [FOLDER]

The mosaics' photographs come from scikit-image, which the test extra installs.
"""

import sys
from pathlib import Path

import manual
from PIL import Image
from skimage import data

import tilerender

HERE = Path(__file__).parent
root = Path(sys.argv[1]).absolute() if len(sys.argv) > 1 else HERE
target = root / "showcase"

manual.run("gallery", HERE / "showcase.toml", "-o", target, "--prune")
manual.run("themes", "-o", target / "themes.png")
manual.run("explore", "--paper", "A2", "--title", "Open evening", "-o", target / "explore.jpg")
manual.run("check", HERE / "typo.txt", "--cell", "56", "-o", target / "faults.png", status=1)

with Image.open(target / "explore.jpg") as sheet:
    sheet.reduce(2).save(target / "explore.jpg", quality=64, optimize=True)
with Image.open(target / "themes.png") as sheet:
    manual.save_small(sheet, target / "themes.png", colours=256)

for name, image, options in (
    ("face.jpg", data.astronaut(), {"crop": 1.9, "detail": "24%,44%", "cell": 4}),
    ("sky.jpg", data.rocket(), {"cell": 4}),
    ("ramp.jpg", data.coffee(), {"theme": "jazz", "cell": 3}),
):
    manual.save_small(tilerender.render(image=image, **options).image(), target / f"mosaic-{name}")

exact = {"theme": "ember", "tones": "exact", "tiles": 1500, "legend": True, "cell": 6}
tilerender.render(image=~data.horse(), **exact).save(target / "mosaic-exact.png")

over = {"surround": "image", "align": "bottom", "edge": "smooth", "cell": 2}
meow = tilerender.render(word="Meow", image=data.chelsea(), **over)
manual.save_small(meow.image(), target / "word-on-photo.jpg")

with manual.follow("extending.md", "import") as made:
    for name in ("beads", "river", "bold"):
        manual.save_small(Image.open(made / f"{name}.png"), target / f"plugin-{name}.png", 256)

manual.build(target)

if root == HERE:  # `embed` would keep pictures that older code drew.
    for picture in manual.DOCS.glob("proofs-*.svg"):
        picture.unlink()
    manual.run("embed", manual.DOCS / "proofs.md")
