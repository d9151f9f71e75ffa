"""The interactive page, read through what a user can get from it: its words, pixels and SVG."""

import base64
import json
import re
from functools import cache
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest
from browsers import Chromium
from support import THEMES, colour_at, least_apart, listed, mismatch, pdf_pixels, pixels

from tilerender import InputError, LimitError, TilerenderWarning, colour, render, sheet, solve

# Saves the picture in each of the states, and keeps it from becoming a download.
SAVED = """(async (states) => {
  const found = [];
  HTMLAnchorElement.prototype.click = () => {};
  URL.createObjectURL = (blob) => found.push(blob.text());
  for (const state of states) {
    if (state) {
      location.hash = state;
      dispatchEvent(new Event("hashchange"));
    }
    document.getElementById("save").click();
  }
  return Promise.all(found);
})"""
NOTCHES = {(0.5, 0.5): "nw", (1.5, 0.5): "ne", (0.5, 1.5): "sw", (1.5, 1.5): "se"}
SVG, XLINK = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}"


def saved(tab, *states):
    return tab.js(f"{SAVED}({json.dumps(states or [''])})")


def tiles_in(markup, hole):
    """{number: (row, col, notch, fill)}, from the drawing alone, measured from the hole's mark."""
    root = ElementTree.fromstring(markup)
    notches = {}
    for path in root.iter(f"{SVG}path"):
        points = np.array(re.findall(r"-?[\d.]+", path.get("d")), float).reshape(-1, 2)
        corners = {spot: np.hypot(*(points - (2 * np.array(spot) - 1)).T).min() for spot in NOTCHES}
        notches[f"#{path.get('id')}"] = NOTCHES[max(corners, key=corners.get)]
    faces = {g.get("id"): g[-1] for g in root.iter(f"{SVG}g") if g.get("id")}

    def place(use):
        return map(float, re.findall(r"-?[\d.]+", use.get("transform")))

    x0, y0, cell = place(faces.pop("hole-{}-{}".format(*hole)))
    found = {}
    for name, use in faces.items():
        x, y, _ = place(use)
        at = round((y - y0) / cell + 0.5) + hole[0], round((x - x0) / cell + 0.5) + hole[1]
        found[int(name[5:])] = *at, notches[use.get(f"{XLINK}href")], use.get("fill")
    return found


def expected(figure):
    return {
        n: (t.row, t.col, t.notch, fill)
        for n, (t, fill) in enumerate(zip(*listed(figure), strict=True), 1)
    }


def spot(tab, row, col, side):
    box = tab.box("#board")
    cell = min(box["width"], box["height"]) / side / 1.1
    return tuple(
        box[start] + box[length] / 2 + (at + 0.5 - side / 2) * cell
        for start, length, at in (("x", "width", col), ("y", "height", row))
    )


def view_of(tab):
    """The row, the column and the cells across, once the address has them."""
    tab.until("location.hash.includes('view=')")
    return tuple(map(float, tab.js("location.hash").partition("view=")[2].split(",")))


def canvas_of(tab):
    return pixels(base64.b64decode(tab.js("board.toDataURL()").partition(",")[2]))


@pytest.fixture
def stopped(open_page):
    """Opens a figure in a small tab of its own, whose clock runs only when it is told to."""

    def open_figure(figure, state="", calm=False):
        figure.save("a.html")
        tab = Chromium(open_page("a.html", viewport={"width": 640, "height": 330}))
        tab.prefer(calm=calm)
        tab.page.clock.install()
        tab.open("a.html", state)
        tab.page.clock.pause_at(tab.js("Date.now()") / 1000 + 60)
        tab.wait = tab.page.clock.fast_forward  # It skips frames, as a slow machine does.
        return tab

    return open_figure


@cache
def expected_with_hole(side, hole):
    return expected(render(side, hole=hole))


def test_the_tiling_equals_pythons_for_every_hole(tab):
    for side in (2, 4, 8, 16):
        render(side).save("a.html")
        tab.open("a.html")
        holes = list(product(range(side), repeat=2))
        pictures = saved(tab, *(f"hole={row},{col}" for row, col in holes))
        for hole, markup in zip(holes, pictures, strict=True):
            assert tiles_in(markup, hole) == expected_with_hole(side, hole), (side, hole)


