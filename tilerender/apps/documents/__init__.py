"""Figures in documents. Every host reads a `Fence`, draws a `Picture`, and places that."""
