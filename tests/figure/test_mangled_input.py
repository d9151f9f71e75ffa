"""Whatever comes in, only our own errors come out."""

import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import cli

from tilerender import InputError, LimitError, TilerenderError, build_gallery, render
from tilerender.apps.gallery.manifest import load_manifest
from tilerender.apps.gallery.state import STATE_FILE
from tilerender.figure.options import values
from tilerender.figure.options.table import SPECS

pytestmark = pytest.mark.filterwarnings("ignore::tilerender.TilerenderWarning")

HUGE = "999999999^999"
WORDS = [
    *"0128٣²,;x×*^%-+.()[]#:",
    *("-1", "2^62", "9^999", "1e400", "1e-320", "nan", "inf", ".5", "1/0", "1_0", "0x10"),
    *("mm", "in", "px", "A4", "top", "hole", "random", "all", "none", "true"),
    *("red", "#fff", "rgb(", "hsl(", "mono", ".toml", ".ttf", "disc:", "aztec:"),
    *(HUGE, "9" * 5000, "0." + "0" * 320 + "1", "a" * 300, " ", "\n", "\0", "棋"),
]
TYPED = st.lists(st.sampled_from(WORDS), max_size=5).map("".join)
NUMBERS = st.integers(-2, 9) | st.sampled_from([2**62, 2**64, -(10**400)]) | st.floats()
IN_TOML = st.recursive(
    TYPED | NUMBERS | st.booleans() | st.dates(),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["size", "a"]), inner)
    ),
    max_leaves=5,
)
IN_PYTHON = st.one_of(
    TYPED, IN_TOML, st.text(), st.binary(), st.tuples(IN_TOML, IN_TOML), TYPED.map(Path)
)
MANIFEST = """version = 1
title = "All"
[defaults]
formats = ["svg"]
[[item]]
name = "a"
size = [4, "2x3"]
window = [0, 0, 2, 2]
[[item]]
figures = [{size = 2}, {size = 4, hole = [1, 2]}]
"""


@st.composite
def mangled(draw, text):
    """The text with a few of its words replaced."""
    words = re.split(r"(\W)", text)
    for _ in range(draw(st.integers(1, 3))):
        words[draw(st.integers(0, len(words) - 1))] = draw(st.sampled_from([*WORDS, "", '"', "{"]))
    return "".join(words)


def as_toml(value):
    if isinstance(value, list):
        return f"[{', '.join(map(as_toml, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {as_toml(each)}" for key, each in value.items()) + "}"
    return json.dumps(value) if isinstance(value, str | bool) else str(value)


@settings(max_examples=200)
@given(IN_PYTHON)
def test_every_parser(value):
    for parse in (values.size, *{spec.parse for spec in SPECS.values()}):
        with suppress(TilerenderError):
            parse(value)


@pytest.mark.parametrize("name", [name for name, spec in SPECS.items() if spec.metavar])
def test_a_huge_number_in_any_option_gets_at_most_one_short_line(name):
    for number in (HUGE, "9^999", "-9^999", "1e400"):
        for form in ("{}", "{},0", "{},0,2x2", "0,0,{}x2"):
            result = cli("render", 2, f"--{name.replace('_', '-')}", form.format(number))
            assert result.exit_code in (0, 2) and len(result.stderr) < 400


@pytest.mark.parametrize("option", ["hole", "window", "highlight", "toward"])
def test_a_huge_cell_is_called_too_large(option):
    result = cli("render", 8, f"--{option}", f"{HUGE},0" + ",2x2" * (option == "window"))
    assert result.exit_code == 2 and "too large" in result.stderr


def test_what_python_cannot_print_is_past_a_limit():
    nested = [0]
    for _ in range(5000):
        nested = [nested]
    for value in (10**5000, (10**5000, 1), nested):
        for parse in (values.size, values.integer):
            with pytest.raises(LimitError):
                parse(value)
        for name in SPECS:
            with pytest.raises(LimitError):
                render(8, **{name: value})
    assert render(8, hole="random", seed=2**512).tiling.holes  # A hash makes a good seed.


def test_the_smallest_cell_can_be_drawn():
    assert render(8, cell=1e-18).to_bytes("png")


def test_a_megabyte_of_spaces_is_no_hang():
    for parse in (values.tiles, values.holes, values.paper, values.cell, values.margins):
        with pytest.raises(InputError):
            parse("1" + " " * 10**6 + "?,,")


def load(text):
    Path("m.toml").write_text(text, encoding="utf-8")
    return load_manifest(Path("m.toml"))


@settings(max_examples=300)
@given(st.sampled_from(["size", "name", "formats", "figures", *SPECS]), IN_TOML)
def test_any_value_of_an_item(key, value):
    item = {"size": 4, key: value}
    with suppress(TilerenderError):
        load(f"item = [{as_toml(item)}]")


@settings(max_examples=200)
@given(mangled(MANIFEST))
def test_a_mangled_manifest(text):
    with suppress(TilerenderError):
        load(text)


@pytest.mark.parametrize(
    "line", ["seed = 0x" + "f" * 5000, "title" + ".a" * 2000 + " = 1"], ids=["number", "depth"]
)
def test_a_manifest_past_what_python_prints(line):
    with pytest.raises(InputError):
        load(f"[[item]]\nsize = 2\n{line}")


@pytest.fixture
def built():
    """The lines of a small gallery's state, and what builds it again from others."""
    load('[[item]]\nsize = 2\nformats = ["txt"]')
    with ThreadPoolExecutor(1) as executor:
        build_gallery("m.toml", "first", executor=executor)

        def again(lines):
            shutil.copytree("first", "out", dirs_exist_ok=True)
            Path("out", STATE_FILE).write_text("\n".join(lines), encoding="utf-8")
            return build_gallery("m.toml", "out", executor=executor, prune=True)

        yield Path("first", STATE_FILE).read_text().splitlines(), again


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_a_mangled_state(built, data):
    lines, again = built
    row = json.loads(line := data.draw(st.sampled_from(lines)))
    odd = st.sampled_from(["\ud800", "a" * 300 + ".png", "a\0.png", None, 1.5, [], {}]) | TYPED
    changed = st.dictionaries(st.sampled_from(sorted(row)), odd, min_size=1, max_size=1)
    other = data.draw(changed.map(lambda part: json.dumps(row | part)) | mangled(line))
    with suppress(TilerenderError):
        again([*lines, other] if data.draw(st.booleans()) else [other, *lines[1:]])


@pytest.mark.parametrize("change", [{"alt": "\ud800"}, {"alt": []}, {"file": "a" * 300 + ".png"}])
def test_a_line_that_the_gallery_cannot_have_written_is_passed_over(built, change):
    lines, again = built
    assert not again([*lines, json.dumps(json.loads(lines[-1]) | change)]).made
    assert Path("out", STATE_FILE).read_text().splitlines() == lines


def test_a_deeply_nested_line_in_the_state_is_passed_over(built):
    lines, again = built
    assert not again([*lines, "[" * 10**6]).made
