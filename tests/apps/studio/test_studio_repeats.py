"""The studio shows a repeat repeated, and every starting point can be drawn."""

import numpy as np
import pytest
from support import pixels

from tilerender import render
from tilerender.apps.exploring import apply_changes
from tilerender.apps.recipes import Recipe
from tilerender.apps.studio import jobs
from tilerender.apps.studio.controls import STARTS, provide_sample_picture
from tilerender.base.errors import TilerenderWarning

UNIT = {"repeat": True, "size": "12", "cell": "10"}


def test_the_preview_shows_copies_and_the_download_is_one():
    facts = jobs.draw_preview(Recipe(UNIT), 240, 240)
    png = facts["file"]
    unit = pixels(render(**UNIT).image())
    assert np.array_equal(pixels(png), np.tile(unit, (2, 2, 1)))
    assert facts["summary"] == "120 × 120 px · 48 tiles · shown 2 × 2"
    assert (facts["width"], facts["pointable"], facts["usualTheme"]) == (240, [], "wrapping")
    part = jobs.draw_part(Recipe(UNIT), 240, 100, 110, 50, 40)["file"]
    assert np.array_equal(pixels(part), pixels(png)[110:150, 100:150])
    assert np.array_equal(pixels(jobs.write_file(Recipe(UNIT), "png")["file"]), unit)


def test_paper_is_shown_as_it_is_and_lost_words_are_mentioned():
    facts = jobs.draw_preview(Recipe(UNIT | {"paper": "300x200px", "title": "A"}), 99, 99)
    assert facts["summary"] == "300 × 200 px · 48 tiles"
    with pytest.warns(TilerenderWarning, match="add --paper"):
        jobs.draw_preview(Recipe(UNIT | {"title": "A"}), 99, 99)


@pytest.mark.parametrize("name", STARTS)
def test_each_start_is_drawn_and_can_become_a_repeat(name, tmp_path):
    provide_sample_picture(tmp_path)
    for figure in (STARTS[name], apply_changes(STARTS[name], {"repeat": True})):
        facts = jobs.draw_preview(Recipe.written_in(tmp_path, figure), 80, 80)
    assert "seamless" in facts["alt"]
