"""Exports: some wings, for another home or for reading. docs/formats.md has the format."""
