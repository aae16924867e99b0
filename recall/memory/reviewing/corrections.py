"""Telling a correction that should outlast its conversation from everything else a user says."""

import re
from dataclasses import dataclass

from recall.memory.checking.drafts import FENCED_CODE
from recall.memory.reviewing import cues

_LONGEST = 240  # characters
_FEWEST_WORDS = 2
_MOST_SENTENCES = 4
_SENTENCE = re.compile(r"\S.*?(?:[.!?]+(?=\s|$)|$)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Correction:
    """One that is not `standing` may be meant for the moment, until it is made again."""

    text: str
    standing: bool


def correction_in(turn: str) -> Correction | None:
    """The instruction in a user's answer to an agent, in the user's own words."""
    own, *pasted = cues.PASTED.split(_without_quotations(turn), maxsplit=1)
    sentences = _SENTENCE.findall(own)
    is_long = bool(pasted) or len(sentences) > _MOST_SENTENCES
    rebuked = repeated = False
    for sentence in sentences[:_MOST_SENTENCES]:
        opening, complaint = cues.OPENING.match(sentence), cues.COMPLAINT.search(sentence)
        assert opening
        rule = sentence[opening.end() :].strip()
        repeated |= bool(opening["repeated"] or (complaint and complaint["repeated"]))
        rebuked |= bool(repeated or complaint or opening["rebuke"])
        # A long text may be pasted as a whole, unless it opens by speaking to the agent.
        may_count = _can_stand_alone(rule) and (rebuked or not is_long)
        if may_count and (correction := _instruction(rule, rebuked=rebuked, repeated=repeated)):
            return correction
        if rule and not complaint:  # it may bring in someone else's words
            break
    return None


def _instruction(rule: str, *, rebuked: bool, repeated: bool) -> Correction | None:
    instructs, forbids = cues.INSTRUCTION.match(rule), cues.PROHIBITION.match(rule)
    contrasts, is_custom = instructs and cues.CONTRAST.match(rule), cues.CUSTOM.match(rule)
    standing = bool(
        cues.STANDING.match(rule)
        or (repeated and instructs)
        or (rebuked and (forbids or is_custom or (contrasts and cues.CHOICE.match(rule))))
        or (contrasts and is_custom)
    )
    if standing or forbids or contrasts or (rebuked and instructs):
        return Correction(_as_sentence(rule), standing)
    return None


def _without_quotations(turn: str) -> str:
    text = FENCED_CODE.sub("\n\n\0", turn.replace("’", "'"))
    text = re.sub(r"\A(?:\s*>.*\n)+\s*\n|\A\s+", "", text)  # what is being answered
    return cues.QUOTED.sub("\0", text).rstrip()


def _can_stand_alone(rule: str) -> bool:
    """Not a question, and with no quotation in it or brought in by it."""
    return (
        len(rule.split()) >= _FEWEST_WORDS
        and len(rule) <= _LONGEST
        and not re.search(r"[?\0]|:(?:\s|$)", rule)
        and not cues.PASSING.search(rule)
    )


def _as_sentence(rule: str) -> str:
    rule = re.sub(r"^not to ", "Do not ", rule).rstrip(".! ").removesuffix(" please").rstrip(",")
    return f"{rule[0].upper()}{rule[1:]}."
