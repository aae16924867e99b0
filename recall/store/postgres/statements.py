"""The SQL of a search. Each statement gives a bounded number of rows, whatever the corpus."""

from recall.store.postgres.rows import COUNT_BITS, MOST_COUNTED
from recall.store.postgres.shards import tables

# For each term, the element of `terms` that counts it, or else one that counts another term.
_COUNTS = f"""ARRAY(
    SELECT coalesce(terms[width_bucket(it << {COUNT_BITS} | {MOST_COUNTED}, terms)], 0)
    FROM unnest(%(terms)s::bigint[]) AS it
)"""
# The shape of `bm25.saturation`. It only picks the candidates, which the client then scores.
_BM25 = """sum(
    (%(importance)s::float8[])[array_position(%(terms)s::bigint[], term)]
    * count / (count + %(least_penalty)s + %(penalty_slope)s * length)
)"""
GIVEN = "%(handles)s::bigint[]"

HOLDING = "SELECT term, sum(size) FROM postings WHERE term = ANY(%(terms)s) GROUP BY term"
NEIGHBOURS = (
    f"SELECT handle, source, length, asks, {_COUNTS} FROM drawers WHERE handle = ANY({GIVEN})"
)
SOURCES = f"""
    SELECT handle, length, {_COUNTS}
    -- The slice fetches a long array once, and not once for each term.
    FROM (
        SELECT handle, length, terms[:] AS terms FROM sources
        WHERE handle = ANY(%(sources)s) OFFSET 0
    ) AS found
"""
NAMES_NEAR = """
    SELECT name FROM names WHERE abs(length(name) - %(length)s) <= 1
    AND (name BETWEEN %(start)s AND %(start_up)s OR reversed BETWEEN %(end)s AND %(end_up)s)
"""
NAMED = "ARRAY(SELECT opening FROM names WHERE name = ANY(%(names)s) LIMIT 1000)"
_HIT = """
    SELECT handle, lpad(to_hex(id), 16, '0'), origin, wing, room, title, heading, date,
        line_start, line_end, turn, speaker, text, kind, agent, page
    FROM passages
"""
HITS = f"{_HIT} WHERE handle = ANY({GIVEN})"
AROUND = f"{_HIT} WHERE source = %(source)s AND handle BETWEEN %(first)s AND %(last)s ORDER BY 1"
COPIES = "SELECT wing, source, handle FROM drawers WHERE id = %(id)s ORDER BY handle"


def facts(handles: str, condition: str = "true") -> str:
    """The fields of `scan.Facts`, for an array of handles."""
    return f"""
        SELECT handle, id, source, day, speaker_code, length, aside, wing, kind,
            1 - (embedding <=> %(vector)s::halfvec), {_COUNTS}
        FROM passages WHERE handle = ANY({handles}) AND {condition}
    """


def texts(handles: str) -> str:
    """Each drawer's text, and its source's names if it is the first drawer."""
    return f"""
        SELECT handle, text, CASE WHEN handle = source THEN title || aliases ELSE '' END
        FROM passages WHERE handle = ANY({handles})
    """


def by_keyword(shards: int, condition: str, depth: int, required: int = 0) -> str:
    """With `required`, only drawers that hold that many of the terms under the same name."""
    having = f"HAVING count(*) FILTER (WHERE term = ANY(%(required)s)) = {required}"
    ranking = f"""
        SELECT handle, -{_BM25} AS rank FROM {{table}}
        WHERE term = ANY(%(terms)s::bigint[]) AND {condition}
        GROUP BY handle {having if required else ""} ORDER BY rank, handle
    """
    return _first(ranking, tables("matches", shards), depth)


def by_vector(shards: int, condition: str, depth: int, graph_dimensions: int | None) -> str:
    """Without the dimensions, which are how the graph's index is named, the scan is exact."""
    embedding = f"embedding::halfvec({graph_dimensions})" if graph_dimensions else "embedding"
    ranking = f"""
        SELECT handle, {embedding} <=> %(vector)s::halfvec AS rank FROM {{table}}
        WHERE embedding IS NOT NULL AND {condition} ORDER BY rank
    """
    return _first(ranking, tables("passages", shards), depth)


def by_id(shards: int, condition: str, depth: int) -> str:
    ranking = f"SELECT handle, id AS rank FROM {{table}} WHERE {condition} ORDER BY rank"
    return _first(ranking, tables("passages", shards), depth)


def count_up_to(shards: int, condition: str, most: int) -> str:
    some = f"SELECT FROM {{table}} WHERE {condition}"
    return f"SELECT count(*) FROM ({_from_each(some, tables('passages', shards), most)}) AS found"


def _first(ranking: str, parts: list[str], depth: int) -> str:
    """The best handles of all the shards, as an array.

    Asked of the partitioned table, or without MATERIALIZED, shards would be sent no LIMIT or would
    start one after another.
    """
    return f"""ARRAY(
        WITH best AS MATERIALIZED ({_from_each(ranking, parts, depth)})
        SELECT handle FROM best ORDER BY rank, handle LIMIT {depth}
    )"""


def _from_each(query: str, parts: list[str], most: int) -> str:
    return " UNION ALL ".join(f"({query.replace('{table}', it)} LIMIT {most})" for it in parts)
