"""LongMemEval: each question has its own history of chats with an assistant.

The official session ids give the answer away, so sessions are indexed under their positions.
"""

import re
from datetime import datetime
from pathlib import Path
from typing import Any

from recall import Turn
from recall.eval.datafiles import expect, query_text, read_json, record
from recall.eval.tasks import Haystack, Item, Protocol, Question, turn_id

LEVELS = ["conversation", "turn"]
ALL_TURNS = (
    "Not the official protocol: both speakers' turns are indexed, with dates, and every question"
    " but the abstentions is scored against its answer_session_ids."
)
OFFICIAL = (
    "The official protocol: only the user's turns are indexed, without dates, and a question is"
    " scored if one of them has the answer. recall_any is hit here, and recall_all is all."
)


def load(path: Path) -> list[Protocol]:
    all_turns, official = [], []
    for number, entry in enumerate(read_json(path, list), 1):
        with record(path, f"record {number}"):
            if "_abs" not in entry["question_id"]:
                all_turns.append(_all_turns(entry))
                official.append(_official(entry))
    return [
        Protocol("all-turns", ALL_TURNS, LEVELS, [it for it in all_turns if it.questions]),
        Protocol("official", OFFICIAL, LEVELS, [it for it in official if it.questions]),
    ]


def _all_turns(entry: Any) -> Haystack:
    items, sessions = [], {}
    turns: dict[str, int] = {}
    answers = expect(entry["answer_session_ids"], list)
    for position, (name, date, session) in enumerate(
        zip(
            entry["haystack_session_ids"],
            entry["haystack_dates"],
            entry["haystack_sessions"],
            strict=True,
        )
    ):
        items.append(Item(f"s{position}", turns=_turns(session), date=_date(date)))
        if name in answers:
            sessions[items[-1].id] = 1
            turns |= _marked(items[-1], session)
    return _haystack(entry, items, sessions, turns, _date(entry["question_date"]))


def _official(entry: Any) -> Haystack:
    items, sessions = [], {}
    turns: dict[str, int] = {}
    for position, (name, session) in enumerate(
        zip(entry["haystack_session_ids"], entry["haystack_sessions"], strict=True)
    ):
        by_user = [turn for turn in session if turn["role"] == "user"]
        items.append(Item(f"s{position}", turns=_turns(by_user)))
        if "answer" in name and (marked := _marked(items[-1], by_user)):
            sessions[items[-1].id] = 1
            turns |= marked
    return _haystack(entry, items, sessions, turns, None)


def _haystack(
    entry: Any,
    items: list[Item],
    sessions: dict[str, int],
    turns: dict[str, int],
    now: datetime | None,
) -> Haystack:
    relevant = {"conversation": sessions, "turn": turns}
    text, kind = query_text(entry["question"]), expect(entry["question_type"], str)
    return Haystack(
        items, [Question(entry["question_id"], text, relevant, kind, now)] if sessions else []
    )


def _turns(session: Any) -> list[Turn]:
    return [Turn(expect(turn["role"], str), expect(turn["content"], str)) for turn in session]


def _marked(item: Item, session: Any) -> dict[str, int]:
    return {turn_id(item.id, at): 1 for at, turn in enumerate(session) if turn.get("has_answer")}


def _date(text: str) -> datetime:
    return datetime.strptime(re.sub(r" \(\w+\)", "", text), "%Y/%m/%d %H:%M")
