import base64
import re
import shutil
import sys
from html import unescape
from pathlib import Path

import markdown
import nbformat
import numpy as np
import pypdfium2
import pytest
from forked import run_module
from nbclient import NotebookClient
from PIL import Image
from pypdf import PdfReader
from support import ROOT, colour_at, mismatch, pdf_pixels, pixels, run

from tilerender import InputError, render

PAIRED = 'size = 4\ntheme = "docs-light"\ndark_theme = "docs-dark"'
FENCE = "```tiling\nsize = 4\n```"


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def sphinx(*arguments):
    return run_module("sphinx", "-q", "--no-color", "docs", *arguments)


def mkdocs():
    return run_module("mkdocs", "build", "--strict")


def theme_shown(page, selector):
    """Either form has its own paper, so that it can be read on any page."""
    shot = pixels(page.locator(selector).first.screenshot())
    return {"#ffffff": "light", "#15181e": "dark"}[colour_at(shot, 2, 2)]


def sphinx_project():
    write(
        {
            "docs/conf.py": "extensions = ['tilerender.sphinx', 'myst_parser']\nnumfig = True\n"
            "html_theme = 'furo'\nproject = 'Book'",
            "docs/index.rst": """\
Book
====

.. tiling:: 4
   :theme: docs-light
   :dark-theme: docs-dark
   :hole: 1,2
   :labels:
   :name: four
   :caption: The *small* board
   :width: 50%
   :align: centre

See :numref:`four`.

.. toctree::

   part/two
""",
            "docs/part/two.md": "# Two\n\n```{tiling}\n:input: grid.txt\n:theme: mine.toml\n"
            ":alt: My <own> words\n:quadrants:\n\nA caption\n```\n",
            "docs/part/mine.toml": 'extends = "mono"',
            "docs/part/grid.txt": "1 1\n1 0\n",
        }
    )


def test_sphinx_html_is_cached_and_follows_its_files():
    sphinx_project()

    def second_picture():
        done = sphinx("html", "-W", "-j", "2")
        assert done.returncode == 0, done.stderr
        html = Path("html/part/two.html").read_text()
        assert 'alt="My &lt;own&gt; words"' in html and "A caption" in html
        return Path("html", re.search(r"_images/[\w-]+\.svg", html)[0]).read_bytes()

    options = {"alt": "My <own> words", "quadrants": True}
    assert second_picture() == render(2, hole=(1, 1), theme="mono", **options).to_bytes("svg")
    index = Path("html/index.html").read_text()
    for expected in (
        "Fig. 1</span></a>",
        "<em>small</em>",
        "width:50%",
        "align-center",
        "row 1, column 2",
    ):
        assert expected in index

    cache = {path: path.stat().st_mtime_ns for path in Path("html/.doctrees/tilerender").iterdir()}
    Path("docs/index.rst").touch()
    write({"docs/part/mine.toml": 'extends = "neon"', "docs/part/grid.txt": "0 1\n1 1\n"})
    assert second_picture() == render(2, theme="neon", **options).to_bytes("svg")
    assert all(path.stat().st_mtime_ns == date for path, date in cache.items())


def test_sphinx_latex_gets_pdf():
    sphinx_project()
    assert sphinx("latex", "-W", "-b", "latex").returncode == 0
    included = re.findall(
        r"sphinxincludegraphics.*\{\{(.*)\}\.pdf\}", Path("latex/book.tex").read_text()
    )
    assert len(included) == 2 and all(PdfReader(f"latex/{name}.pdf").pages for name in included)


def test_sphinx_warns_with_file_and_line():
    sphinx_project()
    write(
        {
            "docs/index.rst": "T\n=\n\n.. tiling:: 4\n   :theem: mono\n",
            "docs/part/two.md": "# T\n\n```{tiling} 4\n:hole: 9,9\n```",
        }
    )
    for _ in range(2):
        messages = sphinx("html").stderr
        assert re.search(r"index.rst:4: WARNING: .*did you mean 'theme'", messages)
        assert re.search(r"two.md:3: WARNING: .*outside", messages)


