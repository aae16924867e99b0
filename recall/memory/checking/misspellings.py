"""Names that are one slip from a known name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from recall.memory.checking import english
from recall.memory.checking.knowledge import WORD, Belief, name_of
from recall.memory.checking.statements import Judge
from recall.text import analyzer

_SHORTEST = 4  # letters; shorter names are one slip from too many others
# Words with capitals, which are no part of an identifier, a path or a span of code.
_CAPITALISED = re.compile(
    r"`[^`]*`|(?<![\w/@#.:-])(?P<word>[^\W\d_a-z][^\W\d_]+)(?![\w/(@]|[.:-]+\w)"
)
_ENDING = re.compile("e?s|[dnr]")  # of a plural, a verb, or one who comes from a place


@dataclass(frozen=True, slots=True)
class Slip:
    offset: int
    written: str
    meant: str
    belief: Belief  # one in which the name stands


class Speller:
    """For one draft. What that writes in lower case anywhere is a word, and no name."""

    def __init__(self, judge: Judge, draft: str, *, is_english: bool) -> None:
        self._knowledge, self._judge, self._is_english = judge.knowledge, judge, is_english
        self._lower_case = set(filter(str.islower, WORD.findall(draft)))
        self._known = {word for name in self._knowledge.spellings for word in name}
        self._near: dict[str, list[str]] = {}

    def slips(self, text: str) -> Iterator[Slip]:
        """An ordinary word or name counts only where the words around it show who is meant."""
        for match in _CAPITALISED.finditer(text):
            written = match["word"] or ""
            for name in self._neighbours(written) if written[:1].isupper() else ():
                before, after = text[: match.start()], text[match.end() :]
                if self._completes_name(name, before, after) or (
                    self._is_english
                    and (self._is_strange(written, name) or self._fits_facts(name, before, after))
                ):
                    yield Slip(match.start(), written, *self._names[name])
                    break

    @cached_property
    def _names(self) -> dict[str, tuple[str, Belief]]:
        """Each word of a name by its folded form, with its spelling and where it stands."""
        sources: dict[str, Belief] = {}
        for name, entities in self._knowledge.named.items():
            sources[self._knowledge.spellings.get(name, "")] = next(iter(entities[0]))
            for belief in (it for entity in entities for it in entity):
                sources.setdefault(belief.object, belief)
        return {
            analyzer.fold(word): (word, belief)
            for name, belief in sources.items()
            if all(it[0].isupper() for it in WORD.findall(name))  # or else it is a phrase
            for word in WORD.findall(name)
            if word.isalpha() and not word[:2].isupper() and word.lower() not in self._lower_case
        }

    @cached_property
    def _choices(self) -> list[str]:
        return sorted(self._names)

    def _neighbours(self, written: str) -> list[str]:
        if written not in self._near:
            word, *other_script = analyzer.tokens(written) or [""]
            is_known = other_script or word in self._known or written.lower() in self._lower_case
            choices = () if is_known else self._choices
            self._near[written] = [
                name
                for name, _, _ in process.extract(
                    word, choices, scorer=OSA.distance, score_cutoff=1
                )
                if name != word
                and written.istitle() == self._names[name][0].istitle()
                and not self._is_inflection(word, name)
            ]
        return self._near[written]

    def _is_strange(self, written: str, name: str) -> bool:
        """A slip seldom hits the first letter, and an ordinary word in a title is no name."""
        word, alone = analyzer.fold(written), (name,)
        return (
            min(len(word), len(name)) >= _SHORTEST
            and word[0] == name[0]
            and not english.is_word(word)
            and (
                alone in self._knowledge.named
                or alone in self._knowledge.spellings
                or not english.is_word(name)
            )
        )

    def _completes_name(self, name: str, before: str, after: str) -> bool:
        """As "Sara" does before "Okafor", if there is a Sarah Okafor."""
        previous = re.findall(r"\b([^\W\da-z]\w+) $", before)
        following = re.findall(r"^ ([^\W\da-z]\w+)", after)
        wholes = [*(f"{it} {name}" for it in previous), *(f"{name} {it}" for it in following)]
        return any(name_of(it) in self._knowledge.spellings for it in wholes)

    def _fits_facts(self, name: str, before: str, after: str) -> bool:
        verdicts = self._judge.verdicts(self._knowledge.named.get((name,), ()), before, after)
        return any(it.outcome == "confirmed" for it in verdicts)

    def _is_inflection(self, word: str, name: str) -> bool:
        """Other languages decline names in ways unknown here, so no last letter is a slip there."""
        short, long = sorted((word, name), key=len)
        if long.startswith(short):
            return not self._is_english or bool(_ENDING.fullmatch(long, len(short)))
        return word[:-1] == name[:-1] and (not self._is_english or word.endswith(("ed", "s")))
