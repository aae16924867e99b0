"""Exports: what some wings hold, for another home or for reading. docs/formats.md has the format."""