@pytest.mark.parametrize("system", ["light", "dark"])
def test_the_figure_follows_a_furo_page(system, open_page):
    sphinx_project()
    sphinx("html")
    page = open_page("html/index.html", color_scheme=system)
    assert theme_shown(page, "img.tiling") == system
    for switch in ("dark", "light"):
        page.evaluate(f"document.body.dataset.theme = '{switch}'")
        assert theme_shown(page, "img.tiling") == switch


def pictures(html):
    return [base64.b64decode(data) for data in re.findall(r'<img [^>]*base64,([^"]+)', html)]


@pytest.mark.parametrize("others", [[], ["fenced_code"], ["pymdownx.superfences"]], ids=str)
def test_markdown_fences(others):
    captioned = '~~~ tiling\nsize = 4\ncaption = "<b> & c"\nwidth = 200\nalign = "right"\n~~~'
    quoted = f"````md\n{FENCE}\n````\n\ntext\n\n    " + FENCE.replace("4", "'bad'").replace(
        "\n", "\n    "
    )
    nested = (
        "- item\n\n    " + FENCE.replace("\n", "\n    ") + "\n\n> " + FENCE.replace("\n", "\n> ")
    )
    for extensions in (["tilerender", *others], [*others, "tilerender"]):
        html = markdown.markdown(
            f"Before\n{FENCE}\n{captioned}\n\n{quoted}\n\n{nested}", extensions=extensions
        )
        assert pictures(html) == [render(4).to_bytes("svg")] * 4
        assert html.count("```tiling") == 2 and " id=" not in html and "<style" not in html
        assert "<figcaption>&lt;b&gt; &amp; c" in html and "width:200px" in html


def test_a_bad_fence_raises_outside_mkdocs():
    with pytest.raises(InputError, match=r"line 3, tiling fence 'sise = 4': .*'sise'"):
        markdown.markdown("a\n\n```tiling\nsise = 4\n```", extensions=["tilerender"])


def mkdocs_project(page):
    write(
        {
            "mkdocs.yml": "site_name: Site\nplugins: []\n"
            "theme: {name: material, font: false, palette: [{scheme: default}, {scheme: slate}]}\n"
            "markdown_extensions: [pymdownx.superfences, admonition, tilerender]\n"
            "validation: {anchors: warn}\n",
            "docs/index.md": f"# Home\n\n```tiling\n{PAIRED}\nname = 'a'\n```\n[It](#a)",
            "docs/part/two.md": page,
            "docs/part/grid.txt": "1 1\n1 0\n",
        }
    )


def test_a_bad_fence_fails_a_strict_mkdocs_build():
    mkdocs_project("# Two\n\n```tiling\nsize = 4\ntheme = 'mnoo'\n```\n")
    done = mkdocs()
    assert done.returncode and re.search(r"part/two.md, line 3, .*did you mean 'mono'", done.stderr)


@pytest.mark.parametrize("system", ["light", "dark"])
def test_the_figure_follows_a_material_page(system, open_page):
    mkdocs_project("# Two\n\n!!! note\n    ```tiling\n    input = 'grid.txt'\n    ```\n")
    assert mkdocs().returncode == 0
    html = Path("site/part/two/index.html").read_text(encoding="utf-8")
    picture = Path("site/part/two", re.search(r'<img class="tiling" [^>]*src="([^"]+)', html)[1])
    assert picture.read_bytes() == render(2, hole=(1, 1)).to_bytes("svg")
    kept = {path: path.stat().st_mtime_ns for path in Path(".cache/tilerender").iterdir()}
    assert mkdocs().returncode == 0 and picture.exists()
    assert kept == {path: path.stat().st_mtime_ns for path in Path(".cache/tilerender").iterdir()}
    page = open_page("site/index.html", color_scheme=system)
    for scheme, expected in (("default", "light"), ("slate", "dark")):
        page.evaluate(f"document.body.dataset.mdColorScheme = '{scheme}'")
        assert theme_shown(page, "figure.tiling img") == expected


