"""Turns files and Python values into what the checker takes, and text into masks."""
