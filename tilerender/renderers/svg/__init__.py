"""SVG, compact by default, or with layers for a drawing program."""
