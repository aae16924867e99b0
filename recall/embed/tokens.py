"""A model's tokenizer, and what its vocabulary says about the languages that it knows."""

import re
from pathlib import Path
from typing import Any

import tokenizers

from recall.embed.runtime import damaged

# Version 1 has another interface, and the sentence-transformers extra cannot be installed with it.
_COMPILES = hasattr(tokenizers.Tokenizer, "compile")
_PIECED = 0.3
_LARGEST_ENGLISH_VOCABULARY = 65_000  # BERT has 30,522 tokens, RoBERTa 50,265, mBERT 119,547
_ENGLISH_WORDS = ("although", "kitchen", "yesterday")


class Tokenizer:
    """Never pads or truncates of its own accord, whatever its file says."""

    _inner: Any

    def __init__(self, file: Path) -> None:
        try:
            self._inner = tokenizers.Tokenizer.from_file(str(file))
            if _COMPILES:
                self._inner = self._inner.compile()
            else:
                self._inner.no_padding()
                self._inner.no_truncation()
                self._inner.encode_special_tokens = True
        except Exception as error:
            raise damaged(file) from error

    def ids(self, text: str, *, framed: bool = True) -> list[int]:
        """`framed` puts them between the model's opening and closing tokens."""
        options = {"encode_special_tokens": True, "truncation": None, "padding": None}
        encoding = self._inner.encode(
            text, add_special_tokens=framed, **(options if _COMPILES else {})
        )
        return list(encoding.ids)

    def id_of(self, token: str) -> int | None:
        found: int | None = self._inner.token_to_id(token)
        return found

    def familiarity(self, text: str) -> float:
        return familiarity(self._inner, text)


class SentencePieces:
    """XLM-RoBERTa's tokenizer from its original file: a sixth of the memory of `Tokenizer`."""

    _OPENING, _CLOSING, _UNKNOWN = 0, 2, 3  # all other ids are the file's plus one

    def __init__(self, file: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        try:
            self._inner = SentencePieceProcessor(model_proto=file.read_bytes())
        except RuntimeError as error:
            raise damaged(file) from error

    def ids(self, text: str) -> list[int]:
        pieces = (piece + 1 if piece else self._UNKNOWN for piece in self._inner.encode(text))
        return [self._OPENING, *pieces, self._CLOSING]

    def familiarity(self, text: str) -> float:
        return any_language(text)


def familiarity(vocabulary: Any, text: str) -> float:
    """The share of a text's letters that a `tokenizers` vocabulary makes sense of.

    For an English one, a word that it holds whole counts in full. One that it must piece together,
    such as jargon, a typing error or German, counts for little, and one in another script for
    nothing. Any other vocabulary is taken to know the text.
    """

    def holds(word: str) -> bool:
        return bool(vocabulary.token_to_id(word) or vocabulary.token_to_id(f"Ġ{word}"))  # RoBERTa

    is_small = vocabulary.get_vocab_size() <= _LARGEST_ENGLISH_VOCABULARY
    if not (is_small and all(map(holds, _ENGLISH_WORDS))):
        return any_language(text)
    words = re.findall(r"[^\W\d_]+", text.lower())
    latin = (word for word in words if max(word) < "\u0250")
    known = sum(len(word) * (1 if holds(word) else _PIECED) for word in latin)
    return known / max(1, sum(map(len, words)))


def any_language(text: str) -> float:
    """The familiarity of a model that is not known to be English only."""
    return float(any(map(str.isalpha, text)))
