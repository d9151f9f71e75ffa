"""Writes scenes to files and streams, wholly or not at all."""
