"""Users' own layouts, tile shapes and colourings, as functions and as installed plug-ins."""

import pickle
import re
import sys
from dataclasses import dataclass
from pathlib import Path

import markdown
import numpy as np
import pytest
from support import (
    ROOT,
    cli,
    colour_at,
    install_plugin,
    lab,
    least_apart,
    listed,
    mismatch,
    pdf_pixels,
    pixels,
    run,
    scene_of,
    svg_pixels,
)

from tilerender import (
    InputError,
    LimitError,
    TilerenderWarning,
    build_gallery,
    check,
    colour,
    render,
    solve,
)
from tilerender.base.registry import find_entry_points
from tilerender.base.vocabulary import LAYOUT_NAMES, SCHEME_NAMES, SHAPE_NAMES
from tilerender.colours.sources import SCHEMES
from tilerender.draw.shapes import SHAPES
from tilerender.plugin import Layer, Layout, TileShape, circle, polygon, polyline, reverse
from tilerender.renderers.registry import formats
from tilerender.solving.sizes import LAYOUTS

BY_NAME = {"sizes": "river", "shape": "beads", "colouring": "bold"}
FLAGS = [word for name, value in BY_NAME.items() for word in (f"--{name}", value)]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The manual's examples, installed by pip."""
    folder = tmp_path_factory.mktemp("plugins")
    manual = (ROOT / "docs" / "extending.md").read_text(encoding="utf-8")
    for code, name in re.findall(r"^```\w+\n(# (\w+\.\w+)\n.*?)^```$", manual, re.S | re.M):
        assert code.count("\n") < 30
        (folder / name).write_text(code)
    install = "install", "--no-build-isolation", "--no-index", "--target", "site", "."
    run(sys.executable, "-m", "pip", *install, check=True, cwd=folder)
    return str(folder / "site")


@pytest.fixture
def use(monkeypatch):
    def add(folder):
        monkeypatch.syspath_prepend(folder)
        monkeypatch.setenv("PYTHONPATH", folder)
        find_entry_points.cache_clear()

    yield add
    find_entry_points.cache_clear()


def test_every_built_in_name_has_its_record():
    for registry, names in (
        (SHAPES, SHAPE_NAMES),
        (SCHEMES, SCHEME_NAMES),
        (LAYOUTS, LAYOUT_NAMES),
    ):
        assert all(registry.find(name) for name in set(names.built_in) - {"one", "detail"})


def test_installed_plugins_work_on_the_command_line(site):
    env = {"PYTHONPATH": site}
    helped = " ".join(run("tilerender", "render", "--help", env=env).stdout.split())
    assert all(end in helped for end in ("detail, river.", "tube, beads.", "size, bold."))
    done = run("tilerender", "render", 2, "--format", "csv", env=env)
    assert done.stdout == "row,col,notch,fill\n0,0,nw,#1d3557\n"
    assert (
        "did you mean 'beads'" in run("tilerender", "render", 2, "--shape", "beeds", env=env).stderr
    )


def test_installed_plugins_draw_in_every_format_as_the_functions_do(site, use, cairosvg):
    use(site)
    from beads import beads
    from bold import bold
    from river import river

    figure = render(32, sizes=river, shape=beads, colouring=bold, cell=12)
    suffixes = set(formats()) - {"csv"}
    outputs = [word for suffix in suffixes for word in ("-o", f"a.{suffix}")]
    assert cli("render", 32, *FLAGS, "--cell", 12, *outputs).exit_code == 0
    for suffix in suffixes - {"eps"}:  # It holds the time.
        assert Path(f"a.{suffix}").read_bytes() == figure.to_bytes(suffix), suffix
    ours = pixels(figure.image())
    assert mismatch(ours, svg_pixels(Path("a.svg").read_bytes()), 8) < 14
    assert mismatch(ours, pdf_pixels(Path("a.pdf").read_bytes()), 8) < 20


