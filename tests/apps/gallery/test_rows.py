"""Batches from data: to files, to a print run and to a site."""

import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader
from support import ROOT, cli, mismatch, page_of, pdf_pixels

from tilerender import InputError, Mark, OutputError, build_gallery, render, render_rows, solve
from tilerender.draw.items import Text
from tilerender.figure.options import values

NAMES = ["Ann Lee", "Christopher Oyelaran", "Bo Wu", "Zoë Müller", "Priya Patel", "Sam Rossi"]
BADGE = {"paper": "90x60mm", "title": "{name}", "subtitle": "{team}", "seed": "{name}"}
LEAF = str(ROOT / "gallery" / "leaf.svg")
POINTS = 72 / 25.4


@pytest.fixture(autouse=True)
def people(scratch_folder):
    lines = (f"{n},{name},{'AB'[n % 2]}" for n, name in enumerate(NAMES))
    Path("people.csv").write_text("\n".join(["Id,Name,Team", *lines]), encoding="utf-8")


def make(data, output, **options):
    with ThreadPoolExecutor(1) as executor:
        return render_rows(data, output, executor=executor, **options)


def build(manifest, **options):
    Path("m.toml").write_text(manifest, encoding="utf-8")
    with ThreadPoolExecutor(1) as executor:
        return build_gallery("m.toml", "site", executor=executor, **options)


def photograph(name):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Image.radial_gradient("L").save(name)


def list_texts(pdf):
    """The size in points of each line of a PDF whose pages are at 300 dpi."""
    sizes = {}
    for page in PdfReader(pdf).pages:
        page.extract_text(
            visitor_text=lambda x, _c, _t, _f, size: sizes.setdefault(x.strip(), size)
        )
    return {text: size * 72 / 300 for text, size in sizes.items() if text}


def test_each_row_is_the_figure_of_its_values():
    done = cli("render", 8, "--data", "people.csv", "--title", "{NAME}!", "-o", "{team}/{id}.svg")
    assert (done.exit_code, done.stderr) == (0, "")
    assert Path("B/3.svg").read_bytes() == render(8, title="Zoë Müller!").to_bytes("svg")
    assert len(list(Path().glob("[AB]/*"))) == 6


def test_an_empty_cell_leaves_its_option_to_the_recipe():
    Path("r.toml").write_text('theme = "ember"\ncaption = "{note}"')
    rows = [{"id": 1, "look": "jazz", "note": "Hi", "n": 4.0}, {"id": 2, "n": 8, "note": None}]
    make(rows, "{id}.svg", recipe="r.toml", size="{n}", theme="{look}", title="Look: {look}")
    first = render(4, theme="jazz", title="Look: jazz", caption="Hi")
    assert Path("1.svg").read_bytes() == first.to_bytes("svg")
    assert Path("2.svg").read_bytes() == render(8, theme="ember").to_bytes("svg")


def test_a_row_may_name_its_recipe():
    Path("a.toml").write_text('theme = "ember"\ntitle = "{name}"')
    make([{"team": "a", "name": "Bo"}], "{name}.svg", size=4, recipe="{team}.toml")
    assert Path("Bo.svg").read_bytes() == render(4, theme="ember", title="Bo").to_bytes("svg")


def test_a_cell_is_text():
    rows = [{"a": "{b} $x$ {{", "b": "no", "n": 12, "m": "one\noutline ne"}]
    words = {"title": "{{{a}}}", "caption": "$2^{n}$ $x^{k}$", "mark": "note hole: {m}"}
    make(rows, "{b}.svg", size=4, tex_math=True, **words)
    words = {"title": r"{{b} \$x\$ {{}", "caption": "$2^{12}$ $x^{k}$"}
    meant = render(4, tex_math=True, mark="note hole: one outline ne", **words)
    assert Path("no.svg").read_bytes() == meant.to_bytes("svg")
    with pytest.raises(InputError, match="would be a command"):
        make([{"n": r"\input x"}], "{n}.tex", size=4, tex_math=True, title="$2^{n}$")


