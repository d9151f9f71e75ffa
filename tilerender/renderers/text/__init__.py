"""Text: the styles that draw on a grid of characters, and their place on a screen."""
