"""The format-independent picture: tile shapes, overlays, text and page layout."""
