"""Whole jobs in the studio's page, in Chromium and Firefox."""

import base64
import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from browsers import Chromium, Firefox, wait_for
from pypdf import PdfReader
from studios import SLOW, Studio, photograph
from support import ROOT, cli, install_plugin

import tilerender
from tilerender.apps.studio.controls import STARTS
from tilerender.figure.options.table import ONLY_OF_SHEETS, SPECS

EVEN = "from tilerender.plugin import Layout\nwrite = Layout(lambda tiles, board: tiles.scales)"
SCRIPT = "window.attacked = true"
PLAIN = {"size": "8", "hole": "2,5", "cell": "10", "margin": "10"}
only_chromium = pytest.mark.parametrize("page", ["chromium"], indirect=True)


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studio")
    with Studio(folder, env=install_plugin(folder, "even", EVEN, "layouts")) as running:
        yield running


@pytest.fixture(params=["chromium", "firefox"])
def page(request, studio):
    """It shows a plain figure, and no favourites."""
    (studio.folder / "favourites.toml").unlink(missing_ok=True)
    studio.edit("revert")
    studio.edit("show", figure=PLAIN)
    if request.param == "firefox":
        tab = Firefox(request.getfixturevalue("firefox"))
    else:
        tab = Chromium(request.getfixturevalue("browser").new_page())
        request.addfinalizer(tab.page.close)
    tab.prefer()
    tab.resize(1280, 720)
    tab.go(studio.address)
    await_picture(tab, "8 by 8")
    yield tab
    tab.go("about:blank")
    assert not tab.errors


def await_picture(page, words):
    page.until(f"document.querySelector('#preview').alt.includes({json.dumps(words)})")


def await_element(page, selector):
    page.until(f"document.querySelector({selector!r})?.checkVisibility()")


def count(page, selector):
    return page.js(f"document.querySelectorAll({selector!r}).length")


def retype(page, selector, text):
    page.click(selector)
    page.press("Control+a")
    page.type(text)


def at(page, down, across):
    box = page.box("#sheet")
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def await_option(studio, name, value):
    wait_for(lambda: studio.ask("work")["figure"].get(name) == value, f"{name} = {value}")


def drop(page, name, data, onto="#viewport"):
    encoded = base64.b64encode(data).decode()
    page.js(f"""(() => {{
        const bytes = Uint8Array.from(atob("{encoded}"), c => c.charCodeAt());
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([bytes], {json.dumps(name)}));
        const event = new DragEvent("drop", {{ dataTransfer, bubbles: true, cancelable: true }});
        document.querySelector({onto!r}).dispatchEvent(event);
    }})()""")


def test_a_poster_with_ones_own_title_and_colours_as_a_pdf(page, studio):
    page.click("#starts .card")
    await_picture(page, STARTS["Poster"]["title"])
    retype(page, "#option-title", "Spring concert")
    retype(page, "#option-palette", "teal, gold, tomato, navy")
    await_picture(page, "Spring concert")
    page.until("document.querySelectorAll('#essentials .swatches input').length == 4")
    page.js("""(() => {
        const swatch = document.querySelector('#essentials .swatches input');
        swatch.value = '#123456';
        swatch.dispatchEvent(new Event('input'));
    })()""")
    await_option(studio, "palette", colours := "#123456, #ffd700, #ff6347, #000080")
    retype(page, "#option-subtitle", "Typed up to the last moment")
    page.click("#show-formats")
    file = page.download("#download")
    words = {"title": "Spring concert", "subtitle": "Typed up to the last moment"}
    look = {"theme": None, "shape": "arc", "background": "#f7efe2", "palette": colours}
    expected = tilerender.render(**STARTS["Poster"] | words | look)
    assert file.name == "spring-concert.pdf" and file.read_bytes() == expected.to_bytes("pdf")
    assert cli(*shlex.split(page.text("#command"))[1:]).exit_code == 0
    assert Path(file.name).read_bytes() == file.read_bytes()


def test_the_download_button_stays_put_when_the_recipe_arrives(page):
    before = page.js("""(() => {
        document.querySelector('#show-formats').click();
        return document.querySelector('#download').getBoundingClientRect().toJSON();
    })()""")
    page.until("document.querySelector('#command').textContent")
    assert page.box("#download") == before


