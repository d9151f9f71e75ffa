"""The studio: a local page on which a figure is made by eye."""
