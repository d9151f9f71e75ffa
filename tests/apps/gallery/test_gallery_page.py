import json
import os
import re
import shlex
import sys
import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

import pytest
from browsers import Chromium
from PIL import Image
from pypdf import PdfReader
from support import colour_at, install_plugin, pixels, run

from tilerender import build_gallery, render, solve
from tilerender.apps.commands import for_powershell
from tilerender.apps.gallery import index as index_module
from tilerender.draw.theme import load_theme

TITLE = "<script>document.title='x'</script> & \"co\""
MANIFEST = f"""
title = {json.dumps(TITLE)}
[defaults]
formats = ["svg"]
[[item]]
size = 8
hole = "all"
theme = ["bauhaus", "accessible"]
formats = ["txt"]
style = "box"
[[item]]
name = "odd"
size = 4
hole = "random"
seed = 5
title = {json.dumps(TITLE)}
theme = "mine.toml"
logo = "logo.png"
formats = ["svg", "png"]
[[item]]
name = "clear"
size = 4
transparent = true
[[item]]
name = "paper"
size = 4
formats = ["pdf"]
[[item]]
name = "film"
size = 4
steps = true
formats = ["gif"]
"""
COUNT = 132
SHOWN = "[...document.querySelectorAll('#cards li')].filter(card => card.offsetParent)"


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gallery")
    (folder / "m.toml").write_text(MANIFEST)
    (folder / "mine.toml").write_text('extends = "mono"')
    Image.new("RGB", (9, 9)).save(folder / "logo.png")
    assert not build_gallery(folder / "m.toml", folder / "out").failed
    return folder / "out" / "index.html"


VARIED = """
contact_sheet = "png"
[defaults]
formats = ["svg"]
[[item]]
name = "long"
size = 64
style = "box"
formats = ["txt"]
[[item]]
size = 16
theme = ["Mono", "mono"]
hole = ["12,5", "2,5"]
highlight = "2,6"
[[item]]
transparent = true
figures = [{size = 4, theme = "neon", title = "It's \\"$1\\" 50%"}, {size = 2, theme = "jazz"}]
[[item]]
name = "cut"
size = 4
cut = true
cell = "10mm"
[[item]]
name = "tiny"
size = 4
cell = 3
formats = ["png"]
[[item]]
size = 2
palette = ["red gold navy", "teal pink black"]
hole = [1, 1]
steps = true
formats = ["gif", "pdf"]
"""


@pytest.fixture(scope="module")
def varied(tmp_path_factory):
    folder = tmp_path_factory.mktemp("varied")
    (folder / "m.toml").write_text(VARIED)
    assert not build_gallery(folder / "m.toml", folder / "out", jobs=1).failed
    return folder / "out" / "index.html"


def choose(tab, control, value):
    event = "new Event('input', {bubbles: true})"
    changed = f"Object.assign(document.getElementById({control!r}), {{value: {value!r}}})"
    tab.js(f"{changed}.dispatchEvent({event})")


def test_the_address_opens_a_figure_with_its_filters(tab, index):
    tab.open(index)
    assert tab.js("document.title") == tab.text("h1") == tab.text("[data-name=odd] b") == TITLE
    choose(tab, "size", "4 × 4")
    tab.click("[data-name=odd] img")
    tab.press("ArrowRight")
    address = tab.js("location.href")
    assert address.endswith("index.html?size=4+%C3%97+4#clear")
    tab.reload()
    assert tab.js("viewer.open") and tab.text("#heading") == "clear"
    tab.js("history.back()")
    tab.until("!viewer.open && !location.hash")
    assert tab.text("#count") == f"4 of {COUNT} figures"
    tab.js("history.forward()")
    tab.until("viewer.open")
    tab.press("Escape")
    tab.until("!location.hash && document.activeElement.href?.endsWith('clear.svg')")

    tab.open(index, address[address.index("?") :])
    assert tab.js("viewer.open") and tab.js(f"{SHOWN}.length") == 4
    tab.js("history.back()")
    tab.until("!viewer.open && location.pathname.endsWith('index.html')")


def test_closing_ends_at_the_last_figure_seen(tab, index):
    tab.open(index)
    tab.click("#cards img")
    tab.press("ArrowLeft")
    tab.press("Escape")
    tab.until("!location.hash")
    tab.settle()
    assert 0 < tab.box("[data-name=film]")["y"] < 700