def test_a_cell_adds_no_folder_to_a_name():
    cells = ["../up", "/root", "..", "a\\b", "con", "東京"]
    made = make([{"x": cell} for cell in cells], "out/{x}/a.txt", size=2)
    assert [path.parts[1] for path in made] == ["_._up", "_root", "__", "a_b", "con_", "東京"]
    assert len(list(Path("out").glob("*/a.txt"))) == 6


@pytest.mark.parametrize("cell", ["../private.png", "{root}/private.png", "link.png"])
@pytest.mark.parametrize("option", ["image", "logo"])
def test_a_cell_names_no_file_outside_its_folder(cell, option):
    photograph("private.png")
    photograph("data/own.png")
    Path("data/link.png").symlink_to("../private.png")
    Path("data/d.csv").write_text(f"id,file\n1,own.png\n2,{cell.format(root=Path.cwd())}\n")
    with pytest.raises(InputError, match=r"row 3: .*outside the data's folder"):
        make("data/d.csv", "{id}.png", size=8, background="#808080", **{option: "{file}"})
    assert Path("1.png").exists() and not Path("2.png").exists()


def test_mistakes_come_before_any_work():
    def refuse(*words):
        done = cli("render", 8, "--data", "people.csv", *words)
        assert done.exit_code == 2 and [x.name for x in Path().iterdir()] == ["people.csv"]
        return done.stderr

    assert "the columns are Id, Name, Team" in refuse("--title", "{nmae}", "-o", "a.pdf")
    assert "row 2 and row 4 would both be named 'A.png'" in refuse("-o", "{team}.png")
    assert "can hold only one figure" in refuse("--title", "{name}", "-o", "a.png")
    assert "error: gap" in refuse("--gap", 9, "-o", "{id}.png")
    assert "row 2, row 4, row 6: " in refuse("--hole", "{team}", "-o", "a.pdf")


def test_no_row_replaces_an_input():
    photograph("a.png")
    with pytest.raises(OutputError, match="both an input and an output"):
        make(None, "{stem}.png", image="*.png")


def test_a_print_run_stores_its_fonts_and_logos_once():
    photograph("logo.png")
    rows = [{"name": f"Guest {n}", "team": "A"} for n in range(30)]
    make(rows, "all.pdf", size=4, logo=[LEAF, "logo.png"], **BADGE)
    make(rows[:1], "one.pdf", size=4, logo=[LEAF, "logo.png"], **BADGE)
    pages = PdfReader("all.pdf").pages
    assert [page.extract_text().split("\n")[0] for page in pages] == [row["name"] for row in rows]
    for kind in b"/Image", b"/Form", b"/FontFile3":
        assert (
            0 < Path("all.pdf").read_bytes().count(kind) == Path("one.pdf").read_bytes().count(kind)
        )


