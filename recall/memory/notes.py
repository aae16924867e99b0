"""Notes: anything that is worth keeping, in a sentence or a page."""

from dataclasses import replace

from recall.errors import UsageError
from recall.library import Library
from recall.memory.writing import Saved, changing
from recall.records import Note
from recall.types import Hit

# Between most rewordings and most notes that merely share a subject, with the default model.
CLOSE_COSINE = 0.75
_COMPARED = 1000  # characters
_MOST_SIMILAR = 3


def remember(
    library: Library, text: str, wing: str | None, why: str | None, **fields: object
) -> Saved[Note]:
    """Said again, a note only takes up the fields that are given."""
    with changing(library, "remember", why) as draft:
        old = draft.get(Note, str(fields["replaces"])) if fields.get("replaces") else None
        stated = {name: value for name, value in fields.items() if value not in (None, ())}
        kept = ("kind", "room", "tags", "importance") if old else ()
        inherited = {name: getattr(old, name) for name in kept}
        note = draft.new(Note, wing or (old.wing if old else None), text=text, **inherited | stated)
        same = next((it for it in draft.like(note) if not it.is_history), None)
        successor = old.replaced_by if old else None
        if old and successor and successor != (same and same.id) and draft.has(successor):
            raise UsageError(f"{old.id} was already replaced by {old.replaced_by}; replace that.")
        if same:
            changes = {name: getattr(note, name) for name in stated if name != "replaces"}
            changes["replaces"] = same.replaces or (old.id if old and old != same else None)
            note = draft.put(same, **changes | {"tags": same.tags + note.tags})
        else:
            draft.put(note)
        if old and old.id != note.id:
            draft.put(old, replaced_by=note.id)
    saved = Saved(note, not same, draft.notes)
    return saved if same or library.remote else replace(saved, similar=_similar(library, note))


def _similar(library: Library, note: Note) -> tuple[Hit, ...]:
    near = library.nearest(
        note.text[:_COMPARED], _MOST_SIMILAR + 1, least=CLOSE_COSINE, kind="memory"
    )
    return tuple(hit for hit in near if not hit.source.endswith(f"{note.id}.md"))[:_MOST_SIMILAR]
