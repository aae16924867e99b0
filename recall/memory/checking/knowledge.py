"""The facts, arranged by the names under which a draft may speak of their subjects."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import lru_cache
from itertools import chain

from recall.memory.checking import english, phrasing
from recall.memory.checking.findings import Citation
from recall.text import analyzer

Name = tuple[str, ...]

WORD = re.compile(r"[^\W_]+(?:[+#]+(?!\w))?")
_PERSON = re.compile(
    rf"(?:{english.HONORIFIC} )?([^\W\d]{{2,}})(?: [^\W\d]+(?:[-'][^\W\d]+)?){{0,2}}"
)


@dataclass(frozen=True, slots=True)
class Belief:
    """A fact, or a property of a note, as it stands on the day of the check."""

    subject: str
    predicate: str
    object: str
    citation: Citation
    ended: str | None = None
    since: str | None = None

    def held_throughout(self, start: date, end: date) -> bool:
        return self.since is not None and (
            self.since <= start.isoformat() and end.isoformat() < (self.ended or "9")
        )


@dataclass(eq=False)
class Entity:
    name: str
    beliefs: dict[str, list[Belief]] = field(default_factory=dict)  # by their relation

    def __iter__(self) -> Iterator[Belief]:
        return chain.from_iterable(self.beliefs.values())


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    entities: Sequence[Entity]


@lru_cache(maxsize=1 << 15)
def name_of(text: str) -> Name:
    words = tuple(map(analyzer.fold, WORD.findall(text)))
    return words[1:] if words[:1] == ("the",) and words[1:] else words


class Knowledge:
    """`aliases` holds lists of names that mean the same."""

    def __init__(self, beliefs: Sequence[Belief], aliases: Iterable[Sequence[str]] = ()) -> None:
        self.size = len(beliefs)
        self.objects: dict[str, set[Name]] = defaultdict(set)  # by their relation
        self.named: dict[Name, list[Entity]] = {}
        self.spellings: dict[Name, str] = {}
        self._aliases: dict[Name, set[Name]] = defaultdict(set)
        for belief in beliefs:
            self._add(belief)
            if phrasing.is_among(phrasing.relation(belief.predicate), english.MUTUAL):
                self._add(replace(belief, subject=belief.object, object=belief.subject))
        subjects = {name: entities[0] for name, entities in self.named.items()}
        for names in aliases:
            keys = {self._spelt(name) for name in names} - {()}
            for key in keys:
                self._aliases[key] |= keys
        for name, others in self._aliases.items():
            if entities := [subjects[it] for it in sorted(others) if it in subjects]:
                self.named[name] = entities
        self._add_first_names(subjects)
        self._beginnings = {name[:end] for name in self.named for end in range(1, len(name) + 1)}

    def mentions(self, text: str) -> Iterator[Mention]:
        """Of several names that begin at one word, the longest."""
        found = list(WORD.finditer(text))
        words, at = tuple(analyzer.fold(it[0]) for it in found), 0
        while at < len(words):
            end = longest = at
            while end < len(words) and words[at : end + 1] in self._beginnings:
                end += 1
                longest = end if words[at:end] in self.named else longest
            if longest > at:
                yield Mention(
                    found[at].start(), found[longest - 1].end(), self.named[words[at:longest]]
                )
            at = max(longest, at + 1)

    def are_aliases(self, one: str, other: str) -> bool:
        return name_of(one) in self._aliases.get(name_of(other), ())

    def are_linked(self, one: str, other: str) -> bool:
        """Whether a fact joins them, as it may a town and its province."""
        return any(
            name_of(belief.object) == name_of(object)
            for subject, object in ((one, other), (other, one))
            for entity in self.named.get(name_of(subject), ())
            for belief in entity
        )

    def _spelt(self, written: str) -> Name:
        self.spellings.setdefault(name := name_of(written), written)
        return name

    def _add(self, belief: Belief) -> None:
        relation = phrasing.relation(belief.predicate)
        self.objects[relation].add(self._spelt(belief.object))
        (entity,) = self.named.setdefault(self._spelt(belief.subject), [Entity(belief.subject)])
        entity.beliefs.setdefault(relation, []).append(belief)

    def _add_first_names(self, subjects: dict[Name, Entity]) -> None:
        """Unless two people share one."""
        bearers = defaultdict(list)
        for name, entity in subjects.items():
            person = _PERSON.fullmatch(entity.name) if entity.name.istitle() else None
            if person and (first := name_of(person[1])) != name:
                bearers[first].append(entity)
        for first, entities in bearers.items():
            known = self.named.get(first, [])
            if len(entities) == 1 and entities[0] not in known:
                self.named[first] = [*known, *entities]
