"""Finding lessons in conversations; `reviewer.review` is the way in."""
