"""Pure functions on text, shared by indexing and search."""
