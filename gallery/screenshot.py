"""Takes the manual's pictures of web pages: python gallery/screenshot.py

It needs Chromium and the test extra. It is not in build.py, as they vary with the system's fonts.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tilerender.apps.studio.controls import STARTS

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT / "tests"))
from studios import Studio  # noqa: E402

POSTER = STARTS["Poster"] | {
    "title": "Night Shift",
    "subtitle": "12 to 17 May",
    "caption": "New music at the Old Tram Shed",
}
OTHERS = {"sizes": "fade", "theme": "ember"}, {"theme": "cathedral"}, {"theme": "mondrian"}, {}

with tempfile.TemporaryDirectory() as folder, Studio(folder) as studio, sync_playwright() as tools:
    for changes in OTHERS:
        studio.edit("keep", figure=POSTER | changes)
    studio.edit("show", figure=POSTER)
    browser = tools.chromium.launch(
        executable_path=shutil.which("chromium") or shutil.which("chromium-headless-shell")
    )
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.goto(studio.address)
    for group, count in (("#starts", len(STARTS)), ("#favourites", len(OTHERS)), (".samples", 8)):
        page.locator(f"{group} img[src]").nth(count - 1).wait_for()
    page.wait_for_timeout(1000)
    page.screenshot(path=ROOT / "docs" / "studio.jpg", quality=85)

    page.goto((ROOT / "gallery" / "showcase" / "index.html").absolute().as_uri())
    page.screenshot(path=ROOT / "docs" / "gallery.jpg", quality=70)

    page.set_viewport_size({"width": 900, "height": 700})
    page.goto((ROOT / "gallery" / "showcase" / "play.html").absolute().as_uri())
    page.locator("canvas").first.click(position={"x": 330, "y": 150})
    page.wait_for_timeout(2000)
    page.screenshot(path=ROOT / "docs" / "interactive.jpg", quality=75)
