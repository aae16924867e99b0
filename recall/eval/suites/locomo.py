"""LoCoMo: long conversations between two people, with the turns that answer each question."""

import re
from datetime import datetime
from pathlib import Path
from typing import Any

from recall import Turn
from recall.eval.datafiles import expect, query_text, read_json, record
from recall.eval.tasks import Haystack, Item, Protocol, Question, turn_id

TYPES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop"}
DESCRIPTION = (
    "Each question against its own sessions, with speakers, dates and image captions. Left out:"
    " category 5, and questions whose evidence is empty or names a turn that does not exist."
)


def load(path: Path) -> list[Protocol]:
    haystacks = [_haystack(path, number, it) for number, it in enumerate(read_json(path, list), 1)]
    return [Protocol("locomo", DESCRIPTION, ["turn", "conversation"], haystacks)]


def _haystack(path: Path, number: int, sample: Any) -> Haystack:
    items = []
    places: dict[str, tuple[str, int]] = {}
    with record(path, f"record {number}"):
        conversation, asked = expect(sample["conversation"], dict), expect(sample["qa"], list)
    for name, session in conversation.items():
        if re.fullmatch(r"session_\d+", name):
            with record(path, f"record {number}, {name}"):
                date = datetime.strptime(conversation[f"{name}_date_time"], "%I:%M %p on %d %B, %Y")
                items.append(Item(name, turns=[_turn(turn) for turn in session], date=date))
                places |= {
                    turn["dia_id"]: (name, position) for position, turn in enumerate(session)
                }
    now = max((item.date for item in items if item.date), default=None)
    questions = []
    for position, entry in enumerate(asked, 1):
        with record(path, f"record {number}, question {position}"):
            category, evidence = expect(entry["category"], int), expect(entry["evidence"], list)
            if category in TYPES and evidence and all(turn in places for turn in evidence):
                relevant = {
                    "turn": {turn_id(*places[turn]): 1 for turn in evidence},
                    "conversation": {places[turn][0]: 1 for turn in evidence},
                }
                text = query_text(entry["question"])
                questions.append(
                    Question(f"{number}-{position}", text, relevant, TYPES[category], now)
                )
    return Haystack(items, questions)


def _turn(turn: Any) -> Turn:
    caption = f" and shared {turn['blip_caption']}" if turn.get("blip_caption") else ""
    return Turn(expect(turn["speaker"], str), expect(turn["text"], str) + caption)
