"""What an embedding cannot tell about two instructions on one subject."""

import re
from typing import NamedTuple

from recall.memory.reviewing import cues
from recall.text import analyzer

_CLAUSE = re.compile(r"[,;:—–]|\.(?:\s|$)| - ")
_EMPTY = (
    "a an the to of in on for with and or but it is are be we you i our your this that here use"
    " always please ever only from now any should must do instead more"
)


class _Stance(NamedTuple):
    wanted: set[str]
    refused: set[str]

    def refuses_most_of(self, other: "_Stance") -> bool:
        return 2 * len(self.refused & other.wanted) > len(self.refused)


def are_opposed(one: str, other: str) -> bool:
    """Whether one asks for what the other refuses."""
    first, second = _stance(one), _stance(other)
    return first.refuses_most_of(second) or second.refuses_most_of(first)


def are_variants(one: str, other: str) -> bool:
    """Whether one word is all that differs in what they ask for, as with pnpm and yarn."""
    first, second = _stance(one).wanted, _stance(other).wanted
    return len(first - second) == len(second - first) == 1


def _stance(instruction: str) -> _Stance:
    wanted, refused = [], []
    for clause in _CLAUSE.split(instruction):
        asked, *others = cues.REFUSAL.split(clause)
        wanted.append(asked)
        if " without " not in clause:  # "never commit without tests" refuses neither
            refused += others
    return _Stance(_stems(wanted) - _stems(refused), _stems(refused) - _stems(wanted))


def _stems(texts: list[str]) -> set[str]:
    return set(map(analyzer.stem, {*analyzer.tokens(" ".join(texts))} - {*_EMPTY.split()}))
