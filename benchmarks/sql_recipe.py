"""The baseline for a replica: hybrid search as it is usually written for PostgreSQL.

One prepared statement: `ts_rank` over a stored `tsvector` with a GIN index, an HNSW index, and RRF
with k=60. It is handed `recall`'s own drawers, vectors and settings, and has no row-level security.
"""

from collections.abc import Sequence
from typing import Any

import psycopg

from benchmarks.usual_recipe import DEPTH, RRF_K
from recall.embed import Vectors
from recall.store.postgres.server import SETTINGS

_SEARCH = f"""
    WITH by_words AS (
        SELECT id, row_number() OVER () AS rank FROM (
            SELECT id FROM chunks,
                CAST(replace(plainto_tsquery('english', %(text)s)::text, '&', '|') AS tsquery) AS it
            WHERE words @@ it ORDER BY ts_rank(words, it) DESC LIMIT {DEPTH}
        ) AS best
    ), by_meaning AS (
        SELECT id, row_number() OVER () AS rank FROM (
            SELECT id FROM chunks ORDER BY embedding <=> %(vector)s::halfvec LIMIT {DEPTH}
        ) AS best
    )
    SELECT text FROM chunks JOIN (
        SELECT id, sum(1.0 / ({RRF_K} + rank)) AS score
        FROM (TABLE by_words UNION ALL TABLE by_meaning) AS ranked
        GROUP BY id ORDER BY score DESC LIMIT 10
    ) AS best USING (id) ORDER BY score DESC
"""


class SqlRecipe:
    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self.db = connection
        for setting in SETTINGS.items():
            self.db.execute("SELECT set_config(%s, %s, false)", setting)

    def fill(self, texts: Sequence[str], vectors: Vectors) -> None:
        self.db.execute(
            f"CREATE TABLE chunks(id int PRIMARY KEY, text text,"
            f" embedding halfvec({vectors.shape[1]}),"
            " words tsvector GENERATED ALWAYS AS (to_tsvector('english', text)) STORED)"
            " WITH (toast_tuple_target = 8160)"
        )
        with self.db.cursor().copy("COPY chunks(id, text, embedding) FROM STDIN") as copy:
            for number, (text, vector) in enumerate(zip(texts, vectors, strict=True)):
                copy.write_row([number, text.replace("\0", " "), _written(vector)])
        self.db.execute(
            "SET maintenance_work_mem = '512MB'; CREATE INDEX ON chunks USING gin(words);"
            " CREATE INDEX ON chunks USING hnsw(embedding halfvec_cosine_ops)"
            " WITH (ef_construction = 200)"
        )
        self.db.execute("VACUUM ANALYZE chunks")

    def search(self, query: str, vector: Vectors) -> list[Any]:
        values = {"text": query, "vector": _written(vector)}
        return self.db.execute(_SEARCH, values, prepare=True).fetchall()


def _written(vector: Vectors) -> str:
    return str(vector.astype(float).round(4).tolist())
