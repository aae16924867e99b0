"""Coverage-guided fuzzing of the parsers that are our own."""
