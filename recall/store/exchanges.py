"""What people answered to agents."""

from collections.abc import Iterator
from itertools import starmap
from typing import NamedTuple

from recall.store.index import Index


class Reply(NamedTuple):
    row: int
    drawer: str
    conversation: int
    wing: str
    date: str | None
    text: str
    time: str | None  # its own, where `date` may be its conversation's


def replies(index: Index) -> Iterator[Reply]:
    """The user's turns that come after an assistant's or a tool's, and fit in one drawer."""
    return starmap(
        Reply,
        index.run(
            """
            WITH turns AS (
                SELECT min(row) AS row, count(*) AS drawers, lower(speaker) AS speaker,
                    max(aside OR lower(speaker) = 'assistant')
                        OVER (PARTITION BY source ORDER BY turn) AS agent_has_acted
                FROM drawers WHERE turn IS NOT NULL GROUP BY source, turn
            )
            SELECT row, printf('%016x', drawers.id), source, wing,
                coalesce(drawers.date, sources.date) AS day, text, drawers.date
            FROM turns JOIN drawers USING (row) JOIN sources ON sources.id = source
            WHERE turns.speaker IN ('user', 'human') AND NOT aside
                AND agent_has_acted AND turns.drawers = 1
            ORDER BY day, key, turn
            """
        ),
    )


def said_by_others(index: Index, reply: Reply) -> list[str]:
    """What the assistant and its tools had put before the user by then."""
    return index.column(
        "SELECT text FROM drawers WHERE source = ? AND row < ?"
        " AND (aside OR lower(speaker) NOT IN ('user', 'human')) ORDER BY row",
        reply.conversation,
        reply.row,
    )