def test_a_dropped_photograph_logo_and_palette_are_kept_and_saved(page, studio):
    drop(page, "cat.jpg", photograph())
    await_element(page, "#role-choices [value=logo]")
    page.click("#role-choices [value=image]")
    await_picture(page, "mosaic of a picture")
    drop(page, "leaf.svg", (ROOT / "gallery" / "leaf.svg").read_bytes())
    await_element(page, "#role-choices [value=logo]")
    page.click("#role-choices [value=logo]")
    await_option(studio, "logo", ["leaf.svg"])
    drop(page, "inks.txt", b"navy\ngold\ntomato", onto="#option-palette")
    page.until("document.querySelectorAll('#essentials .swatches input').length == 3")
    drop(page, "bad.ttf", b"no font")
    await_element(page, "[data-option=font] .warning")
    for _ in range(2):
        page.click("#keep")
    await_element(page, "#favourites img[src]")
    page.click("#show-saving")
    await_element(page, "#save")
    retype(page, "#unsaved input", "My cat")
    page.click("#save")
    page.until("document.querySelector('#toast').textContent.includes('are saved')")
    names = {path.name for path in (studio.folder / "favourites-files").iterdir()}
    assert names == {"cat.jpg", "leaf.svg", "inks.txt"}
    assert 'name = "my-cat"' in (studio.folder / "favourites.toml").read_text()


def test_a_favourite_is_changed_in_place_and_what_is_unsaved_shows(page, studio):
    text = '# Mine\n[[item]]\nname = "a"\nsize = 4\n\n[[item]]\nname = "b"\nsize = 4\n'
    (manifest := studio.folder / "favourites.toml").write_text(text)

    def await_cards(*names):
        cards = "[...document.querySelectorAll('#favourites li')].map(card => card.title)"
        wait_for(lambda: page.js(cards) == list(names), names)

    await_cards("a", "b")
    page.click("#favourites li:last-child .card")
    await_picture(page, "4 by 4")
    retype(page, "#option-title", "New")
    await_cards("a", "b (unsaved)")
    assert "“b”" in page.text("#opened") and page.text("#keep") == "Keep as new"
    page.click("#favourites .remove")
    await_cards("b (unsaved)")
    page.click("#revert")
    await_cards("a", "b")
    page.press("Control+z")
    await_cards("b (unsaved)")
    page.click("#show-saving")
    await_element(page, "#unsaved [aria-label='Revert a']")
    page.click("#unsaved [aria-label='Revert a']")
    await_cards("a", "b (unsaved)")
    page.click("#save")
    await_cards("a", "b")
    assert manifest.read_text() == text + 'title = "New"\n'

    studio.edit("show", figure=PLAIN)
    await_picture(page, "8 by 8")
    page.click("#show-saving")
    await_element(page, "#saving-notes .warning")
    page.click("#keep-and-save")
    await_cards("a", "b", "figure")


def test_an_error_stands_beside_its_control_and_the_picture_stays(page):
    shown = page.js("document.querySelector('#preview').src")
    retype(page, "#option-paper", "Z")
    await_element(page, "#option-paper-notes .error")
    retype(page, "#option-title", "Later")
    assert "unknown paper 'Z'" in page.text("#option-paper-notes") and "Paper" in page.text(
        "#notice"
    )
    assert page.js("document.querySelector('#preview').src") == shown
    page.reload()
    await_picture(page, "8 by 8")
    await_element(page, "#option-paper-notes .error")
    page.click("#essentials [data-option=paper] .link")
    await_picture(page, "Later")
    assert not count(page, "#essentials .error")


def test_clicks_and_keys_move_the_hole_and_undo_takes_it_back(page):
    box = page.box("#sheet")
    page.drag(*[(box["x"] + 0.25 * box["width"], box["y"] + 0.75 * box["height"])] * 2)
    await_picture(page, "row 6, column 1")
    for key in ("Shift+ArrowUp", "Shift+ArrowRight", "Enter"):
        page.press(key)
    await_picture(page, "row 5, column 2")
    page.press("Control+z")
    await_picture(page, "row 6, column 1")
    page.click("#redo")
    await_picture(page, "row 5, column 2")


