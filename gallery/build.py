"""Rebuilds the showcase: python gallery/build.py [FOLDER]

The mosaics' photographs come from scikit-image, which the test extra installs.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from skimage import data

import tilerender

HERE = Path(__file__).parent
target = Path(sys.argv[1]) if len(sys.argv) > 1 else HERE

for arguments, status in (
    (["gallery", HERE / "showcase.toml", "-o", target, "--prune"], 0),
    (["themes", "-o", target / "themes.png"], 0),
    (["explore", "--paper", "A2", "--title", "One cell short", "-o", target / "explore.jpg"], 0),
    (["check", HERE / "typo.txt", "--cell", "56", "-o", target / "faults.png"], 1),
):
    if subprocess.run([sys.executable, "-m", "tilerender", *arguments]).returncode != status:
        sys.exit(f"tilerender {arguments[0]} failed")

with Image.open(target / "explore.jpg") as sheet:
    sheet.reduce(2).save(target / "explore.jpg", quality=72)

for name, image, options in (
    ("face.jpg", data.astronaut(), {"crop": 1.9, "detail": "24%,44%", "cell": 4}),
    ("sky.jpg", data.rocket(), {"cell": 4}),
    ("ramp.jpg", data.coffee(), {"theme": "jazz", "cell": 3}),
    (
        "exact.png",
        ~data.horse(),
        {"theme": "ember", "tones": "exact", "tiles": 1500, "legend": True, "cell": 6},
    ),
):
    tilerender.render(image=image, **options).save(target / f"mosaic-{name}")

over = {"surround": "image", "align": "bottom", "edge": "smooth", "cell": 2}
tilerender.render(word="Meow", image=data.chelsea(), **over).save(target / "word-on-photo.jpg")

# The plug-ins' pictures are drawn by the manual's own examples.
manual = (HERE.parent / "docs" / "extending.md").read_text(encoding="utf-8")
with tempfile.TemporaryDirectory() as folder:
    script = ""
    for code in re.findall(r"^```python\n(.*?)^```$", manual, re.S | re.M):
        if name := re.match(r"# (\w+\.py)\n", code):
            Path(folder, name[1]).write_text(code, encoding="utf-8")
        else:
            script += code
    subprocess.run([sys.executable, "-c", script], cwd=folder, check=True)
    for name in ("beads", "river", "bold"):
        (target / f"plugin-{name}.png").write_bytes(Path(folder, f"{name}.png").read_bytes())