@pytest.mark.parametrize(
    ("options", "exact"),
    [
        ({"colouring": "level", "order": "centre-last"}, True),
        ({"colouring": "orientation"}, True),
        ({"colouring": "shell"}, True),
        ({"colouring": "glow"}, False),
        ({"colouring": "supertile"}, False),
        ({"colouring": "spread", "palette": "navy gold red", "seed": 4}, False),
        ({"colouring": "spread", "highlight": "1 7", "seed": 2}, False),
        ({"fills": [("navy", "gold", "red")[index] for index in colour(solve(8))]}, False),
    ],
    ids=str,
)
def test_neighbours_differ_wherever_the_hole_goes(options, exact, chromium):
    holes = list(product(range(8), repeat=2))[::3]
    render(8, hole=(2, 5), **options).save("a.html")
    chromium.open("a.html")
    pictures = saved(chromium, *(f"hole={row},{col}" for row, col in holes))
    for hole, markup in zip(holes, pictures, strict=True):
        figure, found = render(8, hole=hole, **options), tiles_in(markup, hole)
        if "highlight" not in options:
            assert least_apart(figure.tiling, [found[n + 1][3] for n in range(21)]) >= 14.9
        if exact:
            assert found == expected(figure)
        elif hole == (2, 5) and "highlight" not in options:
            assert len(set(found.items()) - set(expected(figure).items())) <= 1
        assert [found[n][:3] for n in sorted(found)] == [t[:3] for t in expected(figure).values()]


def test_a_table_of_colours_is_proper_for_every_hole_from_any_start():
    for seed, start in enumerate(product(range(8), repeat=2)):
        page = render(8, hole=start, colouring="spread", palette="navy gold red tan", seed=seed)
        data = re.search(r'application/json">(.*?)</script>', page.to_bytes("html").decode())[1]
        look = json.loads(data)["looks"][0]
        for hole in ((0, 0), (7, 7), (3, 4)):
            assert least_apart(solve(8, hole=hole), [look["fills"][n] for n in look["paint"]]) > 14


@pytest.mark.parametrize(
    "options",
    [
        *({"size": 8, "hole": (2, 5), "theme": theme} for theme in THEMES),
        {"size": 8, "step": 2},
        {"size": 8, "highlight": "3 9"},
        {"size": "9x12", "theme": "textbook", "shade": "rows"},
        {"region": "disc:12", "theme": "ceramic", "trim": True},
        {"size": 32, "sizes": "focus", "theme": "quilt"},
        {"size": 5, "blank": True, "hole": "0,1", "theme": "textbook"},
    ],
    ids=str,
)
def test_the_page_draws_what_the_png_does(options, chromium, cairosvg):
    render(**options).save("a.html")
    chromium.open("a.html")
    markup = saved(chromium)[0].encode()
    tiling = render(**options).tiling
    longer = max(tiling.rows, tiling.cols)
    png = pixels(render(**options, cell=40, margin=2 * longer, halo=False).image())
    ours = pixels(cairosvg.svg2png(markup, output_width=png.shape[1], output_height=len(png)))
    assert mismatch(ours, png, 20) < 18


def test_a_click_or_a_key_moves_the_hole_and_shows_what_turned(tab):
    render(16, hole=(12, 9)).save("a.html")
    tab.prefer(calm=True)
    tab.open("a.html")
    tab.drag(*[spot(tab, 3, 4, 16)] * 2)
    turned = len(set(solve(16, hole=(12, 9))) - set(solve(16, hole=(3, 4))))
    assert tab.js("location.hash") == "#hole=3,4&step=4&from=12,9"
    assert f"row 3, column 4.\n{turned} tiles turned" in tab.text("#status")
    tab.settle()
    marked = tab.picture()
    tab.reload()
    tab.settle()
    assert f"{turned} tiles turned" in tab.text("#status")
    tab.open("a.html", "#hole=3,4")
    differs = np.abs(marked - tab.picture()).max(axis=-1) > 40
    for (row, col), changed in (((7.5, 7.5), True), ((3.5, 11.5), False)):
        x, y = map(int, spot(tab, row, col, 16))
        assert differs[y - 25 : y + 25, x - 25 : x + 25].any() == changed
    for key in ("ArrowUp",) * 4 + ("ArrowRight", "PageUp"):
        tab.press(key)
    assert tab.js("location.hash") == "#hole=0,5&step=3"
    tab.point(*spot(tab, 8, 8, 16))
    assert tab.text("#pointed") == "Tile 1 · level 4\nrow 8, column 8"


