"""Serving a home to other programs."""
