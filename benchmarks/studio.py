"""Times the studio in headless Chromium, from a change to the picture on the screen.

Usage: python benchmarks/studio.py
Needs Linux, Chromium, and the `benchmark` extra.
"""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from quadtree import photograph

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from studios import Studio

POSTER = {"paper": "A2", "theme": "pulse", "title": "Your title", "subtitle": "The date"}

# It sets a control as a user would, and waits until the new picture has been painted.
CHANGE = """async ([name, value]) => {
    const picture = document.querySelector("#preview");
    const radio = document.querySelector(`[name=${name}][value="${CSS.escape(value)}"]`);
    const input = radio ?? document.querySelector(`#option-${name}`);
    const loaded = new Promise((done) => picture.addEventListener("load", done, { once: true }));
    const start = performance.now();
    if (radio) radio.click();
    else Object.assign(input, { value }).dispatchEvent(new Event("input"));
    await loaded;
    await picture.decode();
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return (performance.now() - start) / 1000;
}"""
VARY = """async () => {
    const start = performance.now();
    const times = [];
    document.querySelector("#vary").click();
    while (times.length < 12) {
        await new Promise(requestAnimationFrame);
        const pictures = [...document.querySelectorAll("#neighbours img")];
        const shown = pictures.filter((picture) => picture.naturalWidth);
        while (times.length < shown.length) times.push((performance.now() - start) / 1000);
    }
    document.querySelector("#variations").close();
    return times;
}"""

TITLES = [("title", "Spring concert"[:length]) for length in range(1, 15) if length != 7]
SEEDS = [("seed", str(seed)) for seed in range(1, 6)]
THEMES = [("theme", name) for name in ("jazz", "ember", "ceramic", "dawn", "neon", "bauhaus")]
LAYOUTS = [("sizes", name) for name in ("fade", "scatter", "focus")]
PALETTES = [("palette", f"navy, gold, tomato, {last}") for last in ("teal", "pink", "white")]


def time_changes(page, changes):
    times = []
    for change in changes:
        times.append(page.evaluate(CHANGE, change))
        page.wait_for_timeout(500)  # As a person pauses to look.
    return times


def show(page, studio, figure):
    studio.edit("show", figure=figure)
    page.goto(studio.address)
    page.wait_for_selector("#preview[src]")
    page.wait_for_timeout(4000)  # The thumbnails are drawn meanwhile.


def row(work, times):
    print(f"| {work} | {statistics.median(times):.2f} s | {max(times):.2f} s |", flush=True)


def time_previews(page, studio):
    print("\n| From a change to the screen | Median | Slowest |\n| --- | --- | --- |")
    show(page, studio, POSTER)
    changes = [*TITLES[:6], *SEEDS, *THEMES, *LAYOUTS, *PALETTES]
    row("a poster: title, seed, theme, layout and colours", time_changes(page, changes))

    photograph(file := studio.folder / "photograph.jpg")
    image = studio.upload("image", file.name, file.read_bytes())["name"]
    counts = [("tiles", str(count)) for count in (1500, 2500, 4000, 6000)]
    words = [("word", word) for word in ("Jazz", "Maths", "Tiles", "Hello")]
    for work, figure, own in (
        ("a 12-megapixel mosaic on A2", {"image": image, "paper": "A2"}, counts),
        ("a word with a surround", {"word": "Hello", "surround": "#e8e2d4"}, words),
    ):
        show(page, studio, figure)
        row(f"{work}: its title", time_changes(page, TITLES))
        row(f"the same: seed, {own[0][0]} and theme", time_changes(page, SEEDS + own + THEMES[:4]))

    show(page, studio, POSTER)
    rounds = [page.evaluate(VARY) for _ in range(7)]
    row("the first of twelve variations of a poster", [times[0] for times in rounds])
    row("all twelve", [times[-1] for times in rounds])


def measure_memory(page, studio):
    print("\n| Changes to a poster | The server with its workers | The page's scripts |")
    print("| --- | --- | --- |")
    show(page, studio, POSTER)
    tools = page.context.new_cdp_session(page)
    for n in range(1, 501):
        kinds = [("title", f"Title {n}"), ("seed", str(n)), THEMES[n // 5 % 6], LAYOUTS[n // 5 % 3]]
        page.evaluate(CHANGE, [*kinds, ("palette", f"navy, gold, tomato, #{n:06}")][n % 5])
        if n % 100 == 0:
            pids = studio.process.pid, *studio.list_workers()
            # Each process counts its share of the memory that they have in common.
            reports = (Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in pids)
            kibibytes = sum(int(report.split("Pss:")[1].split()[0]) for report in reports)
            tools.send("HeapProfiler.collectGarbage")
            heap = tools.send("Runtime.getHeapUsage")["usedSize"]
            print(f"| {n} | {kibibytes * 1024 / 1e6:.0f} MB | {heap / 1e6:.1f} MB |", flush=True)


if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-headless-shell")
        )
        for section in (time_previews, measure_memory):
            if section.__name__ in (sys.argv[1:] or [section.__name__]):
                with tempfile.TemporaryDirectory() as folder, Studio(folder) as running:
                    section(browser.new_page(viewport={"width": 1440, "height": 900}), running)
