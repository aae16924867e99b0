"""Storage: the only package with SQL."""
