"""Assembling the commands into one app."""

import keyword
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from recall import __version__
from recall.commands.common import Home

# What `--help` shows: by task, a line for each few commands. A command is `module.name`.
OVERVIEW = {
    "Find": {
        "search.search": "Passages, by keywords and by meaning",
        "search.hybrid-search search.lexical-search search.semantic-search": "Both, or one side",
        "search.show context.related": "A hit in full, and what is tied to it",
        "context.context context.resume": "A cited pack for a task; where work stopped",
    },
    "Index": {
        "indexing.init indexing.ingest": "Find notes and conversations, or name them",
        "indexing.sync indexing.watch": "Bring the index up to date, or keep it so",
        "indexing.status indexing.sources": "What is indexed, and from where",
    },
    "Remember": {
        "remembering.remember facts.fact checking.check": "Keep notes and facts; check a draft",
        "lessons.lesson checking.review handoffs.handoff": "Lessons and messages for agents",
        "remembering.log remembering.undo": "See or revert what was remembered",
    },
    "Serve": {
        "hosts.connect agents.mcp agents.hook": "Agents",
        "serving.serve sharing.push": "A web page and REST; a team, on PostgreSQL",
    },
    "Keep": {
        "safekeeping.forget hosts.trace": "Erase for good; see what agents were told",
        "safekeeping.backup safekeeping.restore": "Copy what cannot be made again",
        "safekeeping.export safekeeping.import": "Move wings, as JSON Lines or Markdown",
        "hosts.doctor indexing.verify indexing.rebuild": "Find and mend faults",
        "bench.bench remembering.feedback": "Measure the search",
    },
}
MODULES = {
    name: module
    for lines in OVERVIEW.values()
    for line in lines
    for module, name in (command.split(".") for command in line.split())
}


class _ByTask(TyperGroup):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        formatter.write("\n")
        for task, lines in OVERVIEW.items():
            for number, (line, summary) in enumerate(lines.items()):
                names = ", ".join(command.partition(".")[2] for command in line.split())
                formatter.write(f"{'' if number else task:<10}{names:<23}  {summary}\n")
        options = (option.opts[0] for option in self.get_params(ctx))
        formatter.write(f"\nOptions: {', '.join(options)}\n")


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
    whole = only not in MODULES
    app = typer.Typer(
        cls=_ByTask, add_completion=whole, rich_markup_mode=None, pretty_exceptions_enable=False
    )
    app.callback(invoke_without_command=True)(recall)
    for name in MODULES if whole else [str(only)]:
        module = import_module(f"recall.commands.{MODULES[name]}")
        attribute = f"{name}_" if keyword.iskeyword(name) else name.replace("-", "_")
        command = getattr(module, attribute)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            # A query may look like an option, as `--dry-run` does.
            settings = {"ignore_unknown_options": name.endswith("search")}
            app.command(name, context_settings=settings)(command)
    return app