def test_installed_plugins_work_in_themes_manifests_and_documents(site, use):
    use(site)
    expected = render(32, **BY_NAME).to_bytes("svg")
    Path("mine.toml").write_text('extends = "bauhaus"\nshape = "beads"\ncolouring = "bold"')
    assert render(32, sizes="river", theme="mine.toml").to_bytes("svg") == expected
    keys = "size = 32\n" + "".join(f'{name} = "{value}"\n' for name, value in BY_NAME.items())
    Path("m.toml").write_text(f'[[item]]\nname = "a"\nformats = ["svg"]\n{keys}')
    assert not build_gallery("m.toml", "out", jobs=1).failed
    assert Path("out/a.svg").read_bytes() == expected
    html = markdown.markdown(f"```tiling\n{keys}```", extensions=["tilerender"])
    assert render(32, **BY_NAME).data_uri() in html
    fields = "".join(f"   :{name}: {value}\n" for name, value in BY_NAME.items())
    Path("index.rst").write_text(f"Title\n=====\n\n.. tiling:: 32\n{fields}")
    run(
        sys.executable,
        "-m",
        "sphinx",
        "-CW",
        "-Dextensions=tilerender.sphinx",
        ".",
        "o",
        check=True,
    )
    assert next(Path("o/_images").glob("*.svg")).read_bytes() == expected


def test_a_gallery_redraws_when_a_plugin_changes(tmp_path, use):
    source = "def write(tile): return 'red'"
    use(install_plugin(tmp_path, "tint", source, "colourings")["PYTHONPATH"])
    Path("m.toml").write_text('[[item]]\nsize = 4\ncolouring = "tint"')
    assert build_gallery("m.toml", "out", jobs=1).made
    assert not build_gallery("m.toml", "out", dry_run=True).made
    Path("site/tint_plugin.py").write_text(source.replace("red", "blue"))
    assert build_gallery("m.toml", "out", dry_run=True).made


@pytest.mark.parametrize(
    ("option", "group"), [("shape", "shapes"), ("sizes", "layouts"), ("colouring", "colourings")]
)
@pytest.mark.parametrize(
    ("name", "source", "reason"),
    [
        ("lost", "import no_such_module", "ModuleNotFoundError"),
        ("quits", "raise SystemExit(7)", "SystemExit"),
        ("number", "write = 5", "expected a function"),
        ("raises", "def write(x): return 1 / 0", "ZeroDivisionError"),
        ("silent", "def write(x): pass", "None"),
    ],
)
def test_a_faulty_plugin_is_named_and_harms_nothing_else(
    option, group, name, source, reason, tmp_path, use
):
    use(install_plugin(tmp_path, name, source, group)["PYTHONPATH"])
    failed = cli("render", 8, f"--{option}", name, "-o", "a.png")
    assert failed.exit_code == 2 and not Path("a.png").exists()
    assert f"'{name}' (plug-in {name}_plugin:write) failed" in failed.stderr
    assert reason in failed.stderr
    assert [cli(*words.split()).exit_code for words in ("render --help", "render 4")] == [0, 0]


def test_a_faulty_plugin_costs_a_gallery_only_its_item(tmp_path, use):
    use(install_plugin(tmp_path, "bad", "import no_such_module", "shapes")["PYTHONPATH"])
    Path("m.toml").write_text('[[item]]\nname = "a"\nsize = 4\nshape = ["bad", "arc"]')
    result = build_gallery("m.toml", "out", jobs=1)
    assert list(result.failed) == ["a-bad"] and "a-arc.svg" in result.made


def test_a_plugin_cannot_replace_a_built_in(tmp_path, use):
    expected = render(4, shape="arc").to_bytes("svg")
    use(install_plugin(tmp_path, "arc", "write = 5", "shapes")["PYTHONPATH"])
    assert render(4, shape="arc").to_bytes("svg") == expected


def test_a_function_that_fails_is_named_and_is_the_cause():
    def mine(tile):
        raise KeyError("lost")

    with pytest.raises(InputError, match="the colouring 'mine' failed: KeyError") as caught:
        render(4, colouring=mine)
    assert isinstance(caught.value.__cause__, KeyError)


# Layouts


def test_true_splits_a_tile_and_false_keeps_it():
    def rule(tile):
        return tile.col < 16

    def finished(tile):
        splits = tile.scale > 1 and rule(tile)
        return {leaf for part in tile.split() for leaf in finished(part)} if splits else {tile}

    coarse = solve(64, sizes=lambda tile: False)
    assert [tile.scale for tile in coarse] == [32, 16, 8, 4, 2, 1]
    assert set(solve(64, sizes=rule)) == {leaf for tile in coarse for leaf in finished(tile)}


