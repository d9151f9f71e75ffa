"""The solver for any region, against an independent exact search."""

import random
from collections import Counter
from functools import cache

import numpy as np
import pytest
from support import cli, digest, owners

from tilerender import (
    InputError,
    LimitError,
    NoTilingError,
    UndecidedError,
    count,
    render,
    solve,
)
from tilerender.solving.regions import solver

WIDTH = 8  # Cells are bits, in rows that are longer than any small mask's.
BENDS = (1, WIDTH), (1, WIDTH + 1), (WIDTH, WIDTH + 1), (WIDTH - 1, WIDTH)
TILES = [1 | 1 << second | 1 << third for second, third in BENDS]


@cache
def exactly(free):
    """The fewest cells that must be left out, and the number of tilings that leave none."""
    if not free:
        return 0, 1
    first = free & -free
    fewest, ways = 1 + exactly(free - first)[0], 0
    for tile in TILES:
        if not first * tile & ~free:
            left, more = exactly(free - first * tile)
            fewest, ways = min(fewest, left), ways + more
    return fewest, ways


def cells_of(mask):
    return frozenset(map(tuple, np.argwhere(mask).tolist()))


def assert_covers(tiling, mask):
    cells = [cell for tile in tiling for cell in tile.cells]
    assert sorted([*cells, *tiling.holes, *tiling.trimmed]) == sorted(cells_of(mask))


def brick_share(tiling):
    """Of the tiles, those in a level 2 x 3 brick on the solver's own lattice."""
    laid = {(tile.row, tile.col, tile.notch) for tile in tiling}
    bricks = [(r, c) for r, c, notch in laid if notch == "se" and (r, c + 1, "nw") in laid]
    return 2 * sum(r % 2 == c % 3 == 0 for r, c in bricks) / len(laid)


@pytest.mark.filterwarnings("ignore:no tile fits")
def test_verdicts_trims_and_counts_of_small_masks():
    seen = Counter()
    for seed in range(400):
        draw = np.random.RandomState(seed)
        mask = draw.rand(draw.randint(3, 10), draw.randint(3, 8)) > draw.choice([0.04, 0.1, 0.2])
        for _ in range(mask.sum() % 3 if seed % 4 else 0):  # Mostly, no easy way to say no.
            mask[tuple(np.argwhere(mask)[draw.randint(mask.sum())])] = False
        exactly.cache_clear()
        fewest, ways = exactly(sum(1 << row * WIDTH + col for row, col in cells_of(mask)))
        assert count(region=mask) == ways
        trimmed = solve(region=mask, trim=True, seed=seed)
        assert_covers(trimmed, mask)
        assert len(trimmed.trimmed) == trimmed.least_trimmed == fewest, seed
        if ways:
            assert_covers(solve(region=mask, seed=seed), mask)
            seen["tiled"] += 1
        else:
            with pytest.raises(NoTilingError) as error:
                solve(region=mask, seed=seed)
            seen["searched" if "search" in str(error.value) else "plain"] += 1
    assert min(seen[kind] for kind in ("tiled", "searched", "plain")) > 50


@pytest.mark.parametrize(
    ("mask", "proof"),
    [
        ("##\n##", "its area, 4, is not a multiple of 3"),
        ("##...\n#####\n##...", "no tile fits on the cells 1,3 1,4"),
        ("##.###\n##.##.", "holds cell 0,0.*area of 4"),
        ("###\n###\n###", "these cells cannot all be covered.*0,0"),
    ],
)
def test_proofs_in_words(mask, proof):
    with pytest.raises(NoTilingError, match=proof):
        solve(region=mask)


def test_a_long_corridor_is_searched_whole():
    with pytest.raises(NoTilingError, match="search of every way"):
        solve(region=np.ones((3, 701), bool))


def test_a_search_that_gives_up_claims_nothing(monkeypatch):
    monkeypatch.setattr(solver, "_ROUNDS", ())
    with pytest.raises(UndecidedError, match="gave up"):
        solve(region="aztec:8")
    assert cli("render", "--region", "aztec:8").exit_code == 3
    assert "not proved to be the fewest" in cli("render", "--region", "aztec:8", "--trim").stderr


@pytest.mark.parametrize("shape", ["disc:43", "disc:101", "aztec:7", "aztec:40", "ell:9"])
def test_shapes_lose_only_what_their_area_demands_and_at_a_corner(shape):
    tiling = solve(region=shape, trim=True)
    assert_covers(tiling, tiling.region)
    assert len(tiling.trimmed) == tiling.least_trimmed == tiling.region.sum() % 3
    outside = np.pad(~tiling.region, 1, constant_values=True)
    assert all(outside[r : r + 3, c : c + 3].sum() >= 4 for r, c in tiling.trimmed)


