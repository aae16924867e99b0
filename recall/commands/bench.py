"""Measuring how well the search finds things."""

from contextlib import closing
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from recall.commands.common import Home, Json, ProgressBars, opened, print_json, say
from recall.errors import UsageError
from recall.types import TOP_K

TOLERANCE = 0.01


def bench(
    context: typer.Context,
    suite: Annotated[
        Literal["cases", "self", "beir", "locomo", "longmemeval"], Argument(help="What to run.")
    ],
    data: Annotated[
        Path | None,
        Option(
            metavar="PATH", help="The suite's file or folder. Without it, cases runs your feedback."
        ),
    ] = None,
    baseline: Annotated[
        Path | None,
        Option(metavar="FILE", help="An earlier run's JSON; exit 1 if this one is worse."),
    ] = None,
    tolerance: Annotated[
        float, Option(min=0, max=1, metavar="X", help="How far a metric may fall.")
    ] = TOLERANCE,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write JSON, TREC runs, Markdown and HTML here.")
    ] = None,
    limit: Annotated[
        int | None, Option(min=1, metavar="N", help="Ask a fixed sample of the questions.")
    ] = None,
    top_k: Annotated[int, Option(min=1, metavar="N", help="The deepest cut-off.")] = TOP_K,
    deep: Annotated[bool, Option("--deep", help="Judge the search with --deep.")] = False,
    model: Annotated[
        str | None, Option(metavar="PROVIDER:NAME", help="For the temporary index.")
    ] = None,
    ablate: Annotated[
        bool, Option("--ablate", help="Also search without each signal in turn.")
    ] = False,
    case: Annotated[str | None, Option(metavar="ID", help="Run only this case.")] = None,
    explain: Annotated[
        bool, Option("--explain", help="Say why that case found or missed.")
    ] = False,
    remote: Annotated[
        str | None,
        Option(metavar="URL", help="Search a replica; a suite's data goes to a scratch schema."),
    ] = None,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Measure how well the search finds things."""
    from recall.eval import cases, gate, labelled, reports, selftest
    from recall.eval.datafiles import read_json
    from recall.eval.run import Settings
    from recall.eval.summary import summarize

    if suite != "cases" and (data is None) != (suite == "self"):
        raise UsageError(f"The suite {suite} {'takes no' if data else 'needs'} --data.")
    if model and suite == "self":
        raise UsageError("The suite self runs on your own index, which has its model.")
    if (case and suite != "cases") or (explain and not case):
        raise UsageError("--case goes with the suite cases, and --explain with --case.")
    settings = Settings(top_k, limit, deep, ablate, model)
    earlier = read_json(baseline, dict) if baseline else {}
    with opened(context, home, remote) as memory, closing(ProgressBars()) as progress:
        if suite == "cases":
            run = cases.run_cases(
                memory, data, settings, progress, only=case, explain=explain, remote=remote
            )
        elif data is None:
            run = selftest.run_self(memory, settings, progress)
        else:
            run = labelled.run_suite(suite, data, settings, progress, remote)
    summary = summarize(run)
    if baseline:
        gate.compare(run, summary, earlier, baseline, tolerance)
    if out:
        reports.write_all(out, run, summary)
    if as_json:
        print_json(summary | ({"explanation": run.explanation} if explain else {}))
    else:
        say("\n".join(run.explanation) if explain else reports.as_text(summary))
    raise typer.Exit(1 if summary["failures"] else 0)