def test_steps_play_with_their_captions(tab):
    render(8, frame_ms=100, step_captions="Zero|Step {step}: <b>{boards}</b>").save("a.html")
    tab.open("a.html", "#hole=2,5&step=2")
    assert tab.text("#caption") == "Step 2 <b>16</b>"
    assert sorted(tiles_in(saved(tab)[0], (2, 5))) == [1, 2, 7, 12, 17]
    tab.js("document.getElementById('slider').focus()")
    for _ in range(2):
        tab.press("ArrowLeft")
    assert tab.js("location.hash") == "#hole=2,5&step=0" and tab.text("#heading") == "Zero"
    tab.press("PageDown")
    tab.drag(*[spot(tab, 7, 0, 8)] * 2)
    assert tab.js("location.hash") == "#hole=7,0&step=1&from=2,5" and "1 tile turned" in tab.text(
        "#status"
    )
    assert tab.js("board.ariaLabel").endswith("at row 7, column 0.")
    tab.press("W")
    assert tab.text("#pointed") == "row 6, column 0"
    tab.click("#fit")
    tab.press(" ")
    tab.until("location.hash.endsWith('step=3') && play.textContent === 'Play'")


def test_zoom_and_pan_on_the_largest_board(tab):
    hole = 2**29 + 12345, 2**30 - 77
    tiling = solve(2**30, hole=hole, order="centre-last")
    render(tiling).save("a.html")
    tab.prefer(calm=True)
    tab.open("a.html")
    assert "zoom in" in tab.text("#status")
    unfinished, finished = saved(tab, "step=29", "step=30")
    assert unfinished != finished
    board = tab.box("#board")
    tab.open("a.html", "#from=1,1")
    assert "turned" in tab.text("#status") and not tab.js(CLIPPED) and tab.box("#board") == board
    tab.click("#find")
    tab.drag(spot(tab, 4, 4, 8), spot(tab, 5, 3, 8))
    found = tiles_in(saved(tab)[0], hole)
    assert len(found) > 150
    assert all(
        (tiling[n - 1].row, tiling[n - 1].col, tiling[n - 1].notch) == found[n][:3] for n in found
    )
    row, col, _ = view_of(tab)
    assert 1 < hole[0] - row < 4 and 1 < col - hole[1] < 5
    tab.reload()
    assert tiles_in(saved(tab)[0], hole).keys() == found.keys()


def test_any_other_tiling_has_pointing_and_its_order(tab):
    figure = render(32, sizes="focus")
    figure.save("a.html")
    tab.open("a.html", "#placed=5&hole=1,1")
    assert re.findall(r'id="tile-(\d+)"', saved(tab)[0]) == list("12345")
    third = figure.tiling[2]
    tab.point(*spot(tab, *third.elbow, 32))
    assert tab.text("#pointed").startswith(f"Tile 3 · scale {third.scale}\n")
    tab.press("PageDown")
    assert tab.js("location.hash") == "#placed=6"


def test_a_window_on_a_larger_board_is_numbered_exactly(chromium):
    tiling, start = solve(2**62), 2**61 - 4
    render(tiling, window=(start, start, 8, 8)).save("a.html")
    chromium.open("a.html")
    chromium.point(*spot(chromium, 7, 6, 8))
    number, level, row, col = map(
        int, re.findall(r"\d+", chromium.text("#pointed").replace(",", ""))
    )
    assert (row, col, level) == (start + 7, start + 6, 1)
    assert tiling[number - 1] == tiling.tile_at(row, col)


