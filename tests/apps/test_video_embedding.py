"""Video in Sphinx, Markdown and notebooks. It plays by itself, unless less motion is asked for."""

import sys
from pathlib import Path

import markdown
import pytest
from forked import run_module

from tilerender import InputError, render
from tilerender.apps.recipes import Recipe
from tilerender.apps.studio.jobs import draw_preview

VIDEO = "document.querySelector('video')"


def require_playing_unless_calm(tab, path):
    tab.prefer(calm=True)
    tab.open(path)
    tab.until(f"{VIDEO}.readyState")
    tab.settle()
    assert tab.js(f"{VIDEO}.paused && {VIDEO}.controls && {VIDEO}.poster.length > 0")
    tab.prefer(calm=False)
    tab.open(path)
    tab.until(f"!{VIDEO}.paused && {VIDEO}.currentTime > 0")


def test_markdown(tab):
    fence = '```tiling\nanimate = "zoom"\npaper = "90x90px"\nframe_ms = 300\nformat = "webm"\n'
    fence += "scale = 200\nalt = '\"><b>Falling'\n```"
    Path("a.html").write_text(markdown.markdown(fence, extensions=["tilerender"]))
    require_playing_unless_calm(tab, "a.html")
    assert tab.box("video")["width"] == 180 and tab.js(f"{VIDEO}.ariaLabel") == '"><b>Falling'


def test_sphinx(chromium):
    Path("docs/part").mkdir(parents=True)
    Path("docs/index.rst").write_text("Title\n=====\n\n.. toctree::\n\n   part/film\n")
    directive = ".. tiling:: 4\n   :steps:\n   :cell: 20\n   :format: mp4\n   :width: 150\n"
    Path("docs/part/film.rst").write_text(f"Film\n====\n\n{directive}\n   A caption.\n")
    settings = "-C", "-W", "-q", "-Dextensions=tilerender.sphinx", "-dtrees"
    done = run_module("sphinx", *settings, "docs", "html")
    assert done.returncode == 0, done.stderr
    require_playing_unless_calm(chromium, "html/part/film.html")
    assert chromium.box("video")["width"] == 150 and "A caption." in chromium.text("figure")
    assert len(list(Path("html/_images").glob("*-poster.png"))) == 1
    assert run_module("sphinx", *settings, "-blatex", "docs", "latex").returncode == 0
    assert list(Path("latex").glob("tiling-*.pdf"))


def test_a_notebook_plays_an_animation_or_else_shows_its_still(monkeypatch):
    figure = render(4, animate="tile", cell=8, frame_ms=40)
    shown = figure._repr_mimebundle_()
    assert 'src="data:video/mp4;' in shown["text/html"] and "image/png" in shown
    assert 'src="data:video/webm;' in figure.video("webm")._repr_html_()
    assert "<img" in render(4, steps=True)._repr_mimebundle_()["text/html"]
    with pytest.raises(InputError, match="choose from mp4, webm"):
        figure.video("gif")
    monkeypatch.setitem(sys.modules, "av", None)
    monkeypatch.delitem(sys.modules, "tilerender.renderers.video")
    assert "<img" in figure._repr_mimebundle_()["text/html"]


def test_the_studio_previews_an_animation_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    monkeypatch.delitem(sys.modules, "tilerender.renderers.video", raising=False)
    facts = draw_preview(Recipe({"size": 4, "animate": "tile"}), 90, 90)
    assert facts["plays"] and facts["file"].startswith(b"\x89PNG")
