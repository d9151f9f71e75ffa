from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import listed, searched_tiling, tilings, touching

from tilerender import InputError, TilerenderWarning, colour, read, render, solve
from tilerender.base.vocabulary import SCHEME_NAMES
from tilerender.colours import graph


def is_proper(adjacency, colours):
    return all(colours[v] != colours[w] for v, others in enumerate(adjacency) for w in others)


def graph_of(tiling):
    return graph.graph_of(tiling.adjacency(), len(tiling))


@pytest.mark.parametrize("side", [2, 4, 8, 16, 32])
def test_local_rules_hold_for_every_hole(side):
    for hole in product(range(side), repeat=2):
        tiling = solve(side, hole=hole)
        first, second = tiling.adjacency().T
        for scheme in ("minimal", "orientation"):
            indices = colour(tiling, colouring=scheme)
            assert (indices[first] != indices[second]).all()
        assert len(set(colour(tiling).tolist())) == (3 if side > 2 else 1)


@pytest.mark.filterwarnings("ignore:the colours")
@pytest.mark.parametrize("scheme", SCHEME_NAMES.built_in)
@given(tiling=tilings(), count=st.integers(4, 9), step=st.sampled_from([1, 28]))
def test_neighbours_differ_in_8_bit_colour_however_close_the_palette(scheme, tiling, count, step):
    palette = [f"#{n * step:02x}0000" for n in range(count)]
    if scheme == "level" and tiling.depth is None:
        with pytest.raises(InputError, match="needs the recursion"):
            render(tiling, colouring=scheme)
        return
    tiles, fills = listed(render(tiling, colouring=scheme, palette=palette))
    assert all(fills[i] != fills[j] for i, j in touching(tiles))


@pytest.mark.parametrize(
    ("size", "count"), [(8, 5), (8, 7), ("7x10", 5), (128, 4), (128, 7), (100, 5)]
)
def test_spread_uses_the_palette_evenly(size, count):
    tiling = solve(size)
    indices = colour(tiling, colouring="spread", colours=count)
    uses, share = Counter(indices.tolist()), len(tiling) / count
    assert len(uses) == count
    assert all(abs(used - share) <= max(1, 0.12 * share) for used in uses.values())
    assert (indices != colour(tiling, colouring="spread", colours=count, seed=1)).any()


@pytest.mark.parametrize("scheme", ["spread", "accent"])
def test_one_period_of_colours_holds_for_any_hole(scheme):
    for hole in [(0, 0), (63, 64), (127, 127), *np.random.default_rng(0).integers(0, 256, (3, 2))]:
        tiling = solve(256, hole=tuple(map(int, hole)))
        assert np.not_equal(*colour(tiling, colouring=scheme)[tiling.adjacency()].T).all()


def test_spread_has_no_stripes():
    tiling = solve(128)
    grid = colour(tiling, colouring="spread", colours=6)[tiling.grid() - 1]
    for shift in [(0, 4), (4, 0), (4, 4), (4, -4), (8, 8), (0, 16), (32, 32)]:
        assert (grid == np.roll(grid, shift, (0, 1))).mean() < 1 / 6 + 0.03


@pytest.mark.parametrize("palette", ["red blue", "red, #f00, rgb(255 0 0), blue"])
def test_too_small_a_palette_for_a_named_colouring_is_an_error(palette):
    with pytest.raises(InputError, match="needs 3 different colours, but the palette has 2"):
        render(8, palette=palette, colouring="spread")


def test_three_colours_are_found_exactly_where_they_exist():
    def colourable(adjacency, colours=()):
        used = {colours[w] for w in adjacency[len(colours)] if w < len(colours)}
        last = len(colours) + 1 == len(adjacency)
        return any(last or colourable(adjacency, (*colours, c)) for c in {0, 1, 2} - used)

    verdicts = Counter()
    for seed in range(40):
        tiling = read(list(searched_tiling(6, 6, None, seed)))
        verdicts[expected := colourable(graph_of(tiling))] += 1
        if expected:
            assert is_proper(graph_of(tiling), colour(tiling, colours=3))
        else:
            with pytest.raises(InputError, match="needs 4 different colours"):
                colour(tiling, colours=3)
    assert verdicts[True] and verdicts[False]


@pytest.mark.parametrize("size", ["99x101", "151x151", "5x2000"])
def test_four_colours_suffice(size):
    tiling = solve(size, seed=2)
    indices = colour(tiling)
    assert indices.max() <= 3 and is_proper(graph_of(tiling), indices)


def test_stuck_vertices_are_freed():
    golden = (1 + 5**0.5) / 2  # The icosahedron: planar, and every degree is 5.
    corners = [np.roll((0, a, b * golden), k) for a, b, k in product((1, -1), (1, -1), range(3))]
    icosahedron = [[] for _ in corners]
    for v, w in combinations(range(12), 2):
        if np.linalg.norm(corners[v] - corners[w]) < 2.1:
            icosahedron[v].append(w)
            icosahedron[w].append(v)
    for adjacency in (icosahedron, graph_of(solve("61x61"))):
        colours = graph.colour_sparingly(adjacency)
        assert max(colours) == 3 and is_proper(adjacency, colours)


def test_a_theme_that_colours_by_level_says_why_it_cannot():
    with pytest.warns(TilerenderWarning, match="needs the recursion"):
        render("7x10", theme="midnight")


@pytest.mark.parametrize("scheme", SCHEME_NAMES.built_in)
@pytest.mark.parametrize("side", [16, 128])
def test_the_placement_order_changes_no_colour(scheme, side):
    def by_tile(order):
        tiling = solve(side, hole=(5, 11), order=order)
        return dict(zip(tiling, colour(tiling, colouring=scheme, colours=5), strict=True))

    assert by_tile("centre-first") == by_tile("centre-last")
