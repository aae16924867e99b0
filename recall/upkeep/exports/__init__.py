"""Exports: what some wings hold, for another home or for reading. docs/export.md has the format."""
