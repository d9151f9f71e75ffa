"""Colour indices for tiles, such that edge neighbours never share one."""
