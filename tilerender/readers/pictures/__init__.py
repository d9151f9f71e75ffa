"""Opens pictures, in any depth and colour space."""
