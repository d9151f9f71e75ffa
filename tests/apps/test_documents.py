"""Figures in any Markdown file and in pandoc's formats, at the size at which they are shown."""

import re
import zipfile
from pathlib import Path

import markdown
import pypandoc
import pypdfium2
import pytest
import typst
from forked import run_module
from markdown_it import MarkdownIt
from support import cli, colour_at, pixels, run

from tilerender import render
from tilerender.apps.documents import embed

STEPS = '```tiling\nsize = 8\nsteps = true\nname = "fig-a"\ncaption = "The *proof*"\n```\n'


def update(text=None, *words):
    if text is not None:
        Path("a.md").write_bytes(text.encode())
    return cli("embed", "a.md", *words)


def list_files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def test_a_fence_becomes_a_picture_in_two_forms():
    assert update("Before\n```tiling\nsize = 4\n```\nAfter *this*").exit_code == 0
    html = MarkdownIt().render(Path("a.md").read_text())
    dark, light = re.findall(r'src(?:set)?="([^"]+)', html)
    assert Path(light).read_bytes() == render(4, theme="docs-light").to_bytes("svg")
    assert Path(dark).read_bytes() == render(4, theme="docs-dark").to_bytes("svg")
    assert f'alt="{render(4).alt}"' in html and "<p>After <em>this</em></p>" in html


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_nothing_else_in_the_file_changes(end, encoding):
    before = "# Zoë \t\n\n````md\n```tiling\nbad\n```\n````\n\n    ```tiling\n    bad\n    ```\n\n"
    before, after = before.replace("\n", end), f"{end}{end}Mixed\n\x0cends"
    fence = end.join(["~~~tiling", "size = 2", "~~~"])
    Path("a.md").write_bytes((before + fence + after).encode(encoding))
    assert update().exit_code == 0
    text = Path("a.md").read_bytes().decode(encoding)
    block = text.removeprefix(before).removesuffix(after)
    assert block.startswith("<!-- tiling" + end) and block.endswith("-->")
    assert not re.search("[\r\n]", block.replace(end, ""))
    assert Path("a.md").read_bytes() == text.encode(encoding) and not update().stdout


@pytest.mark.parametrize(
    ("first", "rest"), [("", ""), ("- ", "  "), ("> 1. ", ">    "), ("  ", "  ")]
)
def test_the_source_survives_in_any_container(first, rest, monkeypatch):
    lines = ["```tiling", "size = 4", "", r"title = 'a --> b --\> c'", 'caption = "<b>*x*"', "```"]
    assert update(first + f"\n{rest}".join(lines) + "\n").exit_code == 0
    html = re.sub(r"<!--.*?-->", "", MarkdownIt().render(Path("a.md").read_text()), flags=re.S)
    assert "title =" not in html and "&lt;b&gt;<em>x</em>" in html and "<pre" not in html
    made = list_files()
    with monkeypatch.context() as patch:
        patch.setattr(embed, "draw", None)  # Nothing may be drawn again.
        assert update().exit_code == 0 and list_files() == made
    next(Path().glob("*.svg")).unlink()
    assert update().exit_code == 0 and list_files() == made


def test_check_finds_what_is_out_of_date_and_changes_nothing():
    Path("t.toml").write_text('extends = "mono"')
    update('```tiling\nsize = 4\ntheme = "t.toml"\n```\n')
    (picture,) = Path().glob("*.svg")
    for path, old, new in (
        ("a.md", b"size = 4", b"size = 8"),
        ("a.md", b"4 by 4", b"other"),
        ("t.toml", b"mono", b"neon"),
        (picture, b"<svg", b"<svg "),
    ):
        assert update(None, "--check").exit_code == 0
        kept = Path(path).read_bytes()
        Path(path).write_bytes(kept.replace(old, new))
        files, done = list_files(), update(None, "--check")
        assert done.exit_code == 1 and "out of date: a" in done.stdout and list_files() == files
        Path(path).write_bytes(kept)


def test_a_changed_figure_takes_its_old_files_away():
    update("```tiling\nsize = 4\n```\n")
    old = set(Path().glob("*.svg"))
    update(Path("a.md").read_text().replace("size = 4", "size = 2"))
    assert len(new := set(Path().glob("*.svg"))) == 2 and not new & old


def test_the_output_may_be_another_file():
    Path("out").mkdir()
    assert update(STEPS, "-o", "out/b.md").exit_code == 0 and Path("a.md").read_text() == STEPS
    assert Path("out/b-fig-a.svg").exists()
    assert update(None, "-o", "out/b.md", "--check").exit_code == 0


def test_nothing_is_lost_to_a_mistake():
    def refuse(text):
        Path("a.md").write_text(text)
        files, done = list_files(), update()
        assert done.exit_code == 2 and list_files() == files
        return done.stderr

    assert "a.md, line 8: unknown option 'sise'" in refuse(STEPS + "\n```tiling\nsise = 4\n```")
    assert "never closed" in refuse("```tiling\nsize = 4\n")
    assert "named 'fig-a' too" in refuse(STEPS + STEPS.replace("8", "4"))
    update(STEPS)
    assert "your own text" in refuse(Path("a.md").read_text().replace("</div>", "Mine\n</div>"))
    assert "a-fig-a" in refuse(STEPS.replace("8", "4"))


