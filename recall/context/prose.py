"""Decisions and loose ends in what was said. The cues are English, Chinese, Japanese and Korean."""

import re
from collections.abc import Iterator

_CODE_BLOCK = re.compile(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1.*?$|\Z)", re.DOTALL | re.MULTILINE)
_LIST_MARK = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s+")
_BOX = re.compile(rf"{_LIST_MARK.pattern}\[([ xX])\] +(.+)")
_HEADING = re.compile(r"#+ .{1,40}|\*\*[^*]{1,40}\*\*:?|.{1,40}[:：](?:\*\*)?")
_SENTENCE_END = re.compile(r"(?<!\.\w\.)(?<=[.!?])\s+(?![a-z])|(?<=[。！？])")
_QUESTION_MARKS = ("?", "？", "؟")

_DECIDED = re.compile(
    r"""\b(?: (?:i|we)(?:['’]ve|[ ]have)?[ ]
            (?:decided|chose|chosen|opted|agreed|settled[ ]on|went[ ]with)
        | (?:let['’]?s|we['’]ll|we[ ]will)[ ](?:use|keep|stick|switch|drop|stay|not)
        | (?<!to[ ])(?:go|going|stick|sticking)[ ]with )\b
      | ^(?:decision:|decided\b|chose\b|went[ ]with\b)
      | 决定|決定|改用|采用|ことにし|にしましょう|採用|기로[ ]?(?:했|하|결정)|결정했""",
    re.IGNORECASE | re.VERBOSE,
)
_ORDERED = re.compile(
    r"""^(?:(?:no|ok|okay|yes|actually|please|and|but|also),?[ ])*
        (?:use|keep|switch|don['’]t|do[ ]not|never|always)\b
        (?![ ](?:know|worry|think|hesitate|mind|in[ ]mind|up|going))
      | ^(?!.*\bi\b).{0,80}\binstead\b | \bfrom[ ]now[ ]on\b | 不要|ないでください|지[ ]?마""",
    re.IGNORECASE | re.VERBOSE,
)
_LEFT_HEADING = re.compile(
    r"\b(?:next steps?|remain\w*|to-?dos?|outstanding|follow[- ]?ups?|open (?:items|questions)"
    r"|not (?:yet )?done|still|(?:next|left|left to do)(?=\W*$))\b"
    r"|下一步|待办|剩余|残り|次の|남은|다음 단계|할 일",
    re.IGNORECASE,
)
_LEFT = re.compile(
    r"""\b(?: still[ ](?:needs?|fail\w*|missing|open|broken|to[ ]|ha(?:s|ve)[ ]to) | not[ ]yet
        | (?:have|has|did|could|is|are)(?:n['’]t|[ ]not)\b.*\byet | remains?[ ](?:to|open)
        | left[ ]to[ ]do )
      | ^(?:todo|next|remaining): | ^(?:the[ ])?next[ ]step | ^you(?:['’]ll|[ ]will)[ ]need[ ]to
      | 还需要|尚未|还没|まだ|未対応|아직""",
    re.IGNORECASE | re.VERBOSE,
)
_NONE_LEFT = re.compile(r"\b(?:nothing|no)\b", re.IGNORECASE)


def sentences(text: str) -> list[str]:
    """Without code, tables, quotations and Markdown's marks."""
    lines = (_plain(line) for line in _lines(text) if not line.startswith(("|", ">")))
    return [it for line in lines for it in _SENTENCE_END.split(line) if it]


def is_question(sentence: str) -> bool:
    return sentence.endswith(_QUESTION_MARKS)


def closing_question(text: str) -> str | None:
    return next(filter(is_question, sentences(text)[-1:]), None)


def decisions(text: str, *, by_person: bool) -> list[str]:
    """A person's order counts too; from an agent, the same words are only advice."""
    return [
        it
        for it in sentences(text)
        if not is_question(it) and (_DECIDED.search(it) or (by_person and _ORDERED.search(it)))
    ]


def unchecked(text: str) -> list[str]:
    return [box[2] for box in map(_BOX.match, _lines(text)) if box and box[1] == " "]


def loose_ends(text: str) -> Iterator[str]:
    """Unchecked boxes, a list under a heading like "Next steps", and sentences that say so."""
    listing = False
    for line in _lines(text):
        if _BOX.match(line):
            yield from unchecked(line)
        elif listing and _LIST_MARK.match(line):
            yield _plain(line)
        else:
            listing = bool(_HEADING.fullmatch(line) and _says_left(line, _LEFT_HEADING))
            yield from (it for it in sentences(line) if not listing and _says_left(it, _LEFT))


def _says_left(text: str, cue: re.Pattern[str]) -> bool:
    return bool((found := cue.search(text)) and not _NONE_LEFT.search(text, 0, found.start()))


def _lines(text: str) -> list[str]:
    lines = _CODE_BLOCK.sub("", text).split("\n")
    return list(filter(None, map(str.strip, lines)))


def _plain(line: str) -> str:
    mark = _LIST_MARK.match(line)
    return line[mark.end() if mark else 0 :].lstrip("# ").replace("**", "")
