"""What `recall` is told, and what it told agents."""
