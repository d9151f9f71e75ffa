"""A renderer as one was written for the first release. It must keep working unedited.

It writes JSON that holds an SVG of the page, drawn from the public members alone, and the
tiles and stamps that it was given.
"""

import json

from tilerender.plugin import Board, Rules, Shape, Text, Traits


def path(shape):
    data = "".join(step[0] + " ".join(map(str, step[1:])) for step in shape.path)
    if shape.stroke:
        paint = f'fill="none" stroke="{shape.colour}" stroke-width="{shape.stroke}"'
        return f'<path d="{data}" {paint} stroke-linecap="round" stroke-linejoin="round"/>'
    return f'<path d="{data}" fill="{shape.colour}"/>'


def rect(x, y, width, height, colour):
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{colour}"/>'


def board_markup(board):
    rows, cols = board.window.rows, board.window.cols
    yield f'<g transform="translate({board.x} {board.y}) scale({board.cell})">'
    yield f'<svg width="{cols}" height="{rows}" viewBox="0 0 {cols} {rows}">'
    if board.ground:
        yield rect(0, 0, cols, rows, board.ground)
    for row, col, stamp in zip(*board.stamped(), strict=True):
        shapes = "".join(map(path, board.stamps[stamp].shapes))
        yield f'<g transform="translate({col} {row})">{shapes}</g>'
    yield "</svg></g>"


def markup(page):
    yield f'<svg xmlns="http://www.w3.org/2000/svg" width="{page.width}" height="{page.height}">'
    yield rect(0, 0, page.width, page.height, page.background)
    for item in page.items:
        if isinstance(item, Board):
            yield from board_markup(item)
        elif isinstance(item, Text):
            yield from map(path, item.shapes())
        elif isinstance(item, Rules):
            yield from (rect(*box, item.colour) for box in item.boxes)
        else:
            assert isinstance(item, Shape)
            yield path(item)
    yield "</svg>"


@Traits(media_type="application/json", steps="sheet", max_cells=512**2)
def write(scene, stream):
    page = scene.pages[0]
    board = page.boards[0]
    tiles, indices = board.tiles()
    placed = board.stamped()
    result = {
        "svg": "".join(markup(page)),
        "size": [board.tiling.rows, board.tiling.cols, len(board.tiling)],
        "fills": board.fills,
        "stamps": len(board.stamps),
        "tiles": [
            [tile.row, tile.col, tile.notch, tile.level, int(index)]
            for tile, index in zip(tiles, indices, strict=True)
        ],
        "stamped": [placed.row.tolist(), placed.col.tolist(), placed.stamp.tolist()],
    }
    stream.write(json.dumps(result).encode())
