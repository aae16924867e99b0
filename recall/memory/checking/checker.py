"""Reading a draft against the facts. A false alarm costs more than a miss."""

from collections.abc import Sequence
from datetime import date

from recall.errors import UsageError
from recall.library import Library
from recall.memory.checking import beliefs, citations, drafts
from recall.memory.checking.findings import Checked
from recall.memory.checking.knowledge import Knowledge
from recall.memory.checking.reading import Reading
from recall.memory.facts import Facts, day_of
from recall.store import catalog, properties
from recall.types import Hit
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
    sees = library.narrowed(wing).sees
    facts = [it for it in Facts(library).timeline() if sees(it.wing)]
    told, is_english = list(beliefs.of_facts(facts, day_of(as_of))), drafts.is_english(lines)

    def read() -> tuple[Reading, Sequence[Hit]]:
        """With the notes that it drew on, whose files must be as they were indexed."""
        with (index := library.indexer.databases.index).read():
            described = [it for it in properties.described(index) if sees(it.wing)]
            stated = [it for note in described if front_matter for it in beliefs.of_note(note)]
            knowledge = Knowledge(told + stated, (it.names for it in described))

            def has_note(word: str) -> bool:
                return any(map(sees, properties.wings_with_title(index, word)))

            reading = Reading(knowledge, lines, has_note, is_english=is_english)
            used = reading.drawers()
            return reading, catalog.hits(index, [it.row for it in described if it.drawer in used])

    with library.lock:
        checked = freshness.checked(library.indexer, read, lambda found: found[1])
    reading, notes = checked.found[0], checked.notes + library.memory_notes()
    if not is_english:
        notes.append(_NOT_ENGLISH)
    if not reading.knowledge.size:
        notes.append(_NO_FACTS)
    current = {None, *(hit.source for hit in checked.hits)}
    found = [it for it in reading.findings if it.citation.source in current]
    found = sorted([*found, *citations.broken(library, lines)], key=lambda it: it.line)
    return Checked(
        findings=tuple(it for it in found if it.kind != "unconfirmed"),
        unconfirmed=tuple(it for it in found if it.kind == "unconfirmed"),
        confirmed=reading.confirmed,
        facts=reading.knowledge.size,
        notes=tuple(notes),
    )
