"""Files to sources, sources to drawers, drawers to the index."""
