"""Holding a run against a baseline. Whatever cannot be compared is a failure, never a pass."""

from collections.abc import Iterator
from pathlib import Path

from recall.eval.datafiles import expect, record
from recall.eval.run import Run
from recall.eval.summary import Summary


def compare(run: Run, summary: Summary, baseline: Summary, path: Path, tolerance: float) -> None:
    """Adds to the summary's `failures` and `worse`."""
    with record(path, "as a baseline"):
        for field, what in (
            ("suite", "another suite"),
            ("data", "other data"),
            ("judged", "another --deep"),
        ):
            if baseline.get(field) != summary[field]:
                summary["failures"].append(f"The baseline {path} is from {what}.")
                return
        pairs = {"": (baseline["metrics"], summary["metrics"])}
        for name, view in summary["views"].items():
            before, after = (
                it["variants"][summary["judged"]] for it in (baseline["views"][name], view)
            )
            pairs[f" in {name}"] = (before["metrics"], after["metrics"])
            if len(after["by_type"]) > 1 and summary["suite"] == "beir":  # several sets in one
                for kind, its in after["by_type"].items():
                    pairs[f" in {kind}"] = (before["by_type"][kind]["metrics"], its["metrics"])
        for number, (place, pair) in enumerate(pairs.items()):
            if not (number == 1 and pair == pairs[""]):  # the first view is the headline again
                summary["failures"] += _regressions(*pair, place, tolerance)
        summary["worse"] = sorted(
            _worse(run, summary, baseline), key=lambda it: it["now"] - it["was"]
        )


def _regressions(before: Summary, after: Summary, place: str, tolerance: float) -> Iterator[str]:
    if not expect(before, dict):
        yield f"The baseline has no figures{place}."
    for name, was in before.items():
        if name not in after:
            yield f"{name}{place} is in the baseline, but was not measured."
        elif not round(was - after[name], 6) <= tolerance:  # written so that NaN fails
            yield f"{name}{place} fell from {was:.3f} to {after[name]:.3f}."


def _worse(run: Run, summary: Summary, baseline: Summary) -> Iterator[Summary]:
    for view in run.views:
        for answer in view.answers.get(summary["judged"], ()):
            question = answer.question
            was, now = (
                it["views"][view.name]["queries"][question.id] for it in (baseline, summary)
            )
            if now < was:
                text = "" if question.private else question.text
                yield {"view": view.name, "id": question.id, "query": text, "was": was, "now": now}