def test_a_repeat_counts_each_tile_once_and_numbers_none_outside(chromium):
    render(24, repeat=True, labels=True).save("a.html")
    chromium.open("a.html")
    numbers = [text.text for text in ElementTree.fromstring(saved(chromium)[0]).iter(f"{SVG}text")]
    assert chromium.text("#heading") == "192 of 192 tiles"
    assert sorted(map(int, numbers)) == list(range(1, 193))


def test_a_printed_board_is_square(chromium):
    render(16, theme="neon").save("a.html")
    chromium.open("a.html")
    rows, cols = np.nonzero((pdf_pixels(chromium.page.pdf()) == (7, 5, 15)).all(-1))
    assert np.ptp(rows) == pytest.approx(np.ptp(cols), abs=2) and np.ptp(cols) > 400


def test_dark_mode(tab):
    render(4, theme="docs-light", dark_theme="docs-dark").save("a.html")
    tab.open("a.html")
    for dark, tile, page in ((False, "docs-light", "#faf8f4"), (True, "docs-dark", "#131418")):
        tab.prefer(dark=dark)
        tab.until(f"matchMedia('(prefers-color-scheme: dark)').matches === {str(dark).lower()}")
        tab.settle()
        x, y = spot(tab, 3, 3, 4)
        shot = tab.picture()
        assert colour_at(shot, 2, 2) == page
        assert colour_at(shot, y, x) == listed(render(4, theme=tile))[1][4]


@pytest.mark.parametrize("calm", [False, True])
def test_tiles_are_seen_to_turn_unless_motion_is_unwanted(calm, stopped):
    chromium = stopped(render(4), calm=calm)
    chromium.press("ArrowRight")
    frames = set()
    for _ in range(3):
        chromium.page.clock.run_for(100)
        frames.add(chromium.js("board.toDataURL()"))
    assert len(frames) == (1 if calm else 3)


@pytest.mark.parametrize("size", [(390, 700), (667, 375), (320, 560)], ids=str)
def test_a_phone(size, open_page):
    render(64, title="A long title " * 4).save("a.html")
    viewport = dict(zip(("width", "height"), size, strict=True))
    tab = Chromium(open_page("a.html", viewport=viewport, has_touch=True, is_mobile=True))
    boxes = tab.js(
        "[...document.querySelectorAll('#controls :is(button, input)')]"
        ".map(e => e.getBoundingClientRect())"
    )
    assert all(min(b["width"], b["height"]) >= 44 and b["right"] <= size[0] for b in boxes)
    assert min(tab.box("#board")["width"], tab.box("#board")["height"]) > 0.55 * min(size)
    x, y = spot(tab, 40, 20, 64)
    tab.page.touchscreen.tap(x, y)
    assert tab.js("location.hash") == "#hole=40,20&step=6&from=0,0"
    fingers = tab.page.context.new_cdp_session(tab.page)
    fingers.send(
        "Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x + 40, "y": y}]}
    )
    tab.until("pointed.value.startsWith('Tile')")
    fingers.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    for kind, apart in (("touchStart", 20), ("touchMove", 40), ("touchMove", 80), ("touchEnd", 0)):
        points = [{"x": x + way * apart, "y": y} for way in (-1, 1) if apart]
        fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    tab.until("location.hash.includes('view=')")
    assert tab.js("location.hash").startswith("#hole=40,20&")
    assert float(tab.js("location.hash").rpartition(",")[2]) == pytest.approx(64 * 1.1 / 4, rel=0.1)


@pytest.mark.parametrize("calm", [False, True])
def test_hole_and_fit_fly_through_the_levels(calm, stopped):
    tab = stopped(render(2**30, hole=(400_000_123, 700_000_456)), calm=calm)
    for button, end in (("#find", ",400000123.5,700000456.5,24"), ("#fit", "step,30")):
        tab.click(button)
        seen = set()
        for _ in range(2 if calm else 5):
            tab.wait(750)
            seen.add(tab.text("#status"))
            assert tab.js("way.hidden")
        assert len(seen) == 1 if calm else len(seen) >= 4
        tab.wait(400)
        assert tab.js("location.hash").replace("=", ",").endswith(end)


