"""Keeping a home current, private and safe."""
