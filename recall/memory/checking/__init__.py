"""Reading a draft against the facts; `checker.check` is the way in."""
