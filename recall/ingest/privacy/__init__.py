"""What must never be stored: secrets, private text, and what was forgotten."""
