"""What every other folder builds on: errors, registries, reuse, files and names."""