def test_a_page_too_large_for_a_picture_has_a_thumbnail():
    Path("m.toml").write_text('[[item]]\nname = "huge"\nsize = "2^30"\nformats = ["html"]')
    assert {"huge.html", "thumbs/huge.png"} < set(build_gallery("m.toml", "out", jobs=1).made)


def test_searching_and_filtering(tab, index):
    tab.open(index)
    assert tab.js(f"{SHOWN}.length") == COUNT and tab.js("window.find('film')")
    tab.js("scrollTo(0, 3000)")
    choose(tab, "theme", "accessible")
    tab.settle()
    assert 0 < tab.js(f"{SHOWN}[0].getBoundingClientRect().top") < 150
    choose(tab, "search", "8x8 HOLE 3,4")
    assert tab.js(f"{SHOWN}.map(card => card.dataset.name)") == ["8-r3c4-accessible-box"]
    choose(tab, "search", "zebra")
    assert tab.box("#nothing")["height"] > 0
    tab.click("#reset")
    assert tab.js(f"{SHOWN}.length") == COUNT and not tab.js("location.search")


def test_each_kind_of_item_is_shown_well(tab, index):
    tab.open(index, "#8-r0c1-bauhaus-box")
    assert tab.text("#shown pre") == render(8, hole=(0, 1), style="box").text()
    tab.open(index, "#paper")
    tab.until("document.getElementById('large').naturalWidth > 1500")
    tab.open(index, "#film")
    tab.until("large.src.endsWith('film.gif')")
    tab.click("#pause")
    tab.until("large.src.endsWith('film.large.png')")
    tab.prefer(dark=True, calm=True)
    tab.open(index, "#film")
    assert tab.text("#pause") == "Play"
    tab.open(index, "#clear")
    box = tab.box("#shown")
    assert colour_at(tab.picture(), box["y"] + 30, box["x"] + 4) == "#f4ecd8"


def test_the_command_can_be_copied_and_names_what_it_needs(tab, index):
    tab.open(index, "#odd")
    assert "hole {},{} ".format(*solve(4, hole="random", seed=5).holes[0]) in tab.text("#facts")
    assert TITLE in shlex.split(tab.text("#command"))
    spans = tab.js("[...command.children].map(s => [s.textContent, s.offsetHeight])")
    assert len({height for text, height in spans if len(text) < 25}) == 1
    tab.click("#copy")
    tab.until("document.getElementById('copy').textContent === 'Copied'")
    (theme, link), logo = tab.js("[...needs.children].map(e => [e.textContent, e.href ?? null])")
    assert (theme, logo) == ("mine.toml", ["logo.png", None])
    Path("got.toml").write_text(unquote(link.partition(",")[2]))
    assert load_theme("got.toml").palette == load_theme("mono").palette
    links = tab.js("[...downloads.children].map(a => a.href)")
    assert links == [index.with_name(f"odd.{suffix}").as_uri() for suffix in ("svg", "png")]


def test_quoting_for_powershell():
    words = ["--title", "it's ‘$5’ * 2", "--hole", "2,5", "-o", "a.png"]
    assert for_powershell(words) == "--title 'it''s ‘‘$5’’ * 2' --hole '2,5' -o a.png"


def test_a_slow_picture_has_its_own_thumbnail_meanwhile(open_page, index):
    tab = Chromium(open_page(index))
    tab.page.route(re.compile(r"clear\.svg"), lambda route: None)
    tab.click("[data-name=odd] img")
    tab.until("large.src.endsWith('odd.svg')")
    tab.press("ArrowRight")
    tab.settle()
    assert tab.js("large.src").endswith("thumbs/clear.png")
    before = tab.js("scrollY")
    tab.point(5, 5)
    tab.page.mouse.wheel(0, -900)
    tab.settle()
    assert tab.js("scrollY") == before > 0 and not tab.page.refused


@pytest.mark.parametrize("size", [(390, 700), (667, 375)], ids=str)
def test_a_phone(size, open_page, index):
    tab = Chromium(open_page(index, viewport={"width": size[0], "height": size[1]}))
    assert tab.js("document.documentElement.scrollWidth") <= size[0]
    assert tab.js(
        "[...document.querySelectorAll('small')].every(e => e.scrollWidth <= e.clientWidth)"
    )
    thumbnail = tab.box("#cards img")["width"]
    tab.click("[data-name=odd] img")
    large = tab.box("#large")
    assert min(large["width"], large["height"]) > max(0.88 * min(size), thumbnail)
    targets = "[...document.querySelectorAll('a, button, select, input')]"
    boxes = tab.js(f"{targets}.map(e => e.getBoundingClientRect())")
    assert all(min(box["width"], box["height"]) >= 44 for box in boxes if box["width"])


