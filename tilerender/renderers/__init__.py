"""One module per output format, and the registry that finds them."""
