"""Walls between cells, and the loops that they form."""

from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tilerender.geometry.walls import find_walls, join_into_trails, measure_turn, trace_loops


def measure_length(lines):
    return sum(abs(a[0] - b[0]) + abs(a[1] - b[1]) for line in lines for a, b in pairwise(line))


def count_borders(owners):
    return np.count_nonzero(np.diff(owners, axis=0)) + np.count_nonzero(np.diff(owners, axis=1))


@given(arrays(int, (4, 5), elements=st.integers(0, 2)), st.booleans())
def test_walls_and_trails_pass_each_border_once(owners, stop_at_junctions):
    walls = list(find_walls(owners := np.pad(owners, 1), stop_at_junctions=stop_at_junctions))
    assert measure_length(walls) == measure_length(join_into_trails(walls)) == count_borders(owners)


@given(arrays(bool, (4, 5)))
def test_loops_enclose_the_cells_and_run_backward_round_holes(mask):
    mask = np.pad(mask, 1)
    loops = [[*loop, loop[0]] for loop in trace_loops(mask)]
    doubled_area = sum(measure_turn((0, 0), *side) for loop in loops for side in pairwise(loop))
    assert (doubled_area, measure_length(loops)) == (2 * mask.sum(), count_borders(mask))


def test_cells_that_touch_by_a_corner_have_a_loop_each():
    for mask in (np.eye(2, dtype=bool), ~np.eye(2, dtype=bool)):
        assert [len(loop) for loop in trace_loops(np.pad(mask, 1))] == [4, 4]
