"""Finding a forgotten passage again from hashes alone, and leaving the text around it as it is.

The passage, and each long line of it, is known by all its words together, wherever edits move the
cuts. Should it be edited itself, it is known by many of its *own* runs of words close together:
those that the rest of its source did not have. So a phrase that it merely shares with other text is
never taken out.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from recall.store.sources import fingerprint

GAP = "[forgotten]"  # where words are taken out of a line
SEAM = "\ud800"  # joins texts that are read as one; no stored text holds it

# In scripts without spaces each character is a word, as is an emoji.
WORD = re.compile(
    r"[^\W_\u0e00-\u0eff\u2e80-\u9fff]+|[\u0e00-\u0eff\u3040-\u9fff\U0001f000-\U0001faff]"
)
_RUN = 5  # words
_TELLING = 12  # words: so many in a row are a quotation, and no coincidence
_LONGEST = 10_000  # words; a passage's length stands among its hashes as a plain number
_BREAK = re.compile(f"[\n{SEAM}]")
_TRAILING = re.compile(rf"[^\w\s{SEAM}]*")

Span = tuple[int, int]  # of words


def hashes_of(passage: str, others: Sequence[str], scope: str) -> set[int]:
    """`others` are the stretches of its source around it. Empty for a passage without words."""
    if not (words := WORD.findall(passage)):
        return set()
    # A run that starts in the passage and ends outside it, or the reverse, is not its own either.
    around = ([*words[1 - _RUN :], *WORD.findall(it), *words[: _RUN - 1]] for it in others)
    own = set(_runs(words, scope)).difference(*(_runs(it, scope) for it in around))
    lines = (
        it for it in map(WORD.findall, passage.split("\n")) if own.intersection(_runs(it, scope))
    )
    hashes = set(own)
    for part in (words, *lines):  # a paragraph may be moved by itself
        hashes |= {len(part), hash_of(f"{scope} opens", part[:_RUN]), hash_of(f"{scope} is", part)}
    return hashes


def without(text: str, hashes: set[int], scope: str = "") -> str:
    """The text without the passages and the punctuation on them, but with all its lines."""
    found = list(WORD.finditer(text))
    words = [it[0] for it in found]
    own = [at for at, run in enumerate(_runs(words, scope)) if run in hashes]
    gone: set[int] = set()
    for start, end in _verbatim(words, hashes, scope):
        is_lines = _opens_line(text, found, start) and _opens_line(text, found, end)
        if is_lines or end - start >= _TELLING or any(start <= at <= end - _RUN for at in own):
            gone.update(range(start, end))
    for crowd in _crowds(own):
        if len(crowd) > _TELLING - _RUN or gone.intersection(crowd):
            gone.update(at + offset for at in crowd for offset in range(_RUN))
    return _cut(text, found, gone)


def hash_of(scope: str, words: Sequence[str]) -> int:
    return fingerprint(" ".join([scope, *words]).casefold().encode())


def _runs(words: Sequence[str], scope: str) -> Iterator[int]:
    return (hash_of(scope, words[at : at + _RUN]) for at in range(len(words) - _RUN + 1))


def _verbatim(words: Sequence[str], hashes: set[int], scope: str) -> Iterator[Span]:
    lengths = [it for it in hashes if 0 < it <= min(len(words), _LONGEST)]
    for size in {min(length, _RUN) for length in lengths}:
        for at in range(len(words) - size + 1):
            if hash_of(f"{scope} opens", words[at : at + size]) in hashes:
                for end in (at + length for length in lengths if at + length <= len(words)):
                    if hash_of(f"{scope} is", words[at:end]) in hashes:
                        yield at, end


def _crowds(own: list[int]) -> list[list[int]]:
    """The starts of own runs, in groups that stand close together."""
    crowds: list[list[int]] = []
    for at in own:
        if not crowds or at - crowds[-1][-1] > _RUN + _TELLING:
            crowds.append([])
        crowds[-1].append(at)
    return crowds


def _opens_line(text: str, found: Sequence[re.Match[str]], at: int) -> bool:
    """The place after the last word does."""
    return at in (0, len(found)) or bool(
        _BREAK.search(text, found[at - 1].end(), found[at].start())
    )


def _cut(text: str, found: Sequence[re.Match[str]], gone: set[int]) -> str:
    kept, done = [], 0
    for is_gone, stretch in groupby(range(len(found)), gone.__contains__):
        if is_gone:
            places = list(stretch)
            start, end = found[places[0]].start(), found[places[-1]].end()
            end += len(_TRAILING.findall(text, end, end + 20)[0])
            before, breaks = text[done:start], "".join(_BREAK.findall(text, start, end))
            if not _opens_line(text, found, places[0]):
                kept += [before, GAP, breaks]
            else:
                ends_line = _opens_line(text, found, places[-1] + 1)
                kept += [before.rstrip("#*_`[(\"'> \t-"), breaks, "" if ends_line else GAP]
            done = end
    return "".join([*kept, text[done:]])
