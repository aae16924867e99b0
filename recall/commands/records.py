"""What the commands on memory share: their options, and records as a person reads them."""

from collections.abc import Sequence
from textwrap import indent
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from recall.commands.common import print_json, say, warn
from recall.records import Fact, Handoff, Lesson, Record
from recall.text.display import local_time, shortened

if TYPE_CHECKING:
    from recall.api import Recall
    from recall.memory.writing import Saved

Text = Annotated[list[str] | None, Argument(metavar="TEXT", help="Or from stdin.")]
Id = Annotated[str, Argument(metavar="ID")]
InWing = Annotated[str | None, Option(help="Default: the current folder's project.")]
OfWing = Annotated[str | None, Option(help="Only this wing.")]
Why = Annotated[str | None, Option(metavar="TEXT", help="A reason, for the journal.")]
Evidence = Annotated[
    list[str] | None, Option(metavar="ID", help="A hit that supports it; repeatable.")
]
Agent = Annotated[
    str | None, Option(metavar="NAME", envvar="RECALL_AGENT", help="Act as this agent.")
]


def print_saved(saved: "Saved[Any]", verb: str, as_json: bool) -> None:
    if as_json:
        print_json(saved.to_json())
        return
    record = saved.record
    say(f"{verb if saved.new else 'Already on record as'} {record.id}, in {record.wing}.")
    warn(*saved.notes)
    for hit in saved.similar:
        warn(f"Close to {hit.id}: {shortened(hit.text, 100)}")


def print_record(record: Record, as_json: bool) -> None:
    if as_json:
        print_json(record.to_json())
    else:
        say(_described(record))


def print_records(memory: "Recall", records: Sequence[Record], name: str, as_json: bool) -> None:
    warn(*memory.memory_notes())
    if as_json:
        print_json({name: [record.to_json() for record in records]})
    elif records:
        say("\n".join(map(_described, records)))
    else:
        warn(f"No {name}.")


def _described(record: Record) -> str:
    details: list[object] = [record.wing]
    if isinstance(record, Fact):
        details += (f"see {it}" for it in record.evidence)
        return f"{record.id}  {record.wording}  [{', '.join(map(str, details))}]"
    if isinstance(record, Lesson):
        weight = f"{len(record.evidence)} for, {len(record.against)} against"
        details += (record.status, record.tier, record.scope, record.pinned and "pinned", weight)
    if isinstance(record, Handoff):
        details += (
            f"{record.author} to {', '.join(record.to) or 'all'}",
            local_time(record.created),
            record.thread and f"in the thread {record.thread}",
            record.acknowledged and f"acknowledged by {', '.join(record.acknowledged)}",
        )
    return (
        f"{record.id}  [{', '.join(map(str, filter(None, details)))}]\n{indent(record.text, '  ')}"
    )