@pytest.mark.parametrize(
    ("page", "each"),
    [({}, 9), ({"bleed": "3mm"}, 8), ({"paper": "85x55mm"}, 10), ({"paper": "A6"}, 4)],
    ids=str,
)
def test_as_many_stand_on_a_sheet_as_fit(page, each):
    rows = [{"name": f"Guest {n}", "team": "A"} for n in range(11)]
    make(rows, "all.pdf", size=2, print_on="A4", **BADGE | page)
    sheets = PdfReader("all.pdf").pages
    assert sheets[0].extract_text().count("Guest") == each and len(sheets) == -(-11 // each)
    assert sorted(round(x / POINTS) for x in sheets[0].mediabox[2:]) == [210, 297]


def test_ganged_pages_keep_their_size_and_have_cut_marks():
    options = BADGE | {"size": 4, "background": "#ff0000"}
    make("people.csv", "all.pdf", print_on="A4", **options)
    make("people.csv", "pages.pdf", **options)
    sheet, first = (pdf_pixels(Path(x).read_bytes(), dpi=101.6) for x in ("all.pdf", "pages.pdf"))
    assert mismatch(sheet[60:300, 54:414], first) < 40  # At 4 pixels to a millimetre.
    marked = np.flatnonzero(sheet[40].min(axis=1) < 200)
    assert np.abs(np.unique(marked // 8 * 2)[[0, -1]] - (13.5, 283.5)).max() <= 2


def test_titles_share_a_size_and_no_text_is_under_seven_points():
    names = [*NAMES, "Maximiliana Wolfeschlegelsteinhausen-Bergerdorff"]
    rows = [{"name": name, "team": "Developer Relations"} for name in names]
    make(rows, "all.pdf", caption="DevConf 2027, Leeds", **BADGE | {"paper": "55x85mm"})
    sizes = list_texts("all.pdf")
    assert len({round(sizes[x], 2) for x in sizes if x.split()[0] in " ".join(NAMES)}) == 1
    assert min(sizes.values()) > 6.99


@pytest.mark.parametrize("more", [{}, {"fill_page": True}, {"title_at": "right"}], ids=str)
def test_a_small_page_keeps_its_caption_legible(more):
    page = page_of(render(paper="90x60mm", title="Ann", caption="DevConf 2027, Leeds", **more))
    assert min(x.size for x in page.items if isinstance(x, Text)) * 72 / 300 > 6.99


@pytest.mark.parametrize("more", [{}, {"fill_page": True}, {"size": 8}], ids=str)
def test_words_can_be_centred(more):
    words = {"title": "Ann Lee", "caption": "has passed", "logo": LEAF}
    page = page_of(render(paper="A5", align="centre", **words, **more))
    middles = [x.x + x.width / 2 for x in page.items if isinstance(x, Text)]
    assert middles == pytest.approx([page.width / 2] * 2, abs=1)


def test_any_text_is_a_seed():
    assert values.seed(" Zoe\u0308  Lee") == values.seed("Zoë Lee") == 7000000798497720070
    assert values.seed("2^3") == 8
    assert len({solve(256, seed=name).holes for name in NAMES}) == len(NAMES)
    assert solve(16, seed=5).holes == solve(16).holes


def test_seeds_move_a_posters_swirl():
    def find_swirl(seed):
        tiling = render(paper="A4", seed=seed).tiling
        return np.mean([tile.elbow for tile in tiling if tile.scale == 1], axis=0) / tiling.rows

    apart = [np.hypot(*(a - b)) for a, b in combinations(map(find_swirl, range(1, 9)), 2)]
    assert np.median(apart) > 0.25


CARDS = '[[item]]\ndata = "people.csv"\nsize = 4\nname = "{name}"\nformats = "svg"\n'


def test_one_changed_row_redraws_one_figure_and_a_bad_row_costs_only_itself():
    manifest = CARDS + 'theme = "{team}"\n'
    text = "name,team\nZoë #1,ember\nBo,jazz\nAl,mono\n"
    Path("people.csv").write_text(text, encoding="utf-8")
    assert "Zoë #1.svg" in build(manifest).made
    Path("people.csv").write_text(
        text.replace("jazz", "dawn").replace("mono", "no"), encoding="utf-8"
    )
    result = build(manifest, prune=True)
    assert sorted(result.made) == ["Bo.svg", "thumbs/Bo.png"] and not result.pruned
    assert result.failed["Al"].startswith("people.csv row 4: ")
    assert 'src="thumbs/Zo%C3%AB%20%231.png"' in Path("site/index.html").read_text("utf-8")


@pytest.mark.parametrize(
    "table", ["[defaults]\nOPTIONS" + CARDS, CARDS + "OPTIONS"], ids=["all", "own"]
)
def test_an_empty_cell_shows_the_recipe_in_a_manifest(table):
    Path("people.csv").write_text("name,look\nAl,jazz\nBo,\n")
    Path("r.toml").write_text('theme = "ember"')
    build(table.replace("OPTIONS", 'recipe = "r.toml"\ntheme = "{look}"\n'))
    for name, theme in ("Al", "jazz"), ("Bo", "ember"):
        assert Path(f"site/{name}.svg").read_bytes() == render(4, theme=theme).to_bytes("svg")


def test_rows_that_share_a_name_stop_a_gallery():
    with pytest.raises(InputError, match=r"row 2 and people\.csv row 4 would both"):
        build(CARDS.replace("{name}", "{team}"))
    assert not Path("site").exists()


def test_a_manifest_makes_print_runs():
    manifest = CARDS.replace("{name}", "class").replace("svg", "pdf")
    manifest += 'paper = "A6"\nprint_on = "A4"\ntitle = "{name}"\nblank = [true, false]\n'
    build(manifest)
    for name in "class-blank", "class-no-blank":
        assert len(PdfReader(f"site/{name}.pdf").pages) == 2
    assert not build(manifest).made
    result = build(manifest + 'hole = "{id},0"\n')
    assert not result.made and "row 6" in result.failed["class-blank"]


def test_a_page_shows_no_cell_that_its_pictures_do_not():
    build(CARDS.replace("{name}", "{id}") + 'seed = "{name}"\n')
    assert "Oyelaran" not in Path("site/index.html").read_text("utf-8")


def test_a_site_of_photographs():
    for name in "photos/Cats/Tom.png", "photos/Dogs/Рекс.png":
        photograph(name)
    Path("brand.toml").write_text(f'background = "#102030"\nlogo = "{LEAF}"')
    top = 'recipe = "brand.toml"\ncommands = false\nurl = "https://example.org/g/"\n'
    item = '[[item]]\nimage = "photos/*/*.png"\nname = "{folder}-{stem}"\ntiles = 300\n'
    made = build(top + item + 'width = 480\nformats = "jpg"\n').made
    assert sorted(made)[:2] == ["Cats-Tom.jpg", "Dogs-Рекс.jpg"]
    page = Path("site/index.html").read_text("utf-8")
    assert re.findall(r'<h2 dir="auto">(\w+)', page) == ["Cats", "Dogs"]
    assert 'alt="Cats-Tom: ' in page and "--page: #102030" in page and "data:image/png" in page
    assert 'og:image" content="https://example.org/g/thumbs/index.jpg"' in page
    assert Image.open("site/thumbs/index.jpg").size == (1200, 630)
    assert Counter(re.findall(r"<select [^>]*hidden>|\"posix\":", page)).total() == 2
    assert "× " not in page.partition("<main>")[2].partition("</main>")[0]
    weights = (Path("site", x).stat().st_size for x in ("thumbs/Cats-Tom.webp", "Cats-Tom.jpg"))
    assert 5 * next(weights) < next(weights)


def test_captions_and_records_are_filled_too():
    options = {"size": 4, "steps": True}
    filled = {"step_captions": "{name}|Step {step}", "mark": [Mark("note", (1, 1), "for {name}")]}
    make([{"name": "A|B"}], "{name}.svg", **options, **filled)
    meant = render(step_captions=["A|B", "Step {step}"], mark="note 1,1: for A|B", **options)
    assert Path("A_B.svg").read_bytes() == meant.to_bytes("svg")
    filled["step_captions"] = ["{name}", "Step {step}"]
    make([{"name": "A|B"}], "listed-{name}.svg", **options, **filled)
    assert Path("listed-A_B.svg").read_bytes() == meant.to_bytes("svg")


def test_a_run_needs_a_renderer_with_pages(cairosvg):
    with pytest.raises(InputError, match="only one figure"):
        make("people.csv", "a.pdf", size=4, title="{name}", engine="cairo")


def test_a_row_with_no_subtitle_has_the_same_title():
    make([{"name": "Ann", "team": "A"}, {"name": "Bo", "team": ""}], "all.pdf", **BADGE)
    assert list_texts("all.pdf")["Ann"] == pytest.approx(list_texts("all.pdf")["Bo"])


def test_a_bad_size_and_a_seed_stay_in_their_row():
    Path("people.csv").write_text("side,phone\n4,7700900123\neight,1\n")
    result = build('[[item]]\ndata = "people.csv"\nsize = "{side}"\nseed = "{phone}"\n')
    assert list(result.failed) == ["people.csv row 3"] and "7700900123" not in str(result.made)


def test_the_rows_of_a_run_agree_in_their_dpi():
    with pytest.raises(InputError, match="must agree in their dpi"):
        make([{"dpi": 150}, {"dpi": 300}], "all.pdf", size=2, paper="A6", dpi="{dpi}")
    assert not Path("all.pdf").exists()
