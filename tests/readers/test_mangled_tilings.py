"""Whatever is done to its input, a reader gives a result or one of our own errors."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from printing import junctions, letters, numbers, pieces, placements, triples, underscores, walls

from tilerender import InputError, TilerenderError, check, render, solve
from tilerender.readers.regions import read_mask

pytestmark = pytest.mark.filterwarnings("ignore::tilerender.TilerenderWarning")

GRID = solve(4, hole=(0, 1)).grid()
DOCUMENTS = [
    render(**options).to_bytes("json").decode()
    for options in ({"tiling": 4}, {"tiling": 8, "sizes": "focus"}, {"region": "ell:2"})
]
TEXTS = {
    "grids": [numbers(GRID), numbers(GRID, ",", ""), letters(GRID, " "), str(GRID.tolist())],
    "drawings": [walls(GRID), underscores(GRID), junctions(GRID), render(4, style="box").text()],
    "lists": [triples(GRID), triples(GRID, "{} {}"), placements(GRID), str(pieces(GRID))],
    "json": DOCUMENTS,
}
MASKS = ["2 3\n.##\n###\n", "0,1,1\n1,1,1\n", "[[true, false], [true, true]]", "| # | # |\n"]
SCRAPS = [
    *"\n\n\t  \"'[](){},;:|+-_.#01X\\²٣│┼\0\r",
    *("9" * 9, "9" * 19, "9" * 5000, "-1", "1e999", "nan", "nw", "</td>", "\x1b[", "\n\n"),
]
VALUES = st.recursive(
    st.sampled_from([None, True, 0, 1, 2, -1, 2**62, -(2**62), 10**400, 0.5, 1e308, "", "nw", "#"])
    | st.just(float("nan")),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("row"), inner),
    max_leaves=6,
)
REGIONS = st.sampled_from([None, None, "auto", "ell:2"])


@st.composite
def mangled(draw, texts):
    text = draw(st.sampled_from(texts))
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(text)))
        end = start + draw(st.sampled_from([0, 1, 1, 3, 12, 1000]))
        scrap = draw(st.sampled_from(["", 2 * text[start:end], *SCRAPS]))
        text = text[:start] + scrap + text[end:]
    return text


def attempt(source, region):
    with suppress(TilerenderError):
        report = check(source, region=region)
        assert json.loads(json.dumps(report.as_dict()))["valid"] == str(report).startswith("valid")


@pytest.mark.parametrize("kind", TEXTS)
@settings(max_examples=100)
@given(st.data(), REGIONS)
def test_mangled_text(kind, data, region):
    attempt(data.draw(mangled(TEXTS[kind])).encode(), region)


@given(mangled(MASKS))
def test_mangled_masks(text):
    with suppress(TilerenderError):
        assert read_mask(text).ndim == 2


@settings(max_examples=100)
@given(st.sampled_from(DOCUMENTS), st.data(), VALUES, REGIONS)
def test_any_value_in_json(text, data, value, region):
    document = json.loads(text)
    table = data.draw(st.sampled_from([document, document["tiles"][0]]))
    table[data.draw(st.sampled_from([*table, "scale", "trimmed", "toward"]))] = value
    attempt(json.dumps(document).encode(), region)


@given(st.lists(st.lists(VALUES | st.tuples(VALUES, VALUES), max_size=3), max_size=3), REGIONS)
def test_any_nested_list(source, region):
    attempt(source, region)


@pytest.mark.parametrize(
    ("start", "unit"),
    [('"', "a,"), ('"', "a"), ("</td>", " "), ("</td>", "<td "), ("[[(0,0),", "9"), ("x", "]")],
)
def test_long_runs_are_refused(start, unit):
    """A pattern that backtracks would take many minutes over each."""
    text = start + unit * (400_000 // len(unit)) + "?"
    for reader in (lambda: check(text.encode()), lambda: read_mask(text)):
        with pytest.raises(InputError):
            reader()
