import os
import shutil
from contextlib import ExitStack
from itertools import count

import psycopg
import pytest

from benchmarks import servers as throwaway
from recall import Recall

_NUMBERS = count()
_IS_SUITABLE = """
    SELECT 1 FROM pg_available_extensions
    WHERE name = 'vector' AND current_setting('server_version_num')::int >= 180000
"""


class Place:
    """Where a replica is to be: a schema of its own, on one server or on three shards behind it."""

    def __init__(self, servers, shards):
        self.server, self.shards = servers[0], servers[1 : 1 + shards]
        self.holders = self.shards or [self.server]
        self.schema, self._is_made = f"replica_{next(_NUMBERS)}", False

    def url(self, role=throwaway.OWNER):
        return f"{self.server.url(role)}?schema={self.schema}"

    def push(self, memory, *wings, role=throwaway.OWNER):
        shards, self._is_made = [] if self._is_made else [it.url() for it in self.shards], True
        return memory.push(self.url(role), wings, all=not wings, shards=shards)

    def connect(self, role=throwaway.OWNER, server=None):
        path = f"-c search_path={self.schema}_shards,{self.schema},public"
        return psycopg.connect((server or self.server).url(role), options=path, autocommit=True)

    def sql(self, statement, role=throwaway.OWNER, server=None):
        with self.connect(role, server) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else cursor.rowcount

    def dump(self, role=throwaway.OWNER):
        """All that a role can select, on every server, the planner's samples included."""
        found = []
        for server in [self.server, *self.shards]:
            with self.connect(role, server) as connection:
                ours = f"IN ('{self.schema}', '{self.schema}_shards')"
                tables = connection.execute(
                    "SELECT oid::regclass::text FROM pg_class WHERE relkind IN ('r', 'p', 'v', 'f')"
                    f" AND relnamespace::regnamespace::text {ours}"
                    " AND has_table_privilege(oid, 'SELECT')"
                ).fetchall()
                for (table,) in [*tables, (f"(SELECT * FROM pg_stats WHERE schemaname {ours})",)]:
                    found += connection.execute(f"SELECT it::text FROM {table} AS it").fetchall()
        return "\n".join(sorted(row for (row,) in found))


def _do_without():
    give_up = pytest.fail if os.environ.get("RECALL_REQUIRE_POSTGRES") else pytest.skip
    give_up("PostgreSQL 18 with pgvector is not on PATH; `.ci/with-postgres make test` has it")


@pytest.fixture(scope="session")
def servers():
    if not (shutil.which("initdb") and shutil.which("postgres")):
        _do_without()
    with throwaway.running(4, "fsync=off") as started:
        if not started[0].run(_IS_SUITABLE):
            _do_without()
        for server in started:
            for role in ("ana", "ben"):
                server.add_role(role)
        yield started


@pytest.fixture(scope="session")
def new_place(servers):
    return lambda shards=0: Place(servers, shards)


@pytest.fixture
def single(new_place):
    return new_place()


@pytest.fixture(params=[0, 3], ids=["one server", "three shards"])
def place(new_place, request):
    return new_place(request.param)


@pytest.fixture
def new_home(tmp_path, model):
    with ExitStack() as stack:
        yield lambda name, **options: stack.enter_context(
            Recall(tmp_path / "homes" / name, **{"embedder": model, **options})
        )
