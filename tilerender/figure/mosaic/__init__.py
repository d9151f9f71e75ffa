"""A picture as tiles: its samples, where tiles are small, and their colours."""
