from itertools import product

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import cli, owners, searched_tiling, touching

from tilerender import NoTilingError, solve
from tilerender.solving.feasibility import tileable


def assert_covers(tiling):
    cells = [cell for tile in tiling for cell in tile.cells] + list(tiling.holes)
    assert sorted(cells) == list(product(range(tiling.rows), range(tiling.cols)))


@pytest.mark.parametrize(("rows", "cols"), list(product(range(1, 12), range(1, 8))))
def test_agrees_with_exhaustive_search(rows, cols):
    holes = product(range(rows), range(cols)) if rows * cols % 3 == 1 else [(0, 0)]
    for hole in (None, *holes):
        possible = (rows * cols - bool(hole)) % 3 == 0
        if possible and searched_tiling(rows, cols, hole) is not None:
            assert_covers(solve((rows, cols), hole=hole or "none"))
        else:
            with pytest.raises(NoTilingError):
                solve((rows, cols), hole=hole or "none")


@given(st.integers(2, 90), st.integers(2, 90), st.integers(0, 999))
def test_larger_boards_are_covered_exactly(rows, cols, seed):
    assume(tileable(rows, cols, None) or tileable(rows, cols, (0, 0)))
    tiling = solve((rows, cols), hole="random", seed=seed)
    assert_covers(tiling)
    assert (tiling.depth is None) == (tiling[0].level is None)


@pytest.mark.parametrize("size", ["2x3002", "3x1000", "5x2000", "1000x7", "9x501"])
def test_long_thin_boards(size):
    assert_covers(solve(size, hole="random", seed=1))


@pytest.mark.parametrize("size", ["7x10", "30x45", "49x55", "100x100"])
def test_is_not_a_wall_of_bricks_and_varies_with_the_seed(size):
    tiles = list(solve(size))
    in_bricks = set()
    for pair in touching(tiles):
        rows, cols = zip(*owners(tiles[i] for i in pair), strict=True)
        if (max(rows) - min(rows) + 1) * (max(cols) - min(cols) + 1) == 6:
            in_bricks.update(pair)
    assert len(in_bricks) < len(tiles) / 3
    assert solve(size, seed=1) == solve(size, seed=1)
    assert len({tuple(solve(size, seed=seed)) for seed in range(4)}) >= 3


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("4x5", "area, 20"),
        ("3x7", "3 x odd"),
        ("1x6", "two rows"),
        ("6 --hole 1,1", "leave the hole out"),
        ("5 --hole 1,1", "  o x o x o\n  x x x x x\n  o x o x o"),
        ("4x5 --hole random", "area, 20"),
    ],
)
def test_no_tiling_exits_1_with_the_reason(arguments, reason):
    result = cli("render", *arguments.split())
    assert result.exit_code == 1 and reason in result.stderr


def test_a_random_hole_is_any_that_works():
    holes = {solve(5, hole="random", seed=seed).holes[0] for seed in range(80)}
    assert holes == set(product((0, 2, 4), repeat=2))
