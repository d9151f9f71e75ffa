"""Interprets what other programs print: grids of labels, drawings of walls and lists of tiles."""