def test_the_named_shapes():
    areas = [
        solve(region=shape, trim=True).region.sum() for shape in ("disc:43", "aztec:8", "ell:5")
    ]
    assert areas == [1457, 144, 75]


def test_many_holes():
    draw = random.Random(1)
    holes = {(int(draw.random() * 120), int(draw.random() * 120)) for _ in range(72)}
    tiling = solve(120, hole=holes, trim=True)
    assert_covers(tiling, np.ones((120, 120), bool))
    assert set(tiling.holes) == holes and len(tiling.trimmed) == tiling.least_trimmed


def test_holes_repeat_on_the_command_line():
    refused = cli("render", 8, "--hole", "0,0", "--hole", "7,7")
    assert refused.exit_code == 1 and "62" in refused.stderr
    text = cli("render", "4x5", "--hole", "0,0", "--hole", "3,4").stdout.split()
    assert text[0] == text[-1] == "." and text.count(".") == 2
    assert solve("4x5", hole="0,0 3,4") == solve("4x5", hole=[(0, 0), (3, 4)])
    assert cli("render", 4, "--hole", "1,1", "--hole", "1,1").exit_code == 0


def test_no_grain_of_bricks_is_left_and_the_seed_decides():
    first, other = (solve(region="disc:120", trim=True, seed=seed) for seed in (0, 1))
    assert brick_share(first) < 0.08 and brick_share(solve(64, shuffle=True)) < 0.08
    assert first != other and digest(first.grid()) == "e0baa785"
    assert solve(64, shuffle=True).holes == ((0, 0),) and solve(64, shuffle=True).depth is None


@pytest.mark.parametrize(("sizes", "tiles"), [(None, "2bb2ac60"), ("scatter", "19d90fb2")])
def test_a_seed_keeps_its_tiles_with_a_surround(sizes, tiles):
    tiling = render(region="disc:70", trim=True, surround="#222,#333", sizes=sizes, seed=2).tiling
    assert digest(tiling.grid()) == tiles


@pytest.mark.parametrize("sizes", ["focus", "scatter", "fade"])
def test_large_tiles_inside_and_small_ones_along_the_edge(sizes):
    tiling = solve(region="disc:200", trim=True, sizes=sizes, tiles=2000)
    assert_covers(tiling, tiling.region)
    scales = np.array([0, *(tile.scale for tile in tiling)])[tiling.grid()]
    radius = np.hypot(*np.ogrid[-100:100, -100:100])
    assert abs(len(tiling) - 2000) <= 2 and len(owners(tiling)) > 31_000
    assert scales[radius < 60].mean() > 2 * scales[(radius > 96) & (radius < 99)].mean()


@pytest.mark.parametrize(
    ("arguments", "ways"),
    [
        ("6", 162),
        ("9", 1_193_600),
        ("4x12", 468),
        ("8 --hole 0,0", 30_355),
        ("8", 0),
        ("--region aztec:8", 2_518_479_697_858),
        ("2x3000", 2**1000),
        ("100", 0),
    ],
    ids=str,
)
def test_known_counts(arguments, ways):
    assert cli("count", *arguments.split()).stdout == f"{ways}\n"


def test_parts_are_counted_apart_and_wide_boards_refused():
    assert count(region=np.tile(np.pad(np.ones((6, 6), bool), 1), (4, 4))) == 162**16
    with pytest.raises(LimitError, match="width of 18"):
        count(21)
    with pytest.raises(LimitError, match="at a width of 18"):
        count("18x300")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "give a size"),
        ({"region": "disc:0"}, "needs a size from 1"),
        ({"region": "disc:9999"}, "past the limit"),
        ({"region": "ell:2", "size": 9}, "its own size, 4 x 4"),
        ({"region": "ell:2", "hole": (0, 3)}, "outside the region"),
        ({"region": "ell:2", "hole": "random"}, "give ROW,COL"),
        ({"region": "ell:2", "word": "A"}, "either a region or a word"),
        ({"region": "lost.txt"}, "cannot read the region file"),
        ({"region": "..\n.."}, "no cells"),
        ({"region": 7}, "a boolean array"),
        ({"region": {(0, -1)}}, "from 0"),
        ({"word": " "}, "give some letters"),
        ({"size": 8, "invert": True}, "invert needs a region"),
        ({"size": 2**40, "shuffle": True}, "past the limit"),
    ],
    ids=str,
)
def test_mistakes(options, message):
    with pytest.raises(InputError, match=message):
        solve(**options)
