"""Reads pictures as people save them, into sRGB pixels and nothing else."""