@pytest.mark.parametrize("hole", [(400_000_123, 700_000_456), (0, 0)], ids=str)
def test_wheeling_in_on_the_ring_arrives_at_the_hole(hole, chromium):
    render(2**30, hole=hole).save("a.html")
    chromium.prefer(calm=True)
    chromium.open("a.html")
    x, y = spot(chromium, *hole, 2**30)
    wheel = f"new WheelEvent('wheel', {{deltaY: -100, clientX: {x + 9}, clientY: {y - 7}}})"
    chromium.js(f"Array.from({{length: 54}}, () => board.dispatchEvent({wheel}))")
    assert view_of(chromium)[2] < 12 and 'id="hole-{}-{}"'.format(*hole) in saved(chromium)[0]
    assert chromium.js("way.hidden")


def test_an_arrow_shows_the_way_to_a_hole_out_of_sight(chromium):
    render(64, hole=(30, 60)).save("a.html")
    chromium.prefer(calm=True)
    chromium.open("a.html", "#view=30.5,10,12")
    way, board = chromium.box("#way"), chromium.box("#board")
    assert 0 < board["right"] - way["right"] < 20
    assert way["y"] + way["height"] / 2 == pytest.approx(board["y"] + board["height"] / 2, abs=1)
    chromium.click("#way")
    assert chromium.js("way.hidden") and "hole-30-60" in saved(chromium)[0]


def test_each_frame_of_a_steady_zoom_is_a_fresh_drawing(stopped):
    tab = stopped(render("150x180"), "#view=75,90,4.3")
    for _ in range(5):
        tab.press("-")
        tab.wait(20)
    moving = canvas_of(tab)
    for _ in range(2):
        tab.wait(500)
    change = (moving - canvas_of(tab))[:280, :280].reshape(35, 8, 35, 8, 3)
    assert change.any() and np.abs(change.mean(axis=(1, 3))).mean() < 8


def test_play_keeps_to_the_clock_and_draws_only_what_is_new(stopped):
    tab = stopped(render(128, sizes="scatter", tiles=1500, theme="textbook"))
    count = int(tab.js("slider.max"))
    tab.click("#play")
    tab.wait(4000)
    tab.wait(20)
    assert tab.js("slider.valueAsNumber") == pytest.approx(count * 4020 / 8000, abs=2)
    fill = "CanvasRenderingContext2D.prototype.fill"
    counted = f"new Proxy({fill}, {{apply: (...call) => (fills++, Reflect.apply(...call))}})"
    tab.js(f"void (window.fills = 0, {fill} = {counted})")
    tab.page.clock.run_for(320)
    assert 0 < tab.js("fills") < 20 * count / 4
    tab.click("#play")
    tab.wait(500)
    patched = canvas_of(tab)
    tab.js("dispatchEvent(new Event('hashchange'))")
    tab.wait(20)
    assert (np.abs(patched - canvas_of(tab)).max(axis=-1) > 60).mean() < 0.001
    tab.click("#play")
    tab.wait(3700)
    assert tab.js("location.hash") == f"#placed={count}" and tab.text("#play") == "Play"


@pytest.mark.parametrize(("side", "theme"), [(16, "textbook"), (64, "bauhaus")])
def test_turned_tiles_are_evident_and_saved_as_they_are_seen(side, theme, chromium, cairosvg):
    render(side, theme=theme).save("a.html")
    chromium.resize(800, 450)
    chromium.prefer(calm=True)
    chromium.open("a.html")
    before = canvas_of(chromium)
    chromium.drag(*[spot(chromium, side - 3, side - 4, side)] * 2)
    chromium.settle()
    markup = saved(chromium)[0]
    box = ElementTree.fromstring(markup).get("viewBox").split()
    x, y, width, height = (round(float(each)) for each in box)
    seen = canvas_of(chromium)[y : y + height, x : x + width]
    file = pixels(cairosvg.svg2png(markup.encode(), output_width=width, output_height=height))
    accent = {"textbook": (230, 0, 92), "bauhaus": (0, 71, 255)}[theme]
    counts = [(np.abs(each - accent).max(axis=-1) < 60).sum() for each in (before, seen, file)]
    assert counts[0] == 0 and counts[1] > 500 and counts[2] == pytest.approx(counts[1], rel=0.2)
    assert ("A1 1" in markup) == (side == 64)  # The ring.


