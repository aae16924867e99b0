"""Markdown as HTML that can neither run nor fetch anything."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from recall.text import markup

_WIKI_LINK = re.compile(r"[!#]?\[\[([^\[\]|\n]{1,300})(?:\|([^\[\]\n]{1,300}))?\]\]")
_WEB_ADDRESS = re.compile(r"(?:https?://|mailto:)", re.IGNORECASE)
_BARE_ADDRESS = re.compile(r"(https?://[\w\-.~:/?#@!$&*+,;=%]*[\w/=])")
_SCHEME = re.compile(r"[^/]*:|//")
_LEAVES = ("paragraph_open", "heading_open", "tr_open")
_WRAPPED_WIDTH = 60  # no editor wraps lines to less


@dataclass(frozen=True)
class Marking:
    """How a text is to be shown."""

    highlight: Callable[[str], str]  # plain text to HTML
    link_to: Callable[[str], str]  # a note's name to an address in the page
    hit: range  # its 0-based lines


def to_html(text: str, marking: Marking) -> str:
    return str(_PARSER.render(text, {"marking": marking}))


def lines_to_html(text: str, marking: Marking, first: int = 0) -> str:
    """The text as it stands. `first` is the place of its first line among those of the hit."""
    return "".join(
        f'<span class="{"line hit" if at in marking.hit else "line"}">'
        f"{marking.highlight(line)}\n</span>"
        for at, line in enumerate(text.split("\n"), first)
    )


class _Renderer(RendererHTML):
    """Each method renders the tokens of its name."""

    def text(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return str(env["marking"].highlight(tokens[idx].content))

    def prose(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        """Text outside any link, in which a bare address becomes one."""
        marking, pieces = env["marking"], _BARE_ADDRESS.split(tokens[idx].content)
        return "".join(
            f"{_anchor(it, marking)}{marking.highlight(it)}</a>"
            if at % 2
            else marking.highlight(it)
            for at, it in enumerate(pieces)
        )

    def code_inline(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return f"<code>{self.text(tokens, idx, options, env)}</code>"

    def code_block(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        token = tokens[idx]
        first = (token.map or [0])[0] + (token.type == "fence")
        return f"<pre>{lines_to_html(token.content.rstrip(), env['marking'], first)}</pre>"

    fence = code_block

    def link_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return _anchor(str(tokens[idx].attrs["href"]), env["marking"])

    def image(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        """Only named: fetching it would tell its server who reads the note, and when."""
        source = str(tokens[idx].attrs["src"])
        label = escape(tokens[idx].content or "image")
        anchor = _anchor(source, env["marking"]) if _WEB_ADDRESS.match(source) else "<a>"
        return f'<span class="image">{anchor}{label}</a></span>'

    def wiki_link(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        address = escape(env["marking"].link_to(tokens[idx].info))
        return f'<a href="{address}">{self.text(tokens, idx, options, env)}</a>'


def _anchor(address: str, marking: Marking) -> str:
    """A link leads to the web or to another note. With any other scheme it leads nowhere."""
    if _WEB_ADDRESS.match(address):
        return f'<a href="{escape(address)}" target="_blank" rel="noreferrer">'
    name = PurePosixPath(unquote(address.partition("#")[0])).stem.strip()
    if name and not _SCHEME.match(address):
        return f'<a href="{escape(marking.link_to(name))}">'
    return "<a>"


def _parse_wiki_link(state: StateInline, silent: bool) -> bool:
    if not (link := _WIKI_LINK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("wiki_link", "", 0)
        token.info = link[1].partition("#")[0].strip() or link[1]
        token.content = link[2] or link[1]
    state.pos = link.end()
    return True


def _drop_bookkeeping(state: StateCore) -> None:
    """The lines that note apps write for their own use. A block's ((reference)) is its author's."""
    for token in state.tokens:
        if token.type == "inline":
            lines = token.content.split("\n")
            kept = (it for it in lines if "((" in it or markup.searchable(it).strip())
            token.content = "\n".join(kept)


def _lay_out(state: StateCore) -> None:
    hit = state.env["marking"].hit
    for token in state.tokens:
        token.hidden = False  # in a tight list, so that the hit has an element to mark
        if alignment := token.attrs.pop("style", None):  # which the page's policy forbids
            token.attrs["class"] = str(alignment).rpartition(":")[2]
        if token.type in _LEAVES and token.map:
            start, end = token.map
            if start < hit.stop and hit.start < end:
                token.attrJoin("class", "hit")
        if token.children:
            _lay_out_inline(token.children, keep_breaks=_breaks_are_meant(token.content))


def _lay_out_inline(tokens: list[Token], *, keep_breaks: bool) -> None:
    links = 0
    for token in tokens:
        links += token.nesting * (token.tag == "a")
        if token.type == "text" and not links:
            token.type = "prose"
        elif token.type == "softbreak" and keep_breaks:
            token.type = "hardbreak"


def _breaks_are_meant(paragraph: str) -> bool:
    """Note apps and chats keep line breaks. They were meant if a next word would have fitted."""
    return any(
        len(line + after.lstrip().partition(" ")[0]) < _WRAPPED_WIDTH
        for line, after in pairwise(paragraph.split("\n"))
    )


_PARSER = MarkdownIt(
    "js-default",
    {"html": False, "tasklists": True, "alerts": True},
    renderer_cls=_Renderer,
)
_PARSER.inline.ruler.before("link", "wiki_link", _parse_wiki_link)
_PARSER.core.ruler.before("inline", "drop_bookkeeping", _drop_bookkeeping)
_PARSER.core.ruler.push("lay_out", _lay_out)
