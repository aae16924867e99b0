"""The `recall` command: assembles the app, and turns failures into a line and an exit status."""

import io
import sys
from typing import Annotated

import typer

from recall import __version__
from recall.commands import agents, bench, indexing, safekeeping, search
from recall.commands.common import Home, warn
from recall.errors import RecallError, UsageError
from recall.records import Mode

FAILED, WRONG_USAGE, INTERRUPTED = 1, 2, 130

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


@app.callback(invoke_without_command=True)
def recall(
    context: typer.Context,
    home: Home = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Hybrid search over your notes, code and agent conversations."""
    context.obj = home
    if version or not context.invoked_subcommand:
        print(f"recall {__version__}" if version else context.get_help())
        raise typer.Exit


_SEARCHES: list[tuple[str, Mode, str]] = [
    ("search", "hybrid", "Find passages by keywords and by meaning."),
    ("hybrid-search", "hybrid", "The same as search."),
    ("lexical-search", "lexical", "Find passages by keywords only."),
    ("semantic-search", "semantic", "Find passages by meaning only."),
]
for name, mode, summary in _SEARCHES:
    settings = {"ignore_unknown_options": True}  # so that `--dry-run` can be searched for
    app.command(name, help=summary, context_settings=settings)(search.search_command(mode))
for command in (
    search.show,
    indexing.init,
    indexing.ingest,
    indexing.sync,
    indexing.watch,
    indexing.sources,
    indexing.status,
    indexing.verify,
    indexing.rebuild,
    safekeeping.forget,
    safekeeping.backup,
    safekeeping.restore,
    agents.mcp,
    bench.bench,
):
    app.command()(command)


def run(arguments: list[str] | None = None) -> int:
    try:
        status: int = app(arguments, prog_name="recall", standalone_mode=False) or 0
    except typer.TyperException as error:
        return _fail(error.format_message(), error.exit_code)
    except UsageError as error:
        return _fail(str(error), WRONG_USAGE)
    except UnicodeEncodeError:
        return _fail("An argument is not valid UTF-8.", WRONG_USAGE)
    except (RecallError, OSError) as error:
        return _fail(str(error), FAILED)
    if status == INTERRUPTED:
        warn("Interrupted. Nothing is lost: the same command picks up from here.")
    return status


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a legacy console cannot show every character
    sys.exit(run())


def _fail(message: str, status: int) -> int:
    warn(f"recall: {' '.join(message.splitlines())}")
    return status
