"""Assembling the commands into one app."""

from importlib import import_module
from importlib.util import find_spec
from typing import Annotated

import typer

from recall import __version__
from recall.commands.common import Home

# By task, each command's name and the module that has it.
GROUPS = {
    "Find": {
        "search": "search",
        "show": "search",
        "related": "context",
        "context": "context",
        "resume": "context",
        "hybrid-search": "search",
        "lexical-search": "search",
        "semantic-search": "search",
    },
    "Index": dict.fromkeys(("init", "ingest", "sync", "watch", "sources", "status"), "indexing"),
    "Remember": {
        "remember": "remembering",
        "fact": "facts",
        "check": "checking",
        "lesson": "lessons",
        "review": "checking",
        "handoff": "handoffs",
        "log": "remembering",
        "undo": "remembering",
    },
    "Serve": {"connect": "hosts", "mcp": "agents", "serve": "serving", "trace": "hosts"},
    "Keep": {
        "forget": "safekeeping",
        "backup": "safekeeping",
        "restore": "safekeeping",
        "export": "safekeeping",
        "import": "safekeeping",
        "push": "sharing",
    },
    "Check": {
        "doctor": "hosts",
        "verify": "indexing",
        "rebuild": "indexing",
        "bench": "bench",
        "feedback": "remembering",
    },
}
_MODULES = {name: module for group in GROUPS.values() for name, module in group.items()}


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
    for name in [only] if only in _MODULES else _MODULES:
        if not find_spec(f"recall.commands.{_MODULES[name]}"):
            continue
        module = import_module(f"recall.commands.{_MODULES[name]}")
        command = getattr(module, name.replace("-", "_").replace("import", "import_"), None)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        elif command:
            # A query may look like an option, as `--dry-run` does.
            settings = {"ignore_unknown_options": name.endswith("search")}
            app.command(name, context_settings=settings)(command)
    return app
