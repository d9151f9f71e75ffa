"""A picture as tiles: the board for it, where tiles are small, and their colours."""
