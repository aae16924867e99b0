"""The `recall` command: assembles the app, and turns failures into a line and an exit status."""

import gc
import io
import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from recall import __version__
from recall.commands import agents, bench, indexing, safekeeping, search
from recall.commands.common import Home, warn
from recall.errors import RecallError, UsageError

FAILED, WRONG_USAGE, INTERRUPTED = 1, 2, 130

_COMMANDS: dict[str, Callable[..., None]] = {
    "search": search.search_command("hybrid", "Find passages by keywords and by meaning."),
    "hybrid-search": search.search_command("hybrid", "The same as search."),
    "lexical-search": search.search_command("lexical", "Find passages by keywords only."),
    "semantic-search": search.search_command("semantic", "Find passages by meaning only."),
} | {
    command.__name__: command
    for command in (
        search.show,
        *(indexing.init, indexing.ingest, indexing.sync, indexing.watch, indexing.sources),
        *(indexing.status, indexing.verify, indexing.rebuild),
        *(safekeeping.forget, safekeeping.backup, safekeeping.restore),
        *(agents.mcp, bench.bench),
    )
}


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


def create_app(only: str | None = None) -> typer.Typer:
    """Setting up every command takes longer than a search, so a known one is set up alone."""
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback(invoke_without_command=True)(recall)
    for name in [only] if only in _COMMANDS else _COMMANDS:
        # A query may look like an option, as `--dry-run` does.
        settings = {"ignore_unknown_options": name.endswith("search")}
        app.command(name, context_settings=settings)(_COMMANDS[name])
    return app


def run(arguments: list[str]) -> int:
    app = create_app(*arguments[:1])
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
    # Together these save a quarter of a search's time: BLAS threads that would only idle, and
    # garbage collections during the imports and at exit that would find nothing.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000)
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def _fail(message: str, status: int) -> int:
    warn(f"recall: {' '.join(message.splitlines())}")
    return status
