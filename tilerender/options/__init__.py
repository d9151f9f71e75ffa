"""The options as users type them: their table, and the parsers of their values."""
