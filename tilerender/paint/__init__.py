"""A colour for each tile, and the rule that neighbours differ, through which all colours pass."""
