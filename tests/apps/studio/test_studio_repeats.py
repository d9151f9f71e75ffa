"""The studio shows a repeat repeated, and every starting point can be drawn."""

import numpy as np
import pytest
from support import pixels

from tilerender import render
from tilerender.apps.exploring import apply_changes
from tilerender.apps.recipes import Recipe
from tilerender.apps.studio import jobs
from tilerender.apps.studio.controls import STARTS, provide_sample_picture
from tilerender.geometry.paths import Box

UNIT = {"repeat": True, "size": "12", "cell": "10"}


def test_the_preview_shows_copies_and_the_download_is_one():
    facts, png = jobs.draw_preview(Recipe(UNIT), 240, 240)
    unit = pixels(render(**UNIT).image())
    assert np.array_equal(pixels(png), np.tile(unit, (2, 2, 1)))
    assert facts["summary"] == "120 × 120 px · 48 tiles · shown 2 × 2"
    assert (facts["width"], facts["pointable"], facts["usualTheme"]) == (240, [], "wrapping")
    _, part = jobs.draw_part(Recipe(UNIT), 240, Box(100, 110, 50, 40))
    assert np.array_equal(pixels(part), pixels(png)[110:150, 100:150])
    assert np.array_equal(pixels(list(jobs.write_file(Recipe(UNIT), "png"))[1]), unit)


def test_paper_is_shown_as_it_is_and_lost_words_are_mentioned():
    facts, _ = jobs.draw_preview(Recipe(UNIT | {"paper": "300x200px", "title": "A"}), 99, 99)
    assert (facts["summary"], facts["warnings"]) == ("300 × 200 px · 48 tiles", [])
    facts, _ = jobs.draw_preview(Recipe(UNIT | {"title": "A"}), 99, 99)
    assert "add --paper" in facts["warnings"][0]


@pytest.mark.parametrize("name", STARTS)
def test_each_start_is_drawn_and_can_become_a_repeat(name, tmp_path):
    provide_sample_picture(tmp_path)
    for figure in (STARTS[name], apply_changes(STARTS[name], {"repeat": True})):
        facts, _ = jobs.draw_preview(Recipe.written_in(tmp_path, figure), 80, 80)
        assert not facts["warnings"]
    assert "seamless" in facts["alt"]
