"""What is to be tiled: a rectangle, a region or a given tiling, and how to get its tiles."""