def test_a_number_is_an_urgency():
    @dataclass
    class Toward:  # It has no hash.
        weight: float

        def __call__(self, tile, board):
            return self.weight * tile.scale / (board.distance_to(tile) + 0.5)

    asked = {"hole": (40, 90), "tiles": 300}
    assert solve(128, sizes=Toward(2), **asked) == solve(128, sizes="focus", **asked)
    assert render(128, sizes=Toward(2), toward="top", tiles=200).tiling[-1].row < 4
    assert abs(len(solve(256, sizes=lambda tile: tile.scale)) - 900) <= 2


def test_a_layout_of_arrays_equals_its_function():
    arrays = Layout(lambda tiles, board: tiles.scales * (tiles.row + 1.0), most=200)
    expected = solve("48x64", sizes=lambda tile: tile.scale * (tile.row + 1.0), tiles=200)
    assert solve("48x64", sizes=arrays) == expected


def test_a_layout_works_on_a_region_and_with_a_picture():
    options = {"region": "disc:40", "trim": True, "sizes": lambda tile: tile.row < 10}
    figure = render(image=np.arange(100).reshape(10, 10), **options)
    assert figure.tiling == solve(**options) and check(figure.to_bytes("json")).valid
    assert max(tile.scale for tile in figure.tiling if tile.row < 10) == 1 < figure.tiling[0].scale


def test_a_layout_cannot_split_without_end():
    with pytest.raises(LimitError, match="more than 500,000 tiles"):
        solve(2**40, sizes=Layout(lambda tiles, board: tiles.scales > 0))
    assert len(solve(2**40, sizes=lambda tile: True, tiles=100)) == 100
    with pytest.warns(TilerenderWarning, match="split by its layout into 6 tiles"):
        solve(64, sizes=lambda tile: False, tiles=100)


# Shapes


def arm_only(form):
    return Layer(polygon([(0, 0), (1, 0), (1, 1), (0, 1)]))


def test_a_shape_is_drawn_once_and_turned_for_each_notch():
    for hole, arm in (((0, 1), (0, 0)), ((1, 1), (0, 1)), ((1, 0), (1, 1)), ((0, 0), (1, 0))):
        image = pixels(render(2, hole=hole, shape=arm_only, cell=10, margin=0).image())
        inked = {
            c
            for c in np.ndindex(2, 2)
            if colour_at(image, 10 * c[0] + 5, 10 * c[1] + 5) == "#1d3557"
        }
        assert inked == {arm}


def test_a_shape_that_follows_the_notch_may_turn_its_own_paths():
    turning = TileShape(lambda form: Layer(form.turn(arm_only(form).path)), follows_notch=True)
    assert render(4, shape=turning).to_bytes("png") == render(4, shape=arm_only).to_bytes("png")


def test_the_usual_edge_gives_the_solid_shape():
    plain = TileShape(lambda form: [Layer(form.edge())], face="plain")
    options = {"size": 32, "sizes": "focus", "labels": True, "highlight": 3}
    assert render(**options, theme={"shape": plain}).to_bytes("png") == render(**options).to_bytes(
        "png"
    )


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        ([Layer(circle(1.5, 0.5, 0.3))], "leaves the tile at x=1.[2-8]"),
        ([Layer(polyline([(0.5, 0.2), (1.8, 1.5)]), 0.1)], "leaves the tile"),
        ([Layer(polyline([(0.5, 0.5), (0.5, 1.5)]), 1.2)], "leaves the tile"),
        ([Layer(polygon([(0, 0), (2, 0), (2, 2), (0, 2)]))], "leaves the tile"),
        ([Layer(circle(0.5, 0.5, 0.3), coat="red", amount=1)], "no layer shows the tile's colour"),
        ([], "no layer shows"),
        ([Layer(polyline([(0.5, 0.5), (0.5, 1.5)]))], "a line needs a stroke"),
        ([Layer([(0, 0), (1, 1)])], "is no step of a path"),
        ([Layer([("M", 0, float("nan"))])], "is no step of a path"),
        ([Layer(circle(0.5, 0.5, 0.3), coat="rde", amount=0.5)], "is not a colour"),
        ([Layer(circle(0.5, 0.5, 0.3), -1)], "stroke is a width"),
        (circle(0.5, 0.5, 0.3), "expected a list of Layers"),
    ],
)
def test_a_drawing_that_would_come_out_wrong_is_refused(layers, message):
    with pytest.raises(InputError, match=f"the shape '<lambda>' failed: .*{message}"):
        render(4, shape=lambda form: layers).to_bytes("svg")


# Colourings


