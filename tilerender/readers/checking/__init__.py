"""The checker: finds the tiles and the faults in a grid of labels or a list of pieces."""
