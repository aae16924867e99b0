"""A replica of one or more homes in PostgreSQL. docs/scaling.md has the design."""

from importlib.util import find_spec

from recall.errors import RecallError

if not find_spec("psycopg"):
    raise RecallError("A replica needs the extra `postgres`: pip install 'recall-vault[postgres]'.")
