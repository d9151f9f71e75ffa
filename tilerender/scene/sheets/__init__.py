"""Splits a large page over sheets of smaller paper, at its true size."""
