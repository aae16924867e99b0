"""`recall lesson`."""

from typing import Annotated

import typer
from typer import Option

from recall.commands.common import Home, Json, opened, text_or_stdin
from recall.commands.records import (
    Agent,
    Evidence,
    Id,
    InWing,
    OfWing,
    Text,
    Why,
    print_record,
    print_records,
    print_saved,
)
from recall.records import Scope, Status, Tier

lesson = typer.Typer(help="Propose, promote and retire lessons for agents.", no_args_is_help=True)

TierOption = Annotated[Tier | None, Option(help="Higher tiers are told first. Default: rule.")]
ScopeOption = Annotated[Scope | None, Option(help="Where it applies. Default: project.")]


@lesson.command()
def propose(
    context: typer.Context,
    text: Text = None,
    evidence: Evidence = None,
    tier: TierOption = None,
    scope: ScopeOption = None,
    wing: InWing = None,
    why: Why = None,
    agent: Agent = None,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Add a candidate."""
    with opened(context, home, author=agent) as memory:
        saved = memory.lessons.propose(
            text_or_stdin(text),
            evidence=evidence,
            tier=tier,
            scope=scope,
            wing=wing or memory.project(claim=True),
            why=why,
        )
    print_saved(saved, "Proposed", as_json)


@lesson.command()
def promote(
    context: typer.Context,
    id: Id,
    evidence: Evidence = None,
    why: Why = None,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Make a lesson active, so that agents are told it. It needs evidence."""
    with opened(context, home) as memory:
        print_record(memory.lessons.promote(id, evidence=evidence, why=why), as_json)


@lesson.command()
def update(
    context: typer.Context,
    id: Id,
    evidence: Evidence = None,
    against: Annotated[
        list[str] | None, Option(metavar="ID", help="A hit that speaks against it; repeatable.")
    ] = None,
    pinned: Annotated[
        bool | None, Option("--pin/--unpin", help="Pinned lessons are told first.")
    ] = None,
    tier: TierOption = None,
    scope: ScopeOption = None,
    why: Why = None,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Add evidence, pin a lesson, or change its tier or scope."""
    with opened(context, home) as memory:
        changed = memory.lessons.update(
            id, evidence=evidence, against=against, pinned=pinned, tier=tier, scope=scope, why=why
        )
    print_record(changed, as_json)


@lesson.command()
def retire(
    context: typer.Context, id: Id, why: Why = None, as_json: Json = False, home: Home = None
) -> None:
    """Withdraw a lesson, or turn down a candidate."""
    with opened(context, home) as memory:
        print_record(memory.lessons.retire(id, why=why), as_json)


@lesson.command("list")
def list_(
    context: typer.Context,
    status: Annotated[Status | None, Option(help="Only these.")] = None,
    wing: OfWing = None,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """List lessons, in the order in which agents are told them."""
    with opened(context, home) as memory:
        print_records(memory, memory.lessons.list(status, wing), "lessons", as_json)
