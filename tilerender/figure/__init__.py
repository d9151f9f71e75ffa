"""From options to a `Figure`, and from that to the scene that a renderer is given."""