def test_a_click_and_a_drag_place_a_mosaics_detail_and_crop_it(page, studio):
    def await_percentages(name):
        wait_for(lambda: name in studio.ask("work")["figure"], name)
        return [float(x) for x in re.findall(r"[\d.]+", studio.ask("work")["figure"][name])]

    studio.edit("show", figure=STARTS["Photograph"] | {"margin": "0", "tiles": "1000"})
    await_picture(page, "mosaic")
    page.drag(*[at(page, 0.3, 0.7)] * 2)
    assert await_percentages("detail") == pytest.approx([30, 70], abs=2)
    await_element(page, "#spot")
    assert (page.box("#spot")["x"], page.box("#spot")["y"]) == pytest.approx(
        at(page, 0.3, 0.7), abs=2
    )
    page.drag(at(page, 0.5, 0.2), at(page, 0.5, 0.7))  # It is flat.
    assert await_percentages("crop") == pytest.approx([45, 20, 10, 50], abs=2)
    page.click("#crop")
    await_element(page, "#overlay")
    before = studio.ask("work")["figure"]["crop"]
    page.drag(at(page, 0.55, 0.7), at(page, 0.8, 0.9))
    wait_for(lambda: studio.ask("work")["figure"]["crop"] != before)
    assert await_percentages("crop") == pytest.approx([45, 20, 35, 70], abs=2)


def test_variations_and_pickers_show_thumbnails(page, studio):
    retype(page, "#option-title", "To the last letter")
    page.click("#vary")
    page.until("document.querySelectorAll('#neighbours .card:enabled').length == 12")
    caption = page.text("#neighbours .card")
    page.click("#neighbours .card")
    wait_for(lambda: studio.ask("work")["figure"].keys() - {*PLAIN, "title"})
    assert studio.ask("work")["figure"]["title"] == "To the last letter"
    name, value = caption.replace("layout", "sizes").split(", ")[0].split()
    assert studio.ask("work")["figure"][name] == value
    page.click("#pick-sizes")
    await_element(page, "[name=sizes][value=even] + * img[src]")  # It is a plug-in.
    page.click("[name=sizes][value=even] + *")
    await_option(studio, "sizes", "even")


def test_zooming_to_print_size_draws_the_part_in_sight(page, studio):
    studio.edit("show", figure={"paper": "20x30in", "title": "Large"})
    await_picture(page, "Large")
    page.click("#zoom-print")
    await_element(page, "#detail")
    assert (page.box("#sheet")["width"], page.box("#sheet")["height"]) == (20 * 96, 30 * 96)
    detail, viewport = page.box("#detail"), page.box("#viewport")
    assert page.js("document.querySelector('#detail').naturalWidth") == detail["width"]
    assert all(abs(detail[side] - viewport[side]) < 2 for side in ("x", "y", "width", "height"))


def test_users_text_and_svg_never_run(page, studio):
    text = f'</script><img src=x onerror="{SCRIPT}">'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" onload="{SCRIPT}" viewBox="0 0 9 9">'
    svg += f'<script>{SCRIPT}</script><rect width="9" height="9"/></svg>'
    drop(page, f"{text}.svg", svg.encode())
    await_element(page, "#role-choices [value=logo]")
    page.click("#role-choices [value=logo]")
    wait_for(lambda: "logo" in studio.ask("work")["figure"])
    figure = studio.edit("change", changes={"title": text})["figure"]
    studio.edit("keep", figure=figure)
    await_picture(page, text)
    studio.edit("change", changes={"paper": text})
    await_element(page, "#option-paper-notes .error")
    page.click("#show-recipe")
    page.until("document.querySelector('#python').textContent.includes('onerror')")
    assert not page.js("'attacked' in window") and not count(page, "img[onerror]")


def test_a_slow_figure_gives_way_and_a_download_can_be_cancelled(page, studio):
    studio.edit("show", figure=SLOW | {"cell": "1"})
    await_element(page, "#drawing")
    page.click("#show-formats")
    page.click("#formats [value=png] + *")
    for _ in range(2):
        page.click("#download")
    page.settle()
    await_element(page, "#downloading")
    page.click("#cancel")
    page.until("underway.hidden")
    page.press("Escape")
    retype(page, "#option-size", "4")
    await_picture(page, "4 by 4")


@only_chromium
def test_a_reload_and_a_second_tab_lose_nothing(page, studio, browser):
    retype(page, "#option-title", "First")
    await_picture(page, "First")
    page.reload()
    await_picture(page, "First")
    other = Chromium(browser.new_page())
    other.go(studio.address)
    await_picture(other, "First")
    retype(other, "#option-hole", "1,1")
    page.click("#option-labels")
    for tab in (page, other):
        await_picture(tab, "row 1, column 1")
        tab.until("document.querySelector('#option-labels').checked")
    other.page.close()


