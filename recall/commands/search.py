"""Finding passages and reading them."""

import re
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from recall.commands.common import Home, Json, Remote, opened, print_json, say, warn
from recall.errors import UsageError
from recall.types import PER_SOURCE, TOP_K, Mode

Within = Annotated[
    Path | None,
    Option("--in", metavar="PATH", help="Just this folder, through a cached index of its own."),
]


def search_command(mode: Mode, summary: str) -> Callable[..., None]:
    def search(
        context: typer.Context,
        query: Annotated[list[str], Argument(help='What to find. A "quoted phrase" must match.')],
        top_k: Annotated[int, Option(min=1, metavar="N", help="How many hits.")] = TOP_K,
        per_source: Annotated[
            int, Option(min=0, metavar="N", help="Most hits from one source; 0 for no limit.")
        ] = PER_SOURCE,
        folder: Within = None,
        wing: Annotated[
            list[str] | None, Option(help="Only this wing; repeat for any of several.")
        ] = None,
        room: Annotated[
            list[str] | None, Option(help="Only this room; repeat for any of several.")
        ] = None,
        tag: Annotated[
            list[str] | None, Option(help="Only with this tag; repeat for all of several.")
        ] = None,
        kind: Annotated[
            list[str] | None, Option(help="note, code, conversation, memory or history.")
        ] = None,
        speaker: Annotated[
            list[str] | None, Option(help="A name, user, assistant or tool.")
        ] = None,
        agent: Annotated[
            list[str] | None,
            Option(help="claude-code, codex, gemini, chatgpt, claude-ai or slack."),
        ] = None,
        path: Annotated[
            list[str] | None, Option(metavar="GLOB", help="Such as 'src/*.py'.")
        ] = None,
        where: Annotated[
            list[str] | None, Option(metavar="KEY=VALUE", help="On front matter.")
        ] = None,
        since: Annotated[
            str | None, Option(metavar="DATE", help="From this day, month or year.")
        ] = None,
        until: Annotated[
            str | None, Option(metavar="DATE", help="Up to the end of this one.")
        ] = None,
        deep: Annotated[
            bool,
            Option("--deep", help="Let a second model read the best hits: slower, and better."),
        ] = False,
        explain: Annotated[
            bool, Option("--explain", help="Show what each score is made of.")
        ] = False,
        remote: Remote = None,
        as_json: Json = False,
        home: Home = None,
    ) -> None:
        text = _joined(query)
        with (
            opened(context, home, remote) as memory,
            memory.within(folder) if folder else nullcontext(memory) as scope,
        ):
            results = scope.search(
                text,
                top_k,
                mode=mode,
                deep=deep,
                per_source=per_source,
                wing=wing,
                room=room,
                tag=tag,
                kind=kind,
                speaker=speaker,
                agent=agent,
                path=path,
                where=where,
                since=since,
                until=until,
                explain=explain,
            )
        if as_json:
            print_json(results.to_json())
            return
        from recall.commands.hits import print_results

        for fact in results.facts:
            say(f"Fact: {fact.wording}  [{fact.wing}, {fact.id}]")
        print_results(results)
        if results.weak:
            warn(
                "Nothing matches well; these are only the nearest." if results else "Nothing found."
            )
        warn(*results.notes)

    search.__doc__ = summary
    return search


search = hybrid_search = search_command("hybrid", "Find passages by keywords and by meaning.")
lexical_search = search_command("lexical", "Find passages by keywords only.")
semantic_search = search_command("semantic", "Find passages by meaning only.")


def show(
    context: typer.Context,
    drawer_id: Annotated[str, Argument(metavar="ID", help="From a search.")],
    neighbors: Annotated[int, Option(min=0, metavar="N", help="Drawers to add on each side.")] = 1,
    source: Annotated[bool, Option("--source", help="The whole note or conversation.")] = False,
    folder: Within = None,
    remote: Remote = None,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Read a hit with what surrounds it."""
    from recall.commands.hits import print_passage

    with (
        opened(context, home, remote) as memory,
        memory.within(folder) if folder else nullcontext(memory) as scope,
    ):
        passage = scope.show(drawer_id, neighbors=neighbors, source=source)
    if as_json:
        print_json(passage.to_json())
    else:
        print_passage(passage)


def _joined(words: list[str]) -> str:
    """A query may start with dashes, but among several arguments `--wign` is a mistyped option."""
    for word in words:
        if len(words) > 1 and re.fullmatch(r"--\S+", word):
            raise UsageError(f"No such option: {word}. To search for it, quote the whole query.")
    return " ".join(words)
