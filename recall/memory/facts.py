"""Facts in time: a subject, a predicate and an object, with the days on which they hold."""

import builtins
from dataclasses import dataclass
from datetime import date

from recall.errors import NotFoundError, UsageError
from recall.library import Library
from recall.memory.writing import Saved, changing, records_of
from recall.records import Fact, plain
from recall.search.filters import Day, Names, names
from recall.store import record_fields, record_table
from recall.store.record_table import name_form


@dataclass(frozen=True)
class Facts:
    library: Library

    def add(
        self,
        subject: str,
        predicate: str,
        object: str,
        *,
        since: Day = None,
        until: Day = None,
        evidence: Names = None,
        replaces: str | None = None,
        wing: str | None = None,
        why: str | None = None,
    ) -> Saved[Fact]:
        """A subject may have several objects at once, so only `replaces` ends an earlier fact."""
        cited = [self.library.show(it, neighbors=0).hit.id for it in names(evidence)]
        with changing(self.library, "fact add", why) as draft:
            old = draft.get(Fact, replaces) if replaces else None
            fact = draft.new(
                Fact,
                wing or (old.wing if old else None),
                subject=subject,
                predicate=predicate,
                object=object,
                since=since or (old and date.today()),
                until=until,
                evidence=cited,
            )
            same = next((it for it in draft.like(fact) if _is_restated(it, fact)), None)
            if same:
                period = {"since": same.since or fact.since, "until": fact.until or same.until}
                fact = draft.put(same, evidence=same.evidence + fact.evidence, **period)
            else:
                draft.put(fact)
            if old and old.id != fact.id:
                end = fact.since if since or not same else date.today().isoformat()
                draft.put(old, until=min(filter(None, (old.until, end))))
        return Saved(fact, not same, draft.notes + self._rivals(fact))

    def end(
        self,
        *which: str,
        until: Day = None,
        wing: str | None = None,
        why: str | None = None,
    ) -> Fact:
        """`which` is an id, or a subject and a predicate, with the object if there are several."""
        id = which[0] if len(which) == 1 else self._only_open(which, wing).id
        with changing(self.library, "fact end", why) as draft:
            fact = draft.get(Fact, id)
            if not until and fact.end <= date.today().isoformat():
                return fact
            return draft.put(fact, until=until or date.today())

    def list(
        self, entity: str | None = None, *, as_of: Day = None, wing: str | None = None
    ) -> builtins.list[Fact]:
        """Those that hold on a day, by default today."""
        day = day_of(as_of)
        return [fact for fact in self.timeline(entity, wing=wing) if fact.holds_on(day)]

    def timeline(
        self, entity: str | None = None, *, wing: str | None = None
    ) -> builtins.list[Fact]:
        """All that an entity is the subject or object of, ended ones too, as they began.

        If nothing has that whole name, it may be one word of a subject's.
        """
        facts = records_of(self.library, Fact, wing)
        if entity:
            name = name_form(entity)
            named = [it for it in facts if name in (name_form(it.subject), name_form(it.object))]
            facts = named or [it for it in facts if name in name_form(it.subject).split()]
        return sorted(facts, key=lambda fact: (fact.start, fact.end))

    def _only_open(self, which: tuple[str, ...], wing: str | None) -> Fact:
        if len(which) not in (2, 3):
            raise UsageError("Name a fact by its id, or by SUBJECT PREDICATE [OBJECT].")
        wanted = tuple(map(plain, which))
        found = [
            fact
            for fact in self.timeline(which[0], wing=wing)
            if fact.parts[: len(wanted)] == wanted and fact.end > date.today().isoformat()
        ]
        if not found:
            raise NotFoundError(f"No fact that still holds says {' '.join(which)!r}.")
        if len(found) > 1:
            choices = ", ".join(f"{it.id} ({it.object}, in {it.wing})" for it in found)
            raise UsageError(f"Several facts fit; name one by its id: {choices}.")
        return found[0]

    def _rivals(self, fact: Fact) -> builtins.list[str]:
        """Notes on the facts that give the same subject and predicate another object."""
        with self.library.reading() as index:
            rows = record_table.facts_of(index, [name_form(fact.subject)])
        return [
            f"Also on record: {it.wording}. If that is over, end {it.id}."
            for it in (row.record for row in rows if row.wing == fact.wing)
            if isinstance(it, Fact)
            and it.gist != fact.gist
            and it.parts[:2] == fact.parts[:2]
            and _overlap(it, fact)
            and not it.is_history
        ][:3]


def day_of(as_of: Day) -> date:
    try:
        return date.fromisoformat(record_fields.day(as_of)) if as_of else date.today()
    except ValueError as error:
        raise UsageError(f"as_of {error}.") from None


def _overlap(one: Fact, other: Fact) -> bool:
    return max(one.start, other.start) < min(one.end, other.end)


def _is_restated(known: Fact, told: Fact) -> bool:
    """Told with no dates it is about today, so a fact that has ended begins again."""
    if not (told.since or told.until):
        return known.end > date.today().isoformat()
    return _overlap(known, told) and (told.since is None or known.since in (None, told.since))
