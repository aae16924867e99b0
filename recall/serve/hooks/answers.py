"""What an agent is told at the start of a session and with each prompt."""

import re
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from recall import config
from recall.api import Recall
from recall.ingest.privacy.markings import is_in_private_folder
from recall.ingest.privacy.scrubbing import Scrubber
from recall.ingest.readers.conversations.injected import own_words
from recall.records import Handoff
from recall.search.excerpt import excerpt
from recall.search.filters import is_among
from recall.search.query import Query
from recall.serve.hooks import matches
from recall.serve.hooks.events import Event, Options
from recall.text.quoting import PREAMBLE, quote
from recall.types import DRAWER_ID, Hit

START_TOKENS = 800
_EXCERPT = 600  # characters


class Answers:
    def __init__(self, memory: Recall, event: Event, options: Options) -> None:
        self.memory, self.event, self.agent = memory, event, options.agent or "agent"
        self.read_only = options.read_only
        self.trace, self.session = memory.trace, event.session + _compressions(event)

    def texts(self) -> Iterator[str]:
        """Each as soon as it is settled. What is said in a private folder is not even traced."""
        event = self.event
        if is_in_private_folder(event.folder):
            return
        if event.empties_context:
            self.trace.start_afresh(self.session)
        if event.moment == "start":
            yield from self._resumption()
        elif event.moment == "prompt":
            yield from self._for_prompt()

    def _resumption(self) -> Iterator[str]:
        """After a compaction, the session's own thread is what it most needs."""
        own = None if self.event.cause == "compact" else self.event.session
        resumed = self.memory.resume(
            folder=self.event.folder, budget=START_TOKENS, without_session=own
        )
        if resumed.text and self._news([sha256(resumed.text.encode()).hexdigest()]):
            cited = list(dict.fromkeys(re.findall(rf"\b{DRAWER_ID}\b", resumed.text)))
            self._news([id for id in cited if self._stands_whole(id, resumed.text)])
            self.trace.record_ids(f"{self.agent} start", "", cited, self.event.session)
            yield resumed.text

    def _stands_whole(self, id: str, text: str) -> bool:
        """A passage that is only cited may still be served for a prompt."""
        drawer = self.memory.drawer(id)
        return drawer is not None and " ".join(drawer.text.split()) in " ".join(text.split())

    def _for_prompt(self) -> Iterator[str]:
        memory, event = self.memory, self.event
        settings, project = config.load(memory.home), memory.project(event.folder)
        handoffs = self._handoffs(project)
        if handoffs:
            yield from (PREAMBLE, *map(_quoted_handoff, handoffs))
            ids = [handoff.id for handoff in handoffs]
            self.trace.record_ids(f"{self.agent} handoff", "", ids, event.session)
        query = matches.query_of(Scrubber(settings.privacy.allow)(own_words(event.prompt)))
        if not (query and (wings := self._wings(project, settings))):
            return
        hits = matches.strong(memory, query, wings, event.transcript)
        new = self._news([hit.id for hit in hits])
        hits = [hit for hit in hits if hit.id in new]
        self.trace.record(f"{self.agent} prompt", query, hits, event.session)
        if hits and not handoffs:
            yield PREAMBLE
        yield from (_quoted_hit(hit, query) for hit in hits)

    def _handoffs(self, project: str | None) -> list[Handoff]:
        """Delivering one writes to its file, so a read-only host takes no part."""
        if self.read_only:
            return []
        return self.memory.handoffs.deliver(self.agent, self.event.session, project)

    def _wings(self, project: str | None, settings: config.Config) -> list[str]:
        wanted = [*filter(None, [project]), *settings.hooks.wings]
        if not wanted:
            return []
        seen = (wing.name for wing in self.memory.visible_wings())
        return [name for name in seen if "*" in wanted or is_among(name, wanted)]

    def _news(self, ids: list[str]) -> list[str]:
        return self.trace.news(self.session, ids) if self.session else ids


def _quoted_hit(hit: Hit, query: str) -> str:
    text = excerpt(hit.text, Query.parse(query), _EXCERPT)
    place = {"source": hit.source, "line": hit.line_start, "speaker": hit.speaker}
    return quote(text, id=hit.id, **place, date=hit.date and hit.date[:10])


def _quoted_handoff(handoff: Handoff) -> str:
    about = {"author": handoff.author, "thread": handoff.thread, "date": handoff.created}
    return quote(handoff.text, id=handoff.id, source="handoff", **about)


def _compressions(event: Event) -> str:
    """Gemini has no event for an automatic one, but each leaves a summary in the transcript."""
    if event.name == "BeforeAgent":
        with suppress(OSError):
            return "+" * Path(event.transcript).read_bytes().count(b"</state_snapshot>")
    return ""