def test_printing_has_every_figure(open_page, index):
    open_page(index).pdf(path=(printed := Path("all.pdf")))
    pages = PdfReader(printed).pages
    assert "paper" in pages[-1].extract_text()
    assert sum(page.get_contents().get_data().count(b" Do") for page in pages) >= COUNT


@pytest.fixture
def served(browser):
    """Opens a folder's page from a server of our own."""
    handler = partial(SimpleHTTPRequestHandler, directory=Path("out").absolute())
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, ExitStack() as pages:

        def open_tab():
            page = pages.enter_context(browser.new_page())
            page.goto(f"http://127.0.0.1:{server.server_port}/")
            return Chromium(page)

        threading.Thread(target=server.serve_forever).start()
        yield open_tab
        server.shutdown()


def test_printing_from_a_server_has_every_picture(served, monkeypatch):
    awaited = "[...document.images].filter(image => !image.naturalWidth).length"
    Path("m.toml").write_text('[[item]]\nsize = 8\nhole = "all"\nseed = [1, 2]\nformats = "txt"')
    build_gallery("m.toml", "out", jobs=1)
    assert served().js(awaited) == 0
    monkeypatch.setattr(index_module, "_MOST_EAGER", 5)  # As if the gallery were far larger.
    Path("out/index.html").unlink()
    build_gallery("m.toml", "out", jobs=1)
    tab = served()
    assert tab.js(awaited) > 0
    tab.js(f"void (window.print = () => window.missed = {awaited})")
    tab.press("Control+p")
    tab.until("window.missed !== undefined")
    assert tab.js("missed") == 0


def test_a_long_text_scrolls_and_escape_closes_it(tab, varied):
    tab.open(varied, "#long")
    tab.until("shown.textContent.length > 100")
    assert tab.text("#shown pre") == render(64, style="box").text()
    assert tab.js("shown.firstChild.scrollWidth > 2 * shown.clientWidth")
    tab.click("#shown pre")
    tab.press("Escape")
    tab.until("!viewer.open")


def test_a_search_is_exact_and_cards_say_what_they_are(chromium, varied):
    def find(search, part="dataset.name.slice(0, 8)"):
        choose(chromium, "search", search)
        return chromium.js(f"{SHOWN}.map(card => card.{part})")

    chromium.open(varied)
    assert find("hole 2,5") == find("2,5") == find("Hole (2, 5)") == ["16-r2c5-"] * 2
    assert find("hole 2,6") == find("16x1") == find("(") == []
    assert find("hole 0,0") == ["long", "cut", "tiny"]
    assert find("animation", "querySelector('.badges').textContent") == ["Animation PDF "] * 2
    assert find("pdf", "querySelector('b').textContent") == [
        f"The 2 × 2 board, palette {colours}, steps"
        for colours in ("red gold navy", "teal pink black")
    ]
    assert find("hole 2,5", "querySelector('b').textContent") == [
        f"The 16 × 16 board, theme {theme}, highlight 2,6" for theme in ("Mono", "mono")
    ]
    themes = chromium.js("[...theme.options].map(option => option.value)")
    assert themes == ["", "bauhaus", "jazz", "mono", "neon"]
    for theme, found in (("mono", 4), ("neon", 1), ("jazz", 1)):
        choose(chromium, "theme", theme)
        assert len(find("")) == found


def test_faint_and_tiny_figures_are_plain_to_see(chromium, varied):
    def large():
        chromium.until("large.complete && !large.src.match(/thumbs\\/[^.]*\\.png/)")
        chromium.settle()
        box = {key: round(value) for key, value in chromium.box("#large").items()}
        return chromium.picture()[box["top"] : box["bottom"], box["left"] : box["right"]]

    chromium.open(varied, f"#{next(varied.parent.glob('*-sheet-*')).stem}")
    assert colour_at(large(), 3, 3) == "#07050f"
    assert (pixels(varied.with_name("contact-sheet.png").read_bytes()) == (7, 5, 15)).all(-1).any()
    chromium.prefer(dark=True)
    chromium.open(varied, "#cut")
    seen = large()
    assert (seen == 255).all(-1).mean() > 0.8 and (seen[..., 0] - seen[..., 1] > 40).sum() > 2000
    chromium.open(varied, "#tiny")
    assert len({tuple(pixel) for pixel in large()[::5, ::5].reshape(-1, 3).tolist()}) < 200


