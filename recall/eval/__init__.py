"""Measuring retrieval, through the same `Recall` that users call."""
