"""A connection to one server, and its errors in our own words."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg import errors, sql

from recall.errors import RecallError, UnreachableError
from recall.store.postgres.address import Address

# For searching. A coordinator's settings do not reach its shards, so they are given these too.
SETTINGS = {
    "hnsw.ef_search": "100",
    "hnsw.iterative_scan": "relaxed_order",  # or a filter would empty the page
    "jit": "off",  # compiling takes longer than any of our queries
    "random_page_cost": "1.1",  # terms have no statistics, so they seem commoner than they are
    "work_mem": "64MB",
    "cursor_tuple_fraction": "1",  # a shard is read through a cursor, always to its end
}
# A server that has vanished is given up on in about half a minute.
PATIENCE = {
    "connect_timeout": os.environ.get("PGCONNECT_TIMEOUT", "10"),
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "tcp_user_timeout": "30000",
}

Values = Mapping[str, Any]


class Server:
    """Statements name tables without their schema. Use it inside `own_errors`."""

    def __init__(self, address: Address) -> None:
        self.address = address
        options: dict[str, Any] = {**PATIENCE, **address.options, "client_encoding": "utf8"}
        with self.own_errors():
            self.connection = psycopg.connect(
                autocommit=True, fallback_application_name="recall", **options
            )
            self.look_in(address.gathering, address.schema)

    def look_in(self, *schemas: str) -> None:
        """And then where pgvector is."""
        self.run(
            """
            SELECT set_config(name, setting, false) FROM (
                SELECT * FROM unnest(%(names)s::text[], %(settings)s::text[])
                UNION ALL SELECT 'search_path', concat_ws(',', %(schemas)s::text, (
                    SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'vector'
                ), 'pg_temp')
            ) AS wanted(name, setting)
            """,
            {"names": [*SETTINGS], "settings": [*SETTINGS.values()], "schemas": ",".join(schemas)},
        )

    def run(self, statement: str, values: Values | None = None) -> list[Any]:
        return _rows(self.connection.execute(statement, values, binary=values is not None))

    def run_together(self, statements: Iterable[str], values: Values) -> list[list[Any]]:
        """In one round trip."""
        with self.connection.pipeline():
            cursors = [self.connection.execute(it, values, binary=True) for it in statements]
        return list(map(_rows, cursors))

    def value(self, statement: str, values: Values | None = None) -> Any:
        return self.run(statement, values)[0][0]

    def define(self, statement: str, **parts: sql.Composable | str) -> None:
        """Runs statements that cannot take parameters. Each string is a name, and is quoted."""
        named = {
            key: sql.Identifier(it) if isinstance(it, str) else it for key, it in parts.items()
        }
        self.connection.execute(sql.SQL(statement).format(**named))

    def close(self) -> None:
        self.connection.close()

    @contextmanager
    def own_errors(self) -> Iterator[None]:
        try:
            yield
        except psycopg.Error as error:
            kind = UnreachableError if isinstance(error, psycopg.OperationalError) else RecallError
            raise kind(_explained(error, self.address)) from None


def _rows(cursor: psycopg.Cursor[Any]) -> list[Any]:
    return cursor.fetchall() if cursor.rownumber is not None else []


def _explained(error: psycopg.Error, address: Address) -> str:
    told = error.diag
    cause = ": ".join(filter(None, (told.message_primary, told.message_detail))) or str(error)
    cause = " ".join(cause.partition("\n")[0].split()).rstrip(". ")
    from_shard = (
        "postgres_fdw" in (told.source_function or "") or told.source_file == "connection.c"
    )
    if isinstance(error, errors.InsufficientPrivilege):
        return f"A right is missing at {address} ({cause}); its owner can grant it."
    if told.source_function == "GetUserMapping":
        return (
            f"A right is missing on the shards of {address} ({cause}). Its owner names the role in"
            " `grants` or, for a group's new member, runs `UPDATE grants SET role = role`."
        )
    if isinstance(error, errors.QueryCanceled):
        return f"{address} did not answer in time ({cause}); see whether it or a shard is stuck."
    if from_shard:
        return f"A shard of {address} failed ({cause}); nothing is answered without it."
    if isinstance(error, psycopg.OperationalError) and not error.sqlstate:
        return f"Cannot reach or log in to {address} ({cause}); check the URL and the server."
    return f"{address} failed ({cause})."
