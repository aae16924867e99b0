"""Handoffs: messages between the agents of a project. An agent is known by its name."""

import builtins
from dataclasses import dataclass

from recall.errors import UsageError
from recall.library import Library
from recall.memory.writing import Saved, changing, records_of
from recall.records import USER, Handoff, agent_name
from recall.search.filters import Names, names
from recall.text.budget import tokens

# Hosts cut what a hook says at 10,000 characters, and a handoff is delivered only once.
MOST_TOKENS = 1500
_HOSTS = ("claude-code", "codex", "gemini", "cursor", "claude-desktop", "vscode")
_OVERHEAD = 50  # of a quotation


@dataclass(frozen=True)
class Handoffs:
    library: Library

    def send(
        self, text: str, *, to: Names = None, reply_to: str | None = None, wing: str | None = None
    ) -> Saved[Handoff]:
        """With no one in `to`, a reply goes to the sender and any other to the whole project."""
        recipients = [name for name in names(to) if name.strip().lower() != "all"]
        with changing(self.library, "handoff send") as draft:
            earlier = draft.get(Handoff, reply_to) if reply_to else None
            if earlier and not names(to) and earlier.author != self.library.author:
                recipients = [earlier.author]
            handoff = draft.new(
                Handoff,
                earlier.wing if earlier else wing,
                text=text,
                to=",".join(recipients),
                thread=earlier and (earlier.thread or earlier.id),
            )
            if tokens(handoff.text) > MOST_TOKENS:
                raise UsageError(
                    f"A handoff may have about {MOST_TOKENS:,} tokens; remember the text as a note,"
                    " and send its id."
                )
            draft.put(handoff)
        strangers = [name for name in handoff.to if name not in (*_HOSTS, USER)]
        if strangers:
            authors = {it.author for it in records_of(self.library, Handoff)}
            strangers = [name for name in strangers if name not in authors]
        notes = [
            f"No agent called {it} has been seen; hosts are {', '.join(_HOSTS)}."
            for it in strangers
        ]
        return Saved(handoff, True, draft.notes + notes)

    def list(
        self,
        agent: str | None = None,
        *,
        thread: str | None = None,
        wing: str | None = None,
        all: bool = False,
    ) -> builtins.list[Handoff]:
        """A whole thread, or else those that await an acknowledgement (from `agent`, if named)."""
        found = records_of(self.library, Handoff, None if thread else wing)
        if thread:
            first = {it.thread or it.id for it in found if it.id == thread.strip().lower()}
            return [it for it in found if (it.thread or it.id) in first]
        if all:
            return found
        return [it for it in found if (_awaits(it, agent_name(agent)) if agent else _is_open(it))]

    def ack(self, id: str) -> Handoff:
        with changing(self.library, "handoff ack") as draft:
            handoff = draft.get(Handoff, id)
            return draft.put(handoff, acknowledged=(*handoff.acknowledged, self.library.author))

    def deliver(self, agent: str, session: str | None, wing: str | None) -> builtins.list[Handoff]:
        """Those that the agent has not had yet, as many as a hook can carry. Each comes once."""
        agent, room = agent_name(agent), MOST_TOKENS + _OVERHEAD
        waiting = self.list(agent, wing=wing or self.library.default_wing)
        due = [it.id for it in waiting if agent not in it.delivered]
        if not due:
            return []
        delivered: list[Handoff] = []
        with changing(self.library, "handoff deliver", session and f"to {session}") as draft:
            for handoff in (draft.get(Handoff, id) for id in due):
                room -= tokens(handoff.text) + _OVERHEAD
                if room < 0 and delivered:
                    break
                if agent not in handoff.delivered:  # or else another hook was quicker
                    delivered.append(draft.put(handoff, delivered=(*handoff.delivered, agent)))
        return delivered


def _awaits(handoff: Handoff, agent: str) -> bool:
    is_for = agent in handoff.to if handoff.to else agent != agent_name(handoff.author)
    return is_for and agent not in handoff.acknowledged and not _is_withdrawn(handoff)


def _is_open(handoff: Handoff) -> bool:
    waiting = set(handoff.to).difference(handoff.acknowledged)
    return bool(waiting or not handoff.acknowledged) and not _is_withdrawn(handoff)


def _is_withdrawn(handoff: Handoff) -> bool:
    """The person's acknowledgement closes it for all."""
    return USER in handoff.acknowledged
