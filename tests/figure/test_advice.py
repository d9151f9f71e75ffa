"""A refusal comes before the work, and following its advice leads to a figure."""

import random
import re
import warnings
from itertools import product

import av
import pytest

from tilerender import LimitError, render
from tilerender.figure.kinds.repeat import RepeatUnit
from tilerender.figure.options.table import parse_options
from tilerender.figure.pipeline import foresee

BOARDS = [
    {"size": 512},
    {"size": 512, "explode": True},
    {"size": "2^20"},
    {"size": "3x30000"},
    {"size": 300, "repeat": True},
    {"size": "3x3000", "repeat": True},
    {"size": 256, "animate": "level"},
    {"size": 1024, "animate": "level"},
    {"size": 512, "sizes": "scatter", "tiles": 9000},
    {"animate": "zoom", "frame_ms": 200},
]
SIZES = [
    {},
    {"cell": 200},
    {"cell": 10},
    {"cell": "30mm"},
    {"width": 90000},
    {"paper": "A2"},
    {"paper": "A0", "dpi": 1500},
    {"paper": "70000x50000px"},
]
FORMATS = "mp4", "gif", "jpg", "tex", "eps"


def follow(options, advice):
    """Does the first thing that the message offers."""
    first = re.split(r", or |; or ", advice.rpartition("; ")[2])[0]
    dropped = re.findall(r"leave --([a-z-]+) out", first)
    given = dict(re.findall(r"--([a-z-]+) (\d[\w.,]*\w|\d)", first))
    assert dropped or given, advice
    changed = options | {name.replace("-", "_"): value for name, value in given.items()}
    return {name: value for name, value in changed.items() if name not in dropped}


def find_refusal(options, format):
    try:
        with warnings.catch_warnings(action="ignore"):
            foresee(parse_options(options), [format])
            return None, render(**options).scene(format)
    except LimitError as error:
        return str(error), None


CASES = [
    (board | size, format)
    for board, size, format in product(BOARDS, SIZES, FORMATS)
    if not (board.get("animate") == "zoom" and "cell" in size)
]


EXTREMES = [
    ({"size": "3x1400000", "repeat": True}, "png"),
    ({"size": "3x60000", "repeat": True, "cell": 5000}, "webp"),
    ({"size": "2^20", "sizes": "focus", "cell": "40mm"}, "webp"),
    ({"size": 1500, "repeat": True, "editable": True}, "svg"),
]


@pytest.mark.parametrize(("options", "format"), random.Random(0).sample(CASES, 40) + EXTREMES)
def test_each_refusals_advice_works(options, format):
    refusals = []
    while (found := find_refusal(options, format))[0]:
        limit = re.sub(r"[\d,]+", "", found[0].partition(";")[0])
        assert limit not in refusals, (options, found[0])
        refusals.append(limit)
        options = follow(options, found[0])
    boards = found[1].pages[-1].boards
    if format == "mp4" and any("pixels" in limit for limit in refusals):
        assert all(board.cell >= 4 for board in boards if not board.arrangement.mixed)


def test_a_repeat_is_judged_without_margins_and_before_it_is_laid(monkeypatch):
    foresee(parse_options({"size": "3x12000", "repeat": True, "cell": 10}), ["png"])
    monkeypatch.setattr(RepeatUnit, "solve", lambda _: pytest.fail("it was laid"))
    with pytest.raises(LimitError, match="pixels"):
        foresee(parse_options({"size": "3x1400000", "repeat": True}), ["png"])


@pytest.mark.parametrize("paper", ["A4", "A2"])
def test_a_paper_gives_a_video_its_usual_size(paper):
    render(2, animate="level", paper=paper, frame_ms=40).save("a.mp4")
    with av.open("a.mp4") as file:
        context = file.streams.video[0].codec_context
        assert (context.width, context.level <= 51) == (1080, True)
