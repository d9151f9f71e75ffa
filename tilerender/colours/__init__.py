"""From a tiling to a colour for each tile, such that neighbours differ."""
