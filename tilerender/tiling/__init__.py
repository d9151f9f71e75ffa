"""`Tiling` and `Triomino` for users, and the arrays behind them."""
