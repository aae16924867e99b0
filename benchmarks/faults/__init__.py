"""The fault run: whatever happens to a home, no acknowledged write is lost."""
