"""Programs rely on these names and signatures. Add to them; never change or remove one."""

import inspect

import pytest
from support import digest

import tilerender
from tilerender import plugin
from tilerender.apps.cli.main import main
from tilerender.figure.options.table import SPECS

SIGNATURES = {
    "solve": "(size=None, *, hole=None, seed=0, order='centre-first', sizes='one', tiles=None, "
    "toward=None, region=None, word=None, font=None, invert=False, trim=None, shuffle=False, "
    "align=None, line_spacing=None, letter_spacing=None, edge=None, repeat=False)",
    "count": "(size=None, *, hole=None, region=None, invert=False)",
    "read": "(source, *, board=None, region=None)",
    "check": "(source, *, board=None, region=None, size=None, hole=None, empty=None)",
    "tilings": "(size=None, *, hole=None, region=None, invert=False)",
    "colour": "(tiling, *, colouring='minimal', colours=4, seed=0)",
    "color": "(tiling, *, coloring='minimal', colors=4, seed=0)",
    "sheet": "(figures, **options)",
    "render": "(tiling=None, **options)",
    "render_rows": "(data, output, *, format=None, jobs=None, executor=None, **options)",
    "build_gallery": "(manifest, folder, *, jobs=None, executor=None, contact_sheet=None, "
    "dry_run=False, prune=False)",
    "Triomino": "(row, col, notch, level=None, scale=1)",
    "Triomino.rotated": "(self, turns=1)",
    "Triomino.split": "(self)",
    "Figure.replace": "(self, **options)",
    "Tiling.tile_at": "(self, row, col)",
    "Tiling.quadrant": "(self, corner)",
    "Figure.save": "(self, target, *, format=None)",
    "Figure.to_bytes": "(self, format)",
    "Figure.draw": "(self, axes=None)",
    "Figure.html": "(self, *, height=560)",
    "Figure.video": "(self, format='mp4')",
    "Figure.data_uri": "(self, format='svg')",
}
CLASSES = "Figure Mark Report Tiling Triomino"
ERRORS = """TilerenderError InputError LimitError NoTilingError UndecidedError OutputError
TilerenderWarning"""
OPTIONS = """hole seed order window input board pieces empty solution
sizes tiles toward region word invert trim shuffle align line_spacing letter_spacing edge
surround theme dark_theme palette colouring shape gap radius weight supertiles halo background
ink transparent image keep crop detail
tones contrast cell width columns
margin paper landscape dpi fill_page bleed crop_marks cmyk icc pdfx cut
clearance title subtitle caption legend font title_font title_size text_size title_at logo logo_size
alt labels coordinates
quadrants highlight blank placed shade shade_colours cell_labels
explode step steps step_captions animate frame_ms motion style
engine editable standalone tex_math format_option print_on tray keys repeat mark letters between"""
FLAGS = {
    "check": "files --board --theme --cell --region --json -o --output --size --hole --empty "
    "--table --columns",
    "count": "size --hole --region --invert",
    "gallery": "manifest -o --output -j --jobs --scheduler --contact-sheet --dry-run --prune",
    "embed": "files -o --output --check",
    "palette": "source --json -o --output",
    "themes": "name --json -o --output",
}
SCENE = {
    "Scene": "pages description title caption dpi",
    "Page": "width height background items boards",
    "Shape": "path colour stroke",
    "Rules": "boxes colour",
    "Text": "content x y size colour shapes",
    "Board": "tiling window x y cell ground fills stamps tiles stamped",
    "Traits": "media_type kind steps sizes dark max_cells max_pixels max_side max_fills",
    "Form": "gap radius weight outline line behind fine notch edge turn",
    "Layer": "path stroke coat amount",
    "TileShape": "draw face follows_notch",
    "Layout": "urgency most toward",
    "BoardFacts": "rows cols holes toward seed distance_to",
}


def public(value):
    return {name for name in dir(value) if not name.startswith("_")}


def test_names():
    functions = {name for name in SIGNATURES if "." not in name}
    assert set(tilerender.__all__) == {*functions, *CLASSES.split(), *ERRORS.split()}
    assert all(getattr(tilerender, name) for name in tilerender.__all__)
    assert set(SPECS) == set(OPTIONS.split())
    for command, flags in FLAGS.items():
        assert {flag for p in main.commands[command].params for flag in p.opts} == set(
            flags.split()
        )


@pytest.mark.parametrize("name", SIGNATURES)
def test_signatures(name):
    target = tilerender
    for part in name.split("."):
        target = getattr(target, part)
    parameters = inspect.signature(target).parameters.values()
    bare = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
    assert str(bare) == SIGNATURES[name]


def test_members():
    tiling = tilerender.solve(2)
    for value, members in (
        (
            tiling,
            "rows cols holes depth tile_count tile_at quadrant grid adjacency count index "
            "region trimmed least_trimmed repeats",
        ),
        (tiling[0], "row col notch level scale cells elbow outline rotated split"),
        (
            tilerender.render(2),
            "save to_bytes text svg html video draw data_uri image alt tiling options replace "
            "scene",
        ),
        (tilerender.check(tiling), "valid faults shared_labels notes tiling as_dict"),
    ):
        assert public(value) == set(members.split())


def test_what_a_plugin_may_use():
    assert set(plugin.__all__) == {*SCENE, "circle", "polygon", "polyline", "reverse"}
    for name, members in SCENE.items():
        kind = getattr(plugin, name)
        assert set(members.split()) <= public(kind) | set(kind.__annotations__)


# Digests of the grid, then of the indices under each scheme that is a formula on the recursion.
RELEASED = {
    (64, (19, 41), 0): "575f162c cb81fb8e 0558921b 3dd2a321 0f348d77 aa5073e5",
    (256, (70, 33), 3): "643500ab b679a5ce fed623a2 4a64543e 012ee80b d8dc0e07",
    ("22x31", (13, 9), 1): "e1282b2d",
    ("256x192", None, 0): "8bce8d2e",
    ("101x99", None, 2): "237676c5",
    ("130x130", (70, 33), 5): "a08bae03",
}


@pytest.mark.parametrize(("size", "hole", "seed"), RELEASED)
def test_tilings_and_colour_indices_stay(size, hole, seed):
    tiling = tilerender.solve(size, hole=hole, seed=seed)
    schemes = ["minimal", "orientation", "shell", "glow", "level"] if tiling.depth else []
    arrays = [tilerender.colour(tiling, colouring=name, colours=5, seed=seed) for name in schemes]
    assert " ".join(map(digest, [tiling.grid(), *arrays])) == RELEASED[size, hole, seed]
