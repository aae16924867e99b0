"""One reading of a draft against what is known."""

import re
from collections.abc import Callable, Iterator

from recall.memory.checking import drafts
from recall.memory.checking.drafts import Sentence
from recall.memory.checking.findings import Finding
from recall.memory.checking.knowledge import Entity, Knowledge
from recall.memory.checking.misspellings import Speller
from recall.memory.checking.statements import Judge, Verdict

_PAST = re.compile(r"\b(?:was|were|had|said)\b")
_PRESENT = re.compile(r"\b(?:is|are|has|says)\b")
_STORY = 3  # times as many verbs in the past as in the present, and at least so many


class Reading:
    """`has_note` says whether a word is the title of a note, and so no slip."""

    def __init__(
        self,
        knowledge: Knowledge,
        lines: list[str],
        has_note: Callable[[str], bool],
        *,
        is_english: bool,
    ) -> None:
        self.confirmed = 0
        self._subjects: set[Entity] = set()
        self.knowledge, self._has_note = knowledge, has_note
        sentences = list(drafts.sentences(lines))
        self._judge = Judge(knowledge, _is_narrative(sentences))
        self._speller = Speller(self._judge, " ".join(map(str, sentences)), is_english=is_english)
        self._misspelt: set[str] = set()
        self.findings = [
            finding
            for sentence in sentences
            for finding in dict.fromkeys([*self._statements(sentence), *self._slips(sentence)])
        ]

    def drawers(self) -> set[str]:
        """Those behind the findings, and behind all that is known of the draft's subjects."""
        known = {it.citation.id for subject in self._subjects for it in subject}
        return known | {it.citation.id for it in self.findings}

    def _statements(self, sentence: Sentence) -> Iterator[Finding]:
        text = sentence.asserted
        for mention in self.knowledge.mentions(text):
            self._subjects.update(mention.entities)
            before, after = text[: mention.start], text[mention.end :]
            for verdict in self._judge.verdicts(mention.entities, before, after):
                if verdict.outcome == "confirmed":
                    self.confirmed += 1
                else:
                    line, citation = sentence.line_at(mention.start), verdict.belief.citation
                    yield Finding(verdict.outcome, line, str(sentence), _message(verdict), citation)

    def _slips(self, sentence: Sentence) -> Iterator[Finding]:
        """Each spelling once."""
        for slip in self._speller.slips(sentence.text.replace("\n", " ")):
            if slip.written not in self._misspelt and not self._has_note(slip.written):
                self._misspelt.add(slip.written)
                message = f"{slip.written} is not a known name; {slip.meant} is."
                line = sentence.line_at(slip.offset)
                yield Finding("near-miss", line, str(sentence), message, slip.belief.citation)


def _is_narrative(sentences: list[Sentence]) -> bool:
    text = " ".join(it.asserted for it in sentences)
    return len(_PAST.findall(text)) >= _STORY * max(1, len(_PRESENT.findall(text)))


def _message(verdict: Verdict) -> str:
    known = verdict.belief.citation.text
    if verdict.outcome == "expired":
        now = "; ".join(it.citation.text for it in verdict.instead)
        return f"This ended on {verdict.belief.ended}." + (f" Now: {now}." if now else "")
    if verdict.outcome == "unconfirmed":
        return f"No fact says so, though this may hold as well: {known}."
    return f"{'The note' if verdict.belief.citation.source else 'A fact'} says otherwise: {known}."
