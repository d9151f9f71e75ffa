"""A board with its marks, as items in no particular format."""