def test_a_notebook_displays_small_and_huge_boards():
    cells = ["import tilerender as t; t.solve(8)", "t.render(1024, labels=True)", "t.solve(2**62)"]
    cells.append("t.render(8).html()")
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(notebook, timeout=60).execute()
    small, large, huge, page = (cell.outputs[0]["data"] for cell in notebook.cells)
    assert "<iframe" in page["text/html"] and len(page["text/plain"]) < 80
    assert pictures(small["text/html"]) == [render(8).to_bytes("svg")]
    assert set(small) == {"text/plain", "text/html", "image/png"}  # An SVG would need Inkscape.
    assert max(pixels(base64.b64decode(large["image/png"])).shape) <= 800
    assert "Preview: 64 × 64" in pictures(huge["text/html"])[0].decode()
    assert all(
        len(str(data)) < 10**6 and "<img alt=" in data["text/html"] for data in (small, large, huge)
    )


def test_data_uri():
    head, _, data = render(2).data_uri("png").partition(",")
    assert head == "data:image/png;base64" and base64.b64decode(data) == render(2).to_bytes("png")


def pdflatex(program, name):
    done = run(
        program("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", name, errors="replace"
    )
    assert done.returncode == 0, done.stdout[-1500:]
    return Path(name).with_suffix(".pdf").read_bytes()


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"theme": "ceramic", "window": "1,1,6x7"},
        {"theme": "neon", "step": 2},
        {"theme": "quilt"},
        {"theme": "mono"},
    ],
    ids=str,
)
def test_tikz_matches_the_png(options, program):
    figure = render(8, hole=(2, 5), cell=40, standalone=True, **options)
    figure.save("a.tex")
    assert mismatch(pixels(figure.image()), pdf_pixels(pdflatex(program, "a.tex")), 8) < 36


def test_a_tikz_fragment_uses_the_documents_font_and_keeps_text_as_text(program):
    title = r"50% \input{x} $a_b^c$ #1 & ~ <|> -- é"
    render(4, cell=90, labels=True, title=title, caption="Ωж").save("part.tex")
    preamble = r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{tgpagella,tikz}"
    write(
        {
            "main.tex": preamble
            + r"\pagestyle{empty}\begin{document}\input{part}\input{part}\end{document}"
        }
    )
    data = pdflatex(program, "main.tex")
    page = PdfReader("main.pdf").pages[0]
    assert all(
        "Pagella" in font.get_object()["/BaseFont"] for font in page["/Resources"]["/Font"].values()
    )
    assert title.replace(" ", "") in re.sub(r"\s", "", page.extract_text())
    assert np.ptp(pdf_pixels(data)) > 200


def test_tikz_keeps_every_space_and_raises_exponents(program):
    caption = "Well, then! Why? a - b -- c, 2⁶² and 2ⁿ"
    render(4, cell=150, caption=caption, standalone=True).save("a.tex")
    page = pypdfium2.PdfDocument(pdflatex(program, "a.tex"))[0].get_textpage()
    text = page.get_text_range()
    assert text.startswith("Well, then! Why? a - b -- c, 2")
    base, raised = (page.get_charbox(text.index(digit))[1] for digit in "26")
    assert raised > base + 2 and text.endswith("n")


def test_sphinx_takes_steps_animation_negated_flags_and_rooted_paths():
    sphinx_project()
    directives = ":input: /part/grid.txt\n   :steps:", ":size: 32\n   :no-halo:"
    directives += (":size: 4\n   :steps:\n   :format: gif",)
    Path("docs/part/two.md").unlink()
    write({"docs/part/two.rst": "T\n=\n" + "".join(f"\n.. tiling::\n   {d}\n" for d in directives)})
    for builder in ("html", "latex"):
        assert sphinx(builder, "-W", "-b", builder).stderr == ""
    pictures = {path.read_bytes() for path in Path("html/_images").iterdir()}
    assert render(32, halo=False).to_bytes("svg") in pictures
    assert any(picture.startswith(b"GIF") for picture in pictures)
    # LaTeX shows only the first page of a file.
    first_pages = [PdfReader(path).pages[0].extract_text() for path in Path("latex").glob("*.pdf")]
    assert sum("Start" in text and "Step 1" in text for text in first_pages) == 2


