"""The options as users type them: their table, their parsers and their types."""
