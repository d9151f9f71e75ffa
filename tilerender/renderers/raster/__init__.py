"""Turns a page into pixels, a band of rows at a time."""
