"""Other local search tools, each in a virtual environment and a home of its own."""
