"""The manual's commands and examples run, and the showcase is what the code draws."""

import re
import shlex
import shutil
import sys
from pathlib import Path
from subprocess import CompletedProcess

import markdown
import pytest
from forked import run_module
from PIL import Image, ImageSequence
from skimage import data
from support import ROOT, cli, mismatch, pdf_pixels, pixels, run, svg_pixels

from tilerender.draw.theme import KEYS
from tilerender.figure.options.table import SPECS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    text = page.read_text(encoding="utf-8")
    return [
        (kind, code) for _, kind, code in re.findall(r"^(`{3,})(\w+)\n(.*?)^\1$", text, re.S | re.M)
    ]


def list_anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def run_commands(code, program):
    """One command of ours runs in this process, unless it needs more of a shell than quotes."""
    unquoted = re.sub(r"""'[^']*'|"[^"$`\\]*"| #.*""", "", code).strip()
    if not re.fullmatch(r"tilerender [\w ,.:=/%^+-]*", unquoted):
        return run(program("bash"), "-e", "-c", code)
    done = cli(*shlex.split(code, comments=True)[1:])
    return CompletedProcess(code, done.exit_code, stderr=done.stderr)


def require_quiet(done, code):
    told = re.sub(r"trimmed \d+ cells?, which is proved.*\n", "", done.stderr)
    assert (done.returncode, told) == (0, ""), code


def follow(page, program):
    """A block whose first line is a file's name is saved; the others are run."""
    for kind, code in blocks(page):
        if name := re.match(r"# (\w+\.\w+)\n", code):
            Path(name[1]).write_text(code, encoding="utf-8")
        elif kind == "python":
            require_quiet(run(sys.executable, "-c", code), code)
        elif kind == "sh" and "&& pytest" not in code:
            for part in re.split(r"^(?=tilerender )", code.replace("\\\n", ""), flags=re.M):
                require_quiet(run_commands(part.replace("pip install .\n", ""), program), part)
        elif kind == "markdown":
            assert re.search("<img|<video", markdown.markdown(code, extensions=["tilerender"]))
        elif kind == "rst":
            Path("index.rst").write_text(f"Title\n=====\n\n{code}")
            settings = "-C", "-W", "-Dextensions=tilerender.sphinx", "-Dnumfig=1"
            run_module("sphinx", *settings, ".", "html").check_returncode()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, program):
    shutil.copytree(ROOT / "gallery", "gallery")
    Image.fromarray(data.coffee()).save("photo.jpg")
    follow(page, program)
    text = re.sub(r"^(`{3,}).*?^\1$", "", page.read_text(encoding="utf-8"), flags=re.S | re.M)
    for link, anchor in re.findall(r'(?:\]\(|src=")([^)"#]*)#?([^)"]*)', text):
        assert (target := page.parent / (link or page.name)).exists(), link
        assert not anchor or anchor in list_anchors(target), f"{link}#{anchor}"


def test_every_option_and_theme_key_is_documented():
    reference = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    assert [
        name for name in SPECS if not re.search(f"`--(no-)?{name.replace('_', '-')}", reference)
    ] == []
    themes = (ROOT / "docs" / "themes.md").read_text(encoding="utf-8")
    assert [key for key in KEYS if f"`{key}`" not in themes] == []


def test_the_showcase_is_current(cairosvg):
    def drawn(path):
        if path.suffix == ".svg":
            return [svg_pixels(path.read_bytes())]
        if path.suffix == ".pdf":
            return [pdf_pixels(path.read_bytes(), dpi=40)]
        return [pixels(frame) for frame in ImageSequence.Iterator(Image.open(path))]

    def made(folder):
        return {path.relative_to(folder) for path in folder.glob("[ms]*/**/[!.]*.*")}

    stored, fresh = ROOT / "gallery", Path("fresh")
    run(sys.executable, stored / "build.py", fresh, check=True)
    assert made(stored) == made(fresh)
    weights = {name: (stored / name).stat().st_size for name in made(stored)}
    in_manual = sum(weight for name, weight in weights.items() if name.parts[0] == "manual")
    assert in_manual < 750_000
    assert sum(weights.values()) - in_manual < 5_400_000
    for name in made(stored):
        if (stored / name).read_bytes() != (fresh / name).read_bytes():
            assert name.suffix != ".html", "run: python gallery/build.py"
            for old, new in zip(drawn(stored / name), drawn(fresh / name), strict=True):
                assert mismatch(old, new) < 16, f"{name} differs; run: python gallery/build.py"


def test_the_proofs_are_what_their_fences_draw():
    assert cli("embed", ROOT / "docs" / "proofs.md", "--check").exit_code == 0
