"""A draft as sentences, without its code and front matter."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from recall.embed.language import foreign_share
from recall.text import markup

FENCED_CODE = re.compile(
    r"^[ \t>*+-]*+(`{3,}+(?!.*`)|~{3,}+)(?s:.*?)(?:^[ \t>]*+\1[`~]*[ \t]*$|\Z)", re.MULTILINE
)
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n[\w-]+:.*?^---[ \t]*$", re.DOTALL | re.MULTILINE)
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_STRUCK_OR_ADDRESS = re.compile(r"~~[^~]*~~|\bhttps?://\S+")
_EMPHASIS = re.compile(r"\*+|(?<!\w)_+|(?<!_)_++(?!\w)")
_BLOCK_MARK = re.compile(r"\s*(?:(?:[-*+•]|\d+[.)]|#+)\s+(?:\[[ xX]\]\s+)?)+|\s*\|")
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b(?:Mr|Ms|Dr|St|vs))(?<!Mrs|e\.g|i\.e)[.!?…][\"”)]*\s+|[|;。！？]\s*"
)
_OPEN_ENDED = re.compile(r"(?:\b(?:a|an|the|in|at|on|to|of|for|by|is|and|that|if)|,)$")
_MOST = 0.5
_WRAPPED_WIDTH = 60  # a shorter line was ended by its writer, not by an editor
_LONGEST_SENTENCE = 2_000  # in characters; longer runs are data, and are cut up
_WORDS = re.compile(rf"(?s:.{{1,{_LONGEST_SENTENCE}}})(?:\s|\Z)|\S{{1,{_LONGEST_SENTENCE}}}")
_QUOTATION = re.compile(r'"[^"]*"?|“[^”]*”?|(?<!\w)[\'‘](?:[^\']|\'\w){0,500}+\'')


@dataclass(frozen=True, slots=True)
class Sentence:
    """`text` keeps its line ends. `asserted` is as long, with others' words blanked out."""

    text: str
    asserted: str
    first_line: int

    def line_at(self, offset: int) -> int:
        return self.first_line + self.text.count("\n", 0, offset)

    def __str__(self) -> str:
        return " ".join(self.text.split())


def prose_lines(draft: str) -> list[str]:
    """Every line of the draft, empty where it is not prose."""
    text = markup.storable(draft).removeprefix("\ufeff").replace("’", "'").replace("\xa0", " ")
    for unread in (_FRONT_MATTER, FENCED_CODE, _HIDDEN):
        text = unread.sub(lambda found: "\n" * found[0].count("\n"), text)
    return text.split("\n")


def is_english(lines: list[str]) -> bool:
    paragraphs = [it for it in "\n".join(lines).split("\n\n") if it.strip()]
    return foreign_share(paragraphs, _MOST) < _MOST


def sentences(lines: list[str]) -> Iterator[Sentence]:
    for line, block in _blocks(lines):
        asserted = _QUOTATION.sub(_blanked, block).replace("\n", " ")
        if block.startswith(">"):
            asserted = " " * len(block)
        start = 0
        for end in (*(it.end() for it in _SENTENCE_END.finditer(block)), len(block)):
            for piece in _WORDS.finditer(block, start, end):
                yield Sentence(piece[0], asserted[piece.start() : piece.end()], line)
                line += piece[0].count("\n")
            start = end


def _blanked(quotation: re.Match[str]) -> str:
    """A quoted word or two is a name or a value. More is what someone else said."""
    return quotation[0] if len(quotation[0].split()) < 3 else " " * len(quotation[0])


def _blocks(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Paragraphs, items and headings, each with the number of its first line."""
    block: list[str] = []
    for number, written in enumerate([*lines, ""], 1):
        mark = _BLOCK_MARK.match(written)
        line = markup.link_labels(written[mark.end() if mark else 0 :])
        line = " ".join(_EMPHASIS.sub("", _STRUCK_OR_ADDRESS.sub("…", line)).split())
        if block and (mark or not line or not _continues(block[-1], line)):
            yield number - len(block), "\n".join(block)
            block = []
        if line:
            block.append(line)


def _continues(previous: str, line: str) -> bool:
    if line.startswith(">"):
        return previous.startswith(">")
    return (
        len(previous) >= _WRAPPED_WIDTH or line[0].islower() or bool(_OPEN_ENDED.search(previous))
    )
