"""A suite that needs no labels: it looks for what the index is known to hold.

Neither the queries nor the sources' names leave this module, so a report can be shared.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from recall import Hit, Recall
from recall.eval import replicas
from recall.eval.run import Ranking, Run, Settings
from recall.eval.tasks import Question
from recall.reports import Progress

LEVEL = "source"
DESCRIPTION = (
    "Drawn from the index itself: titles; identifiers and quoted phrases that one source alone"
    " holds; titles with one typing error. Any source with the title is right. Read hit@1."
)
PROBES = 100  # of each type
_RIGHT = "right"
_PHRASE_WORDS = 5
_SHORTEST_MISSPELT = 6
_TOKEN = re.compile(r"\b[A-Za-z]\w*(?:-\d+)?")
_IDENTIFIER = re.compile(
    r"(?=.{6,40}$).*(?:[A-Za-z\d]_[A-Za-z\d]|[a-z]{2}[A-Z][a-z]{2}|^[A-Z]+-\d)"
)

Probe = tuple[str, set[str]]  # a query, and the sources that answer it


@dataclass(frozen=True, slots=True)
class _Note:
    origin: str
    title: str
    names: str
    text: str
    folded: str


def run_self(memory: Recall, settings: Settings, progress: Progress) -> Run:
    run = Run("self", settings)
    view = run.view("self", LEVEL, DESCRIPTION)
    run.check_ready(memory)
    probes = draw(memory, settings.limit or PROBES)
    for done, (kind, (query, right)) in enumerate(probes, 1):
        run.covers(query)
        question = Question(f"{kind}-{done}", query, {LEVEL: {_RIGHT: 1}}, kind, private=True)
        run.ask(memory, view, question, partial(_ranking, right), {"per_source": 1})
        progress("Asking", done, len(probes))
    return run


def draw(memory: Recall, count: int) -> list[tuple[str, Probe]]:
    notes = []
    for source in replicas.sources(memory):
        document = source.document
        text = "\n".join(drawer.text for drawer in document.drawers)
        names = " ".join([document.title, *document.aliases])
        notes.append(_Note(source.origin, document.title, names, text, _words(f"{names} {text}")))
    random.Random(0).shuffle(notes)
    kinds = {
        "title": _titles,
        "identifier": _identifiers,
        "phrase": _phrases,
        "misspelling": _misspellings,
    }
    return [(kind, it) for kind, drawn in kinds.items() for it in islice(drawn(notes), count)]


def _titles(notes: list[_Note]) -> Iterator[Probe]:
    bearers: dict[str, list[_Note]] = defaultdict(list)
    for note in notes:
        if re.search(r"\w", note.title):
            bearers[_words(note.title)].append(note)
    for same in bearers.values():
        yield same[0].title.replace('"', ""), {note.origin for note in same}


def _misspellings(notes: list[_Note]) -> Iterator[Probe]:
    dice, titles = random.Random(1), {_words(note.title) for note in notes}
    for title, right in _titles(notes):
        spots = [at for at in range(len(title) - 1) if title[at : at + 2].isalpha()]
        if len(spots) >= _SHORTEST_MISSPELT - 1:
            at, stray = dice.choice(spots), title[dice.choice(spots)].lower()
            one, two = title[at], title[at + 1]
            # Left out, swapped, wrong, one too many.
            typed = (
                title[:at]
                + dice.choice([one, two + one, one + stray, one + stray + two])
                + title[at + 2 :]
            )
            if _words(typed) not in titles:
                yield typed, right


def _identifiers(notes: list[_Note]) -> Iterator[Probe]:
    holders: dict[str, int] = defaultdict(int)
    for note in notes:
        for token in set(_TOKEN.findall(f"{note.names} {note.text}".lower())):
            holders[token] += 1
    dice = random.Random(2)
    for note in notes:
        own = [
            it
            for it in _TOKEN.findall(note.text)
            if holders[it.lower()] == 1 and _IDENTIFIER.match(it)
        ]
        if own:
            yield dice.choice(own), {note.origin}


def _phrases(notes: list[_Note]) -> Iterator[Probe]:
    dice = random.Random(3)
    for note in notes:
        runs = re.findall(
            rf"(?<!\S)(?:[^\W\d_]+ ){{{_PHRASE_WORDS - 1}}}[^\W\d_]+(?=[\s.,])", note.text
        )
        if runs:
            phrase = dice.choice(runs)
            wanted = _words(phrase)
            if not any(wanted in other.folded for other in notes if other is not note):
                yield f'"{phrase}"', {note.origin}


def _ranking(right: set[str], hits: Sequence[Hit]) -> Ranking:
    first = next((at for at, hit in enumerate(hits) if hit.source in right), None)
    return [_RIGHT if at == first else f"other-{at}" for at in range(len(hits))]


def _words(text: str) -> str:
    return " ".join(["", *re.findall(r"[^\W_]+", text.casefold()), ""])