def pandoc(text, *words):
    Path("a.md").write_text(text)
    done = run(pypandoc.get_pandoc_path(), "-s", "a.md", "-F", "tilerender-pandoc", *words)
    assert done.returncode == 0, done.stderr


def measure_word(pdf, word):
    """The size in points at which it prints."""
    text = pypdfium2.PdfDocument(pdf)[0].get_textpage()
    _, bottom, _, top = text.get_charbox(text.get_text_range().index(word))
    return (top - bottom) / 0.655  # That is the height of our S.


def test_pandoc_prints_captions_references_and_legible_steps(program):
    program("pdflatex")
    pandoc(f"See Figure \\ref{{fig-a}}.\n\n{STEPS}", "-o", "a.pdf")
    text = pypdfium2.PdfDocument("a.pdf")[0].get_textpage().get_text_range()
    assert "See Figure 1." in text and "Figure 1: The proof" in text
    assert measure_word("a.pdf", "Start") == pytest.approx(9, abs=0.5)


def test_pandoc_writes_typst_word_and_powerpoint():
    pandoc(f"See `@fig-a`{{=typst}}.\n\n{STEPS}", "-o", "a.typ")
    typst.compile("a.typ", output="a.pdf")
    assert re.search(
        r"See Figure.1", pypdfium2.PdfDocument("a.pdf")[0].get_textpage().get_text_range()
    )
    for name in "a.docx", "a.pptx":
        pandoc(STEPS, "-o", name)
        with zipfile.ZipFile(name) as file:
            assert any(part.endswith(".png") for part in file.namelist())
            assert any(b">proof<" in file.read(part) for part in file.namelist())


def test_a_bad_fence_stops_pandoc():
    Path("a.md").write_text("```tiling\nsise = 4\n```")
    done = run(pypandoc.get_pandoc_path(), "a.md", "-F", "tilerender-pandoc")
    assert done.returncode and "did you mean" in done.stderr and "Traceback" not in done.stderr


def test_a_page_is_legible_searchable_and_light_on_a_dark_phone(open_page):
    defaults = "---\ntitle: T\ntilerender: {theme: docs-light, dark_theme: docs-dark}\n---\n"
    pandoc(f"{defaults}\n```tiling\nsize = 8\n```\n\n{STEPS}", "-o", "a.html")
    page = open_page("a.html", color_scheme="dark", viewport={"width": 375, "height": 900})
    assert page.locator("img").first.bounding_box()["width"] < 340
    assert colour_at(pixels(page.locator("img").first.screenshot()), 2, 2) == "#ffffff"
    assert page.evaluate("find('lacks one cell')")
    size = "x => x.getAttribute('font-size') * x.getScreenCTM().a"
    assert page.locator("#fig-a text").last.evaluate(size) >= 12


def test_a_size_of_text_is_true_in_sphinxs_pdf():
    Path("index.rst").write_text(
        "T\n=\n\n.. tiling:: 8\n   :steps:\n   :text-size: 9pt\n   :width: 12cm"
    )
    run_module("sphinx", "-C", "-W", "-Dextensions=tilerender.sphinx", "-blatex", ".", "out")
    (pdf,) = Path("out").glob("tiling-*.pdf")
    assert pypdfium2.PdfDocument(pdf)[0].get_width() == pytest.approx(12 / 2.54 * 72, abs=0.1)
    assert measure_word(pdf, "Start") == pytest.approx(9, abs=0.5)


def test_sphinx_extracts_captions_and_follows_the_pydata_theme(open_page):
    options = ":theme: docs-light\n   :dark-theme: docs-dark"
    Path("index.rst").write_text(f"T\n=\n\n.. tiling:: 4\n   {options}\n\n   A caption.")
    settings = "sphinx", "-C", "-Dextensions=tilerender.sphinx"
    run_module(*settings, "-bgettext", ".", "po")
    assert 'msgid "A caption."' in Path("po/index.pot").read_text()
    run_module(*settings, "-Dhtml_theme=pydata_sphinx_theme", ".", "html")
    page = open_page("html/index.html", color_scheme="dark")
    assert colour_at(pixels(page.locator("img.tiling").screenshot()), 2, 2) == "#15181e"


def test_zensical_finds_a_pages_files():
    Path("docs/part").mkdir(parents=True)
    Path("docs/part/grid.txt").write_text("1 1\n1 0\n")
    Path("docs/part/a.md").write_text('```tiling\ninput = "grid.txt"\n```\n')
    Path("mkdocs.yml").write_text("site_name: S\nmarkdown_extensions: [tilerender]\n")
    assert run("zensical", "build").returncode == 0
    assert "missing at row 1, column 1" in Path("site/part/a/index.html").read_text()


def test_a_fence_has_a_name_to_link_to():
    assert '<figure class="tiling" id="fig-a"' in markdown.markdown(
        STEPS, extensions=["tilerender"]
    )