def test_sphinx_takes_a_mask_inline():
    sphinx_project()
    Path("docs/part/two.md").unlink()
    write({"docs/part/two.rst": "T\n=\n\n.. tiling::\n   :region:\n      .#\n      ##\n"})
    assert sphinx("html", "-W", "-b", "html").stderr == ""
    pictures = {path.read_bytes() for path in Path("html/_images").iterdir()}
    assert render(region=".#\n##").to_bytes("svg") in pictures


def test_sphinx_follows_a_mosaics_picture():
    sphinx_project()
    Path("docs/part/two.md").unlink()
    write({"docs/part/two.rst": "T\n=\n\n.. tiling::\n   :image: a.png\n   :tiles: 50\n"})
    for colour in ("red", "blue"):
        Image.new("RGB", (9, 9), colour).save("docs/part/a.png")
        assert sphinx("html", "-W", "-b", "html").stderr == ""
        pictures = {path.read_bytes() for path in Path("html/_images").iterdir()}
        assert render(image="docs/part/a.png", tiles=50).to_bytes("svg") in pictures


def test_a_fence_can_be_an_animation():
    fence = '```tiling\nsize = 4\nsteps = true\ncell = 20\nformat = "gif"\n```'
    assert render(4, steps=True, cell=20).data_uri("gif") in markdown.markdown(
        fence, extensions=["tilerender"]
    )


def rst(*directives, conf=""):
    body = "".join("\n.. tiling:: " + each.replace("\n", "\n   ") + "\n" for each in directives)
    conf = f"extensions = ['tilerender.sphinx']\nproject = 'Book'\n{conf}"
    write({"docs/conf.py": conf, "docs/index.rst": f"T\n=\n{body}"})


def built(builder="html"):
    assert sphinx(builder, "-W", "-b", builder, "-d", "trees").stderr == ""
    return {path.read_bytes() for path in Path(builder).glob("_images/*")}


def test_sphinx_takes_site_defaults_sizes_and_a_grid():
    write({"docs/mine.toml": 'extends = "mono"'})
    rst(
        "4\n:scale: 25%",
        "8\n:height: 90px\n:no-halo:\n:no-theme:\n:blank:\n:shade:",
        "\n\n1 1\n1 0\n\nThe *caption*",
        "\n:grid:\n   0 1\n   1 1",
        conf="tilerender_defaults = dict(theme='mine.toml', halo=True, hole='1,1', align='left')",
    )
    site = {"theme": "mono", "halo": True}
    expected = [render(4, hole=(1, 1), **site), render(2, hole=(1, 1), **site), render(2, **site)]
    expected.append(render(8, hole=(1, 1), blank=True, shade="chessboard", halo=False))
    assert built() == {figure.to_bytes("svg") for figure in expected}
    html = Path("html/index.html").read_text()
    assert "width:43.7px" in html and "height:90px" in html and "<em>caption</em>" in html
    assert html.count("align-left") == 4


def test_sphinx_embeds_the_page_and_other_builders_get_a_picture(open_page):
    rst("8\n:format: html\n:height: 480", "2^30\n:format: html")
    built()
    page = open_page("html/index.html")
    frame = page.frame_locator("iframe.tiling").first
    assert page.locator("iframe.tiling").first.bounding_box()["height"] == 480
    frame.locator("canvas").click()
    frame.locator("#status", has_text="turned").wait_for()
    assert not page.refused
    for builder, suffix in (("latex", "pdf"), ("texinfo", "png"), ("epub", "svg")):
        messages = sphinx(builder, "-b", builder, "-d", "trees").stderr
        assert "image" not in messages and "tiling" not in messages
        assert len(list(Path(builder).rglob(f"tiling-*.{suffix}"))) == 2