@only_chromium
def test_a_stopped_server_is_reported(page):
    with Studio(".") as own:
        page.go(own.address)
        await_picture(page, STARTS["Poster"]["title"])
    await_element(page, "#stopped")


@only_chromium
def test_every_option_can_be_found_and_set_by_keyboard(page, studio):
    page.press("/")
    assert count(page, "#all .field") == len(SPECS) + 1 - len(ONLY_OF_SHEETS)
    page.type("crop mark")
    for key in ("Tab", "Tab", " "):
        page.press(key)
    await_option(studio, "crop_marks", True)
    nameless = """[...document.querySelectorAll('button, input:not(#file), select, textarea')]
        .filter(x => !(x.ariaLabel || x.labels?.length || x.textContent.trim()))
        .filter(x => !x.closest('dialog')).map(x => x.outerHTML)"""
    assert page.js(nameless) == []


@only_chromium
def test_a_teaching_figure_is_clicked_as_it_plays_and_printed_as_it_is_shown(page, studio):
    studio.edit("change", changes={"steps": True})
    await_element(page, "#play")
    page.click("#play")
    await_element(page, "#overlay")
    page.drag(*[at(page, 0.35, 0.75)] * 2)  # Of the four panels, this is on row 6 of the second.
    await_picture(page, "row 3, column 6")
    page.click("#pointing label:has([value=mark])")
    page.drag(*[at(page, 0.04, 0.04)] * 2)
    await_option(studio, "mark", "outline 0,0")
    page.click("#option-paper")
    before = page.box("#option-paper")
    page.type("A4")
    await_element(page, "#option-caption")
    assert page.box("#option-paper") == pytest.approx(before, abs=1)
    page.click("#show-formats")
    assert len(PdfReader(page.download("#download")).pages) == 1


@only_chromium
def test_a_zoom_plays_and_downloads_as_video(page, studio):
    figure = STARTS["Endless zoom"] | {"paper": "160x160px", "frame_ms": "200", "hole": "30%,60%"}
    studio.edit("show", figure=figure)
    await_element(page, "#play")
    page.click("#play")
    page.until("document.querySelector('#overlay').naturalWidth == 160")
    page.click("#show-formats")
    page.until("document.querySelector('#command').textContent.includes('.mp4')")
    assert page.download("#download").read_bytes() == tilerender.render(**figure).to_bytes("mp4")


@only_chromium
@pytest.mark.parametrize("size", [(1280, 720), (1024, 768), (768, 1024)])
def test_it_fits_the_screen_in_light_and_dark(page, size):
    page.resize(*size)
    shades = []
    for dark in (False, True):
        page.prefer(dark=dark)
        page.settle()
        shades.append(np.median(page.picture()[:40]))
    assert shades[0] > 200 and shades[1] < 50
    assert page.js("[document.body.scrollWidth, document.body.scrollHeight]") == list(size)
    for selector in ("#sheet", "#show-formats", "#zoom-in", "#keep", "#option-title"):
        box = page.box(selector)
        assert box["x"] >= 0 and box["right"] <= size[0] and box["bottom"] <= size[1], selector
    assert page.box("#sheet")["height"] > 0.4 * size[1]


@only_chromium
def test_a_recipe_waits_for_its_file_and_keeps_its_crop(page, studio):
    studio.upload("image", "team.jpg", photograph(1))
    drop(page, "r.toml", b'image = "team.jpg"\ncrop = 2\ntiles = 300')
    await_element(page, "#role-choices [value=recipe]")
    page.click("#role-choices [value=recipe]")
    await_element(page, "[data-option=image] .error")
    drop(page, "team.jpg", photograph(2))
    await_picture(page, "mosaic of a picture")
    assert studio.ask("work")["figure"] == {"image": "copy-2/team.jpg", "crop": "2", "tiles": "300"}


@only_chromium
def test_the_page_says_where_the_sample_is(page, studio):
    studio.edit("show", figure=STARTS["Photograph"] | {"tiles": "300"})
    await_picture(page, "mosaic of a picture")
    page.click("#show-recipe")
    page.until("document.querySelector('#needs').textContent")
    folder = re.search(r"The sample is in (.*)\.", page.text("#needs"))[1]
    assert Path(folder, STARTS["Photograph"]["image"]).is_file()