@pytest.mark.parametrize(
    "board",
    [{"size": 64, "sizes": "scatter"}, {"size": 32}, {"size": "22x31"}, {"region": "aztec:8"}],
    ids=str,
)
@pytest.mark.parametrize(
    "hue",
    [
        lambda tile: "red" if tile.scale > 2 else "white",
        lambda tile: "black",
        lambda tile: (100, 100 + tile.row, 100 + tile.col),
        lambda tile: (0.0, 0.0, 1.0) if tile.row % 4 else "#0a0afa",
    ],
)
def test_hues_get_shades_that_keep_neighbours_apart(board, hue):
    figure = render(**board, colouring=hue)
    assert least_apart(figure.tiling, listed(figure)[1]) > 4.95
    indices = colour(figure.tiling, colouring=hue)
    assert all(indices[i] != indices[j] for i, j in figure.tiling.adjacency())


def test_red_stays_red_and_white_stays_white():
    figure = render(64, sizes="focus", colouring=lambda tile: "red" if tile.scale > 2 else "white")
    for tile, fill in zip(*listed(figure), strict=True):
        assert np.linalg.norm(lab(fill) - lab("red" if tile.scale > 2 else "white")) < 21


def test_hues_that_already_differ_stay_exact():
    classes = dict(zip(solve(16), colour(solve(16)).tolist(), strict=True))
    assert listed(render(16, colouring=classes.get)) == listed(render(16))
    ends = listed(render("2x3", colouring=lambda tile: float(tile.col), palette="navy, red, gold"))
    assert sorted(ends[1]) == ["#000080", "#ffd700"]


def test_a_window_is_coloured_as_the_whole_and_a_huge_board_is_asked_only_about_it():
    whole = dict(zip(*listed(render(32, colouring=lambda tile: "teal")), strict=True))
    tiles, fills = listed(render(32, colouring=lambda tile: "teal", window="9,9,8x8"))
    assert fills == [whole[tile] for tile in tiles]
    assert len(set(listed(render(2**62, colouring=lambda tile: 0, window="5,5,9x9"))[1])) > 1
    with pytest.raises(LimitError, match="up to side 2048"):
        render(4096, colouring=lambda tile: 0)


def test_every_frame_of_a_split_asks_the_users_colouring():
    figure = render(32, colouring=lambda tile: "red" if tile.scale > 2 else "blue", animate="split")
    for page in scene_of(figure, "gif").pages:
        for tile, row in zip(*(board := page.boards[0]).tiles(), strict=True):
            red, _, blue = board.rgb[row].tolist()
            assert (red > blue) == (tile.scale > 2)


def test_a_whole_number_among_floats_is_a_share_and_a_stray_float_is_refused():
    mixed, floats = (
        render(8, colouring=lambda t, one=one: min(one, t.row / 4)) for one in (1, 1.0)
    )
    assert listed(mixed) == listed(floats)
    with pytest.raises(InputError, match=r"30\.0 is not .* a float from 0 to 1"):
        render(8, colouring=lambda tile: tile.row * 10.0)


def test_true_and_numbers_together_keep_to_the_usual_count():
    tiling = solve((192, 256), sizes=lambda tile: tile.scale > 8 or 1 / (1 + tile.col))
    assert abs(len(tiling) - 900) <= 2 and tiling[0].scale == 8


def test_a_function_is_told_what_its_second_parameter_must_be_called():
    with pytest.raises(InputError, match="only a tile and `board`, and has no value for `b`"):
        solve(8, sizes=lambda t, b: True)


def test_a_shape_is_called_by_render_and_its_figure_pickles():
    with pytest.raises(InputError, match=r"ZeroDivisionError.*test_extending.py, line"):
        render(4, shape=lambda form: 1 / 0)
    figure = render(4, shape=arm_only)
    assert pickle.loads(pickle.dumps(figure)).to_bytes("png") == figure.to_bytes("png")


def test_a_reversed_path_makes_a_hole_and_a_lost_coat_gets_a_warning():
    def holed(form):
        return Layer(form.edge() + reverse(circle(0.5, 0.5, 0.2)))

    image = pixels(render(2, hole=(0, 1), shape=holed, cell=20, margin=0).image())
    assert (colour_at(image, 10, 10), colour_at(image, 30, 10)) == ("#f4ecd8", "#1d3557")
    with pytest.warns(TilerenderWarning, match="give it an amount"):
        render(2, shape=lambda form: Layer(form.edge(), coat="white"))
