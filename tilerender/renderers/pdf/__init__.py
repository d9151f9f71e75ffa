"""Vector PDF, written with pydyf so that it needs no system library."""
