"""Queries to hits: arithmetic on arrays, with no SQL and no writes."""
