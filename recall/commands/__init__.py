"""The commands. Each reads its options, calls `Recall`, and prints."""
