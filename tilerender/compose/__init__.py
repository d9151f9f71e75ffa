"""From a tiling to the scene that a renderer is given: colours, views, steps and pages."""
