"""The abstract tiling and the errors: cells only, no colours and no pixels."""
