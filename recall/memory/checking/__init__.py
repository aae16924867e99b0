"""Reading a draft against the facts. A false alarm costs more than a miss."""

from collections.abc import Sequence
from datetime import date

from recall.embed.language import foreign_share
from recall.errors import UsageError
from recall.library import Library
from recall.memory.checking import beliefs, citations, drafts
from recall.memory.checking.findings import Checked
from recall.memory.checking.knowledge import Knowledge, name_of
from recall.memory.checking.reading import Reading
from recall.memory.facts import Facts
from recall.records import Hit
from recall.search.filters import is_among
from recall.store import catalog, properties, record_fields
from recall.upkeep import freshness

MAX_CHARACTERS = 10_000_000
_NO_FACTS = "There are no facts to check against; record one with `recall fact add`."
_NOT_ENGLISH = "The draft does not seem to be English, so few of its statements can be checked."


def check(
    library: Library,
    text: str,
    *,
    wing: str | None = None,
    as_of: date | str | None = None,
    front_matter: bool = True,
) -> Checked:
    """Against the facts that hold on the day `as_of`, and with `front_matter` notes' properties."""
    if len(text) > MAX_CHARACTERS:
        raise UsageError(f"The draft is over {MAX_CHARACTERS:,} characters; check it in parts.")
    lines = drafts.prose_lines(text)
    facts = list(beliefs.of_facts(Facts(library).timeline(wing=wing), _day(as_of)))
    is_english = (
        foreign_share([it for it in "\n".join(lines).split("\n\n") if it.strip()], 0.5) < 0.5
    )
    notes = [] if is_english else [_NOT_ENGLISH]
    readings: list[tuple[Reading, int]] = []

    def sees(other: str) -> bool:
        return library.sees(other) and is_among(other, (wing,) if wing else ())

    def read() -> Sequence[Hit]:
        """Gives the notes that the draft speaks of, whose files must be as they were indexed."""
        with (index := library.indexer.databases.index).read():
            described = [it for it in properties.described(index) if sees(it.wing)]
            known = facts + [
                it for note in described if front_matter for it in beliefs.of_note(note)
            ]
            reading = Reading(
                Knowledge(known, (it.names for it in described)),
                lines,
                lambda word: any(map(sees, properties.wings_with_title(index, *name_of(word)))),
                is_english=is_english,
            )
            readings.append((reading, len(known)))
            used = {it.citation.id for it in reading.findings}
            used |= {it.citation.id for subject in reading.subjects for it in subject}
            return catalog.hits(index, [it.row for it in described if it.drawer in used])

    with library.lock:
        notes += library.indexer.prepare_to_read()
        current = {None, *(hit.source for hit in freshness.checked(library.indexer, read, notes))}
    reading, count = readings[-1]
    found = [it for it in reading.findings if it.citation.source in current]
    found = sorted([*found, *citations.broken(library, lines)], key=lambda it: it.line)
    return Checked(
        findings=tuple(it for it in found if it.kind != "unconfirmed"),
        unconfirmed=tuple(it for it in found if it.kind == "unconfirmed"),
        confirmed=reading.confirmed,
        facts=count,
        notes=(*notes, *([] if count else [_NO_FACTS])),
    )


def _day(as_of: date | str | None) -> date:
    try:
        return date.fromisoformat(record_fields.day(as_of)) if as_of else date.today()
    except ValueError as error:
        raise UsageError(f"as_of {error}.") from None
