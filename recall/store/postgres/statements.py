"""The SQL of a search. A `condition` is from `conditions.of`, and `handles` is an array in SQL."""

from collections.abc import Callable

from recall.store.postgres.shards import tables

GIVEN = "%(handles)s::bigint[]"
NAMED = "SELECT opening FROM names WHERE name = ANY(%(names)s) LIMIT 1000"
NAMES_NEAR = """
    SELECT name FROM names WHERE abs(length(name) - %(length)s) <= 1
    AND (name BETWEEN %(start)s AND %(start_up)s OR reversed BETWEEN %(end)s AND %(end_up)s)
"""
_HIT = """
    SELECT handle, lpad(to_hex(id), 16, '0'), origin, wing, room, title, heading, date,
        line_start, line_end, turn, speaker, text, kind, agent, page
    FROM passages
"""
HITS = f"{_HIT} WHERE handle = ANY({GIVEN})"
AROUND = f"{_HIT} WHERE source = %(source)s AND handle BETWEEN %(first)s AND %(last)s ORDER BY 1"
FIRST_COPY = "SELECT source, handle FROM drawers WHERE id = %(id)s ORDER BY handle LIMIT 1"
TEXTS_BY_SOURCE = """
    SELECT origin, wing, room, title, aliases, array_agg(text ORDER BY handle) FROM passages
    GROUP BY source, origin, wing, room, title, aliases ORDER BY origin
"""
# The shape of `bm25.saturation`. It only picks the candidates, which the client then scores.
_BM25 = """sum(
    (%(importance)s::float8[])[width_bucket(term, %(terms)s::bigint[])]
    * count / (count + %(least_penalty)s + %(penalty_slope)s * length)
)"""


def holding(shards: int) -> str:
    counts = " UNION ALL ".join(
        f"SELECT term, sum(size) FROM {part} WHERE term = ANY(%(terms)s) GROUP BY term"
        for part in tables("postings", shards)
    )
    return f"WITH found AS MATERIALIZED ({counts}) SELECT term, sum(sum) FROM found GROUP BY term"


def lists(condition: str, *, in_blocks: bool) -> str:
    """Posting lists, each with whether its drawers meet a condition on wing and kind."""
    return f"""
        SELECT term, block, {condition}, array_send(entries) FROM postings
        WHERE term = ANY(%(terms)s) {"AND block = ANY(%(blocks)s)" if in_blocks else ""}
    """


def facts(handles: str, condition: str = "true") -> str:
    """The fields of `scan.Facts`."""
    return f"""
        SELECT handle, id, source, source_end, source_length, day, speaker_code, length, aside,
            follows_question, wing, kind, 1 - (embedding <=> %(vector)s::halfvec)
        FROM passages WHERE handle = ANY({handles}) AND {condition}
    """


def texts(handles: str) -> str:
    """Each drawer's text, and its source's names if it is the first drawer."""
    return f"""
        SELECT handle, text, CASE WHEN handle = source THEN title || aliases ELSE '' END
        FROM passages WHERE handle = ANY({handles})
    """


def by_keyword(shards: int, condition: str, depth: int, required: int = 0) -> str:
    """`terms` must be sorted. A drawer must hold `required` of the terms given under that name."""
    having = f"HAVING count(*) FILTER (WHERE term = ANY(%(required)s)) = {required}"
    return _best(
        lambda part: (
            f"""
            SELECT handle, -{_BM25} AS rank FROM {part}
            WHERE term = ANY(%(terms)s::bigint[]) AND {condition}
            GROUP BY handle {having if required else ""} ORDER BY rank, handle
        """
        ),
        tables("matches", shards),
        depth,
    )


def by_vector(shards: int, condition: str, depth: int, graph_dimensions: int) -> str:
    """The graph's index is known by its dimensions. With 0 for them, the scan is exact."""
    embedding = f"embedding::halfvec({graph_dimensions})" if graph_dimensions else "embedding"
    return _best(
        lambda part: (
            f"""
            SELECT handle, {embedding} <=> %(vector)s::halfvec AS rank FROM {part}
            WHERE embedding IS NOT NULL AND {condition} ORDER BY rank
        """
        ),
        tables("passages", shards),
        depth,
    )


def by_id(shards: int, condition: str, depth: int) -> str:
    return _best(
        lambda part: f"SELECT handle, id AS rank FROM {part} WHERE {condition} ORDER BY rank",
        tables("passages", shards),
        depth,
    )


def count_up_to(shards: int, condition: str, most: int) -> str:
    some = _from_each(
        lambda it: f"SELECT FROM {it} WHERE {condition}", tables("passages", shards), most
    )
    return f"WITH found AS MATERIALIZED ({some}) SELECT count(*) FROM found"


def _best(ranking: Callable[[str], str], parts: list[str], depth: int) -> str:
    """The best handles of all the shards, as an array.

    Asked of the partitioned table, or without MATERIALIZED, shards would be sent no LIMIT or would
    start one after another.
    """
    return f"""ARRAY(
        WITH best AS MATERIALIZED ({_from_each(ranking, parts, depth)})
        SELECT handle FROM best ORDER BY rank, handle LIMIT {_limit(depth)}
    )"""


def _from_each(query: Callable[[str], str], parts: list[str], most: int) -> str:
    return " UNION ALL ".join(f"({query(part)} LIMIT {_limit(most)})" for part in parts)


def _limit(most: int) -> int:
    return min(most, 1 << 31)