LONG = {
    "title": "Golomb's theorem on deficient boards, and what it teaches about induction " * 2,
    "step_captions": ["Start", "Then: " + "each of the four quadrants lacks one cell, " * 7],
}
CLIPPED = """[...document.querySelectorAll('html, main, header, h1, section, div, p')]
    .filter(e => e.scrollHeight > e.clientHeight + 4 && e.tagName !== 'H1').map(e => e.outerHTML)"""


def size_of(tab, selector):
    style = f"getComputedStyle(document.querySelector({selector!r}))"
    return tab.js(f"parseFloat({style}.fontSize)")


def test_a_hall_reads_every_word_and_a_clicker_works_at_once(chromium):
    chromium.resize(1920, 1080)
    render(8).save("a.html")
    chromium.open("a.html")
    assert size_of(chromium, "#sentence") >= 34 and "Page Down" in chromium.text("#hint")
    for step in (0, 1, 2, 3, 3):
        chromium.press("PageDown")
        assert chromium.js("slider.valueAsNumber") == step
    render(8, **LONG).save("a.html")
    chromium.open("a.html", "#step=0")
    board = chromium.box("#board")
    chromium.press("PageDown")
    assert (
        size_of(chromium, "#sentence") >= 24
        and not chromium.js(CLIPPED)
        and chromium.box("#board") == board
    )


@pytest.mark.parametrize("page", [{}, {"paper": "A4"}], ids=str)
def test_the_captions_take_the_size_that_is_asked_for(page, chromium):
    render(8, text_size="30pt", caption="Small", **LONG, **page).save("a.html")
    chromium.open("a.html")
    assert size_of(chromium, "#sentence") == size_of(chromium, "#note") == 40
    assert size_of(chromium, "h1") > 40


def test_a_link_keeps_all_that_was_in_sight_on_any_screen(chromium):
    def in_sight():
        chromium.settle()
        return set(re.findall(r'id="([a-z]+-[\d-]+)"', saved(chromium)[0].partition("</defs>")[2]))

    render(64, hole=(30, 47)).save("a.html")
    chromium.resize(1400, 500)
    chromium.open("a.html", "#view=30,32,24")
    chromium.press("Shift+ArrowDown")
    chromium.until("location.hash.includes('aspect')")
    wide, link = in_sight(), chromium.js("location.hash")
    chromium.resize(390, 700)
    assert "hole-30-47" in wide and wide <= in_sight()
    chromium.open("a.html", link)
    assert wide <= in_sight() and len(in_sight()) < 1000


def test_the_file_is_small_and_keeps_text_as_text(chromium):
    words = "</script><script>document.title='x'</script> & \"co\""
    assert max(len(render(16, theme=theme).to_bytes("html")) for theme in THEMES) < 150_000
    render(4, title=words, caption=words, alt=words, step_captions=[words]).save("a.html")
    chromium.open("a.html", "#hole=99,x&step=-4&view=1,NaN")
    assert (
        chromium.js("document.title") == chromium.text("h1") == chromium.text("#sentence") == words
    )
    assert ElementTree.fromstring(saved(chromium)[0])[0].text == words
    with chromium.page.expect_download() as download:
        chromium.reload()
        chromium.click("#save")
    assert download.value.suggested_filename == "tiling.svg"


def test_what_the_page_cannot_do_is_said():
    with pytest.raises(LimitError, match=r"up to 2\^30"):
        render(2**31).to_bytes("html")
    with pytest.raises(InputError, match="holds one tiling"):
        sheet([render(2), render(4)]).to_bytes("html")
    with pytest.warns(TilerenderWarning, match="leaves out coordinates, explode"):
        render(4, explode=True, coordinates=True).to_bytes("html")
    with pytest.warns(TilerenderWarning, match="'spread', and colours by level"):
        render(512, colouring="spread").to_bytes("html")
