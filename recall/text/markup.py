"""Drawers keep their text as written; these are the forms of it that get indexed."""

import re

_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_BOOKKEEPING = re.compile(
    r"^[ \t-]*(?:id|collapsed|heading|(?:created|updated)[-_]at|ls-type|background-color"
    r"|logseq\.[\w.-]+|card-[\w-]+|query-[\w-]+):: .*$"
    r"|^[ \t]*(?::LOGBOOK:|:END:|CLOCK: \[.*)$"
    rf"|\(\({_UUID}\)\)"
    r"| \^[\w-]+$",
    re.MULTILINE,
)
_LEADING_HEADINGS = re.compile(r"\A(?:\s*(?:- )?#{1,6} .*\n)+(?=\s*\S)")
_LINK_TARGETS = re.compile(r"\]\([^()\s]*\)|^\[[^\]\n]+\]: +\S+$|<?https?://\S+", re.MULTILINE)
_DECORATION = re.compile(r"!?\[+|\]+|\{\{|\}\}|`+|\*+|~~|^[ \t]*[->#|]+ |[-=_]{3,}", re.MULTILINE)
_INLINE_LINK = re.compile(r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]|!?\[([^\[\]]*)\]\([^()\s]*\)")


def searchable(text: str) -> str:
    """For keywords: the text without what note apps write for their own use."""
    has_any = any(cue in text for cue in ("::", ":LOGBOOK:", ":END:", "CLOCK: ", "((", " ^"))
    return _BOOKKEEPING.sub("", text) if has_any else text


def prose(text: str) -> str:
    """For models: also without addresses and decoration, which cost tokens and mean little.

    Leading headings go too, since a drawer is embedded with its heading trail.
    """
    text = _LINK_TARGETS.sub("", _LEADING_HEADINGS.sub("", searchable(text)))
    return " ".join(_DECORATION.sub("", text).split())


def link_labels(text: str) -> str:
    """The text with each link replaced by what a reader sees of it."""
    return _INLINE_LINK.sub(lambda link: link[1] or link[2] or "", text)


def storable(text: str) -> str:
    """The text with one kind of line end, and without the lone surrogates that SQLite refuses."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text if text.isascii() else text.encode("utf-8", "replace").decode()