def test_a_link_that_names_no_figure_says_so(chromium, varied):
    chromium.open(varied, "#gone%20%3Cb%3E%")
    assert "“gone <b>%”" in chromium.text("#lost") and 0 < chromium.box("#lost")["y"] < 400
    chromium.js("location.hash = 'cut'")
    chromium.until("viewer.open && lost.hidden")


def test_a_sheets_command_makes_it(chromium, varied, program):
    made = next(varied.parent.glob("*-sheet-*"))
    chromium.open(varied, f"#{made.stem}")
    run(program("sh"), "-c", chromium.text("#command"), check=True)
    assert next(Path().glob(f"*/{made.name}")).read_bytes() == made.read_bytes()


WEBM = """
import av
from tilerender.plugin import Traits

@Traits(media_type="video/webm", steps="frames")
def write(scene, stream):
    with av.open(stream, "w", "webm") as container:
        video = container.add_stream("libvpx-vp9", 2, width=64, height=64)
        for _ in scene.pages:
            container.mux(video.encode(av.VideoFrame(64, 64, "yuv420p")))
        container.mux(video.encode(None))
"""


@pytest.fixture(scope="module")
def films(tmp_path_factory):
    folder = tmp_path_factory.mktemp("films")
    item = '[[item]]\nname = "{}"\nsize = 4\nanimate = "level"\nformats = ["webm", "gif"]\n'
    (folder / "m.toml").write_text(item.format("film") + item.format("broken"))
    env = install_plugin(folder, "webm", WEBM)
    env["PYTHONPATH"] = os.pathsep.join([env["PYTHONPATH"], *sys.path])
    run("tilerender", "gallery", "m.toml", "-o", "out", "-j", 1, env=env, cwd=folder, check=True)
    (folder / "out" / "broken.webm").write_text("no video")
    return folder / "out" / "index.html"


def test_a_video_plays_unless_motion_is_unwanted(tab, films):
    tab.open(films, "#film")
    tab.until("large.currentTime > 0 && large.videoWidth === 64 && large.loop")
    tab.click("#pause")
    tab.until("large.paused && pause.textContent === 'Play'")
    tab.prefer(calm=True)
    tab.open(films, "#film")
    assert tab.js("large.paused && !large.autoplay && large.poster.endsWith('film.large.png')")
    tab.click("#pause")
    tab.until("large.currentTime > 0")
    tab.click("#next")
    tab.until("large.src.endsWith('broken.gif')")
    tab.click("#previous")
    tab.press("Escape")
    tab.until("!document.querySelector('video')")


def test_a_search_finds_what_is_meant_and_keeps_its_sections(chromium):
    Path("m.toml").write_text(
        '[defaults]\nformats = "svg"\n[[item]]\nsize = [8, 4]\nhole = ["2,3", "1,1"]\n'
        '[[item]]\nname = "hall"\npaper = "A4"\nsection = "Walls"\n'
        '[[item]]\nname = "{stem} #1"\nimage = "Zoë.png"\ntiles = 50\nformats = "txt"\n'
    )
    Image.radial_gradient("L").save("Zoë.png")
    build_gallery("m.toml", "site", jobs=1)
    chromium.open("site/index.html")
    assert chromium.text("[data-name=hall] small") == "A4"
    for words, names in {
        "4 x 4": ["4-r2c3-bauhaus", "4-r1c1-bauhaus"],
        "hole: 2,3": ["8-r2c3-bauhaus", "4-r2c3-bauhaus"],
        "poster": ["hall"],
        "text": ["Zoë #1"],
    }.items():
        choose(chromium, "search", words)
        assert chromium.js(f"{SHOWN}.map(card => card.dataset.name)") == names
        assert chromium.js("cards.querySelectorAll('h2').length") == (words == "poster")
    chromium.click("#cards img")
    chromium.reload()
    assert chromium.text("#heading") == "Zoë #1"
    command = chromium.box("#command")
    chromium.drag((command["x"] + 30, command["y"] + 15), (3, 3))
    assert chromium.js("viewer.open")
