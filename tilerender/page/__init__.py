"""Sets drawings and words on a page, as a tree of boxes."""
