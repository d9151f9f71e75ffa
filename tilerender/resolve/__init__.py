"""The only reader of the flat options. It applies every default and every rule between them."""
