"""Batch rendering from a manifest, with a page to browse."""
