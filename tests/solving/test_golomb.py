import dataclasses
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import owners, recursive_tiling, tilings, touching

from tilerender import InputError, LimitError, Triomino, solve


@pytest.mark.parametrize("side", [1, 2, 4, 8, 16, 32])
def test_equals_plain_recursion_for_every_hole(side):
    for hole in product(range(side), repeat=2):
        tiles = [(tile.cells, tile.level) for tile in solve(side, hole=hole)]
        assert tiles == recursive_tiling(side, hole)


@given(st.integers(0, 5), st.integers(0, 999), st.sampled_from(["centre-first", "center-last"]))
def test_indexing_and_iteration_follow_either_order(depth, seed, order):
    tiling = solve(2**depth, hole="random", seed=seed, order=order)
    expected = recursive_tiling(2**depth, tiling.holes[0], order.endswith("last"))
    assert [(tile.cells, tile.level) for tile in tiling] == expected
    assert [tiling[i] for i in range(-len(tiling), 0)] == list(tiling) == list(tiling[:])


@given(tilings())
def test_lookup_grid_and_adjacency_agree_with_the_list(tiling):
    tiles = list(tiling)
    owner, grid = owners(tiles), tiling.grid()
    for cell in product(range(tiling.rows), range(tiling.cols)):
        assert grid[cell] == owner.get(cell, -1) + 1
        assert tiling.tile_at(*cell) == (tiles[owner[cell]] if cell in owner else None)
    assert list(map(tuple, tiling.adjacency().tolist())) == sorted(touching(tiles))


@pytest.mark.parametrize(
    "options",
    [
        {"size": 8, "order": "centre-last"},
        {"size": "6x5"},
        {"size": 32, "sizes": "scatter", "tiles": 30},
        {"size": 6, "repeat": True},
    ],
    ids=str,
)
def test_index_and_count_agree_with_the_list(options):
    tiles = list(tiling := solve(**options))
    assert [tiling.index(tile) for tile in tiles] == list(range(len(tiles)))
    assert [tiling.count(x) for x in (tiles[3], tiles[3].rotated(), "a")] == [1, 0, 0]
    assert tiling.index(tiles[-2], -2, -1) == len(tiles) - 2
    for arguments in ((tiles[3].rotated(),), (None,), (tiles[3], 4), (tiles[3], 0, 3)):
        with pytest.raises(ValueError, match="is not in the tiling"):
            tiling.index(*arguments)


@pytest.mark.parametrize("side", [2**30, 2**62])
def test_a_tile_of_a_huge_tiling_is_looked_up(side):
    tiling = solve(side, hole=(5, 9))
    tile = tiling[position := tiling.tile_count * 5 // 7]
    assert (tiling.index(tile), tiling.count(tile), tile in tiling) == (position, 1, True)
    assert tile.rotated() not in tiling and not tiling.count(tile.rotated())


def test_rotation_is_clockwise():
    tile = Triomino(3, 4, "ne", 1)
    assert [tile.rotated(n).notch for n in (1, 2, 3, 4, -1)] == ["se", "sw", "nw", "ne", "nw"]
    assert (tile.cells, tile.elbow) == (((3, 4), (4, 4), (4, 5)), (4, 4))


def test_quadrants_are_the_boards_that_the_recursion_solves():
    tiling = solve(8, hole=(2, 5))
    quadrants = [tiling.quadrant(corner) for corner in ("nw", "ne", "sw", "se")]
    assert [quadrant.holes[0] for quadrant in quadrants] == [(3, 3), (2, 1), (0, 3), (0, 0)]
    moved = [dataclasses.replace(tile, col=tile.col + 4) for tile in quadrants[1]]
    assert moved == list(tiling[6:11])


def test_is_immutable_and_compares_by_value():
    tiling = solve(4)
    for target, name in ((tiling, "rows"), (tiling[0], "row")):
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(target, name, 1)
    tiling.grid()[:] = 0
    assert np.count_nonzero(tiling.grid()) == 15
    assert len({tiling, solve("2^2"), solve(4, hole=(1, 1)), solve(4, order="centre-last")}) == 3


def test_the_largest_board_answers_without_being_built():
    hole = (2**62 - 1, 12345678901234567)
    tiling = solve("2^62", hole=hole)
    assert tiling.tile_count == (4**62 - 1) // 3
    assert tiling[0] == next(iter(tiling)) == Triomino(2**61 - 1, 2**61 - 1, "sw", 62)
    assert tiling[-1] == Triomino(2**62 - 2, 2**62 - 2, "nw", 1)
    assert tiling.tile_at(*hole) is None
    middle = tiling[10**36]
    assert middle in tiling and all(tiling.tile_at(*cell) == middle for cell in middle.cells)
    for too_much in (len, lambda t: t.grid(), lambda t: t.adjacency()):
        with pytest.raises(LimitError):
            too_much(tiling)


@pytest.mark.parametrize("cell", [(-1, 0), (0, 8), (1.5, 2)])
def test_a_cell_off_the_board_is_an_error(cell):
    with pytest.raises(InputError):
        solve(8).tile_at(*cell)