def test_sphinx_redraws_after_an_upgrade():
    shutil.copytree(ROOT / "tilerender", "site/tilerender")
    shutil.copytree(ROOT / "themes", "site/themes")
    rst("4")

    def picture():
        command = sys.executable, "-m", "sphinx", "-q", "docs", "html"
        assert run(*command, env={"PYTHONPATH": str(Path("site").absolute())}).stderr == ""
        name = re.search(r"_images/[\w-]+\.svg", Path("html/index.html").read_text())[0]
        return Path("html", name).read_text()

    assert 'role="img"' in picture()
    source = Path("site/tilerender/renderers/svg.py")
    source.write_text(source.read_text().replace('"role": "img"', '"role": "figure"'))
    assert 'role="figure"' in picture()


@pytest.mark.parametrize(
    "note",
    [
        "[^1]: Note.\n\n    ```tiling\n    size = 4\n    ```",
        "[^1]: Note.\n    ```tiling\n    size = 4\n    ```\n    More.",
        "[^1]: ```tiling\n    size = 4\n    ```",
        "[^1]:\n\t```tiling\n\tsize = 4\n\t```",
    ],
)
def test_a_fence_stays_in_its_footnote(note):
    html = markdown.markdown(f"a[^1]\n\n{note}\n\nAfter", extensions=["extra", "tilerender"])
    body, _, notes = html.partition('class="footnote"')
    assert "After" in body and "tiling" not in body
    assert pictures(notes) == [render(4).to_bytes("svg")] and "footnote-backref" in notes
    assert notes.count("<p>") == notes.count("</p>")


def test_a_caption_is_markdown_but_not_html():
    fence = "```tiling\nsize = 4\ncaption = '_One_ `<b>` [link][r] <script>'\n```\n\n[r]: a.html"
    assert (
        '<figcaption><em>One</em> <code>&lt;b&gt;</code> <a href="a.html">link</a> &lt;script&gt;<'
    ) in markdown.markdown(fence, extensions=["tilerender"])


def test_markdown_takes_site_defaults_sizes_grids_and_the_page():
    def html(body):
        defaults = {"theme": "mono", "hole": "1,1", "width": "50%"}
        settings = {"tilerender": {"defaults": defaults}}
        text = f"```tiling\n{body}\n```"
        return markdown.markdown(text, extensions=["tilerender"], extension_configs=settings)

    assert pictures(html("size = 4")) == [render(4, theme="mono", hole=(1, 1)).to_bytes("svg")]
    assert pictures(html("size = 4\ntheme = false\nhole = false")) == [render(4).to_bytes("svg")]
    for grid in ("0 1\n1 1", 'grid = """\n0 1\n1 1"""', 'input = "0 1\\n1 1"'):
        assert pictures(html(grid)) == [render(2, theme="mono").to_bytes("svg")]
    assert "width:25%;height:5em" in html('size = 4\nscale = 50\nheight = "10em"')
    assert "width:87.4px" in html("size = 4\nscale = 50\nwidth = false")
    page = unescape(
        re.search(r'<iframe [^>]*srcdoc="([^"]*)"', html('size = 4\nformat = "html"'))[1]
    )
    assert page.encode() == render(4, theme="mono", hole=(1, 1)).to_bytes("html")


def test_an_svg_follows_dark_mode(tab):
    render(4, theme="docs-light", dark_theme="docs-dark").save("a.svg")
    write({"a.html": '<meta name="color-scheme" content="light dark"><img src="a.svg">'})
    for file in ("a.svg", "a.html"):
        for dark, page in ((False, "#ffffff"), (True, "#15181e")):
            tab.prefer(dark=dark)
            tab.open(file)
            assert colour_at(tab.picture(), 14, 14) == page


def test_sphinx_repeats_a_cached_figures_warnings_and_tells_a_caption_from_a_grid():
    caption = "\n:format: html\n:legend:\n\nA caption that runs\nover two lines."
    rst(caption, conf="tilerender_defaults = {'size': 4}")
    for _ in range(2):
        assert re.fullmatch(r".*leaves out legend.*\n", sphinx("html", "-E").stderr)
    assert "over two lines." in Path("html/index.html").read_text()
