"""A word or a phrase as a region: set in type, and then fitted to the cells or kept as it is."""
