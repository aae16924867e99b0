"""A finished run as JSON: what `--json` prints, `--baseline` reads and the reports show."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np

from recall import __version__
from recall.eval import metrics, packing
from recall.eval.run import Answer, Run, View

Summary = dict[str, Any]
_DIGITS = 4


def summarize(run: Run) -> Summary:
    views = {view.name: _view(run, view) for view in run.views if view.answers}
    judged = next(iter(run.settings.variants()))
    first = next(iter(views.values()), None)
    return {
        "suite": run.suite,
        "version": __version__,
        "model": ", ".join(sorted(run.models)),
        "data": run.fingerprint,
        "settings": asdict(run.settings),
        "judged": judged,
        "questions": first["questions"] if first else 0,
        "metrics": dict(first["variants"][judged]["metrics"]) if first else {},
        "views": views,
        "failures": run.failures + ([] if views else ["There are no questions to ask."]),
        "worse": [],
    }


def _view(run: Run, view: View) -> Summary:
    variants = {name: _variant(run, view, answers) for name, answers in view.answers.items()}
    variants["hybrid"]["metrics"] |= _means(view.packed)  # where a baseline holds them too
    judged = next(iter(view.answers.values()))
    per_query = (_figures(run, view, answer) for answer in judged)
    return {
        "description": view.description,
        "questions": len(judged),
        "variants": variants,
        "packs": list(_packs(view)) if view.packed else [],
        # One figure a query: enough to say which got worse.
        "queries": {
            answer.question.id: round(
                figures.get(f"ndcg@{run.settings.top_k}", figures.get("abstained", 0)), _DIGITS
            )
            for answer, figures in zip(judged, per_query, strict=True)
        },
    }


def _packs(view: View) -> Iterator[Summary]:
    """The interval is that of the pack's lead, question by question."""
    for budget in packing.BUDGETS:
        shares = np.array([[it[f"pack@{budget}"], it[f"cut@{budget}"]] for it in view.packed])
        pack, cut = shares.mean(axis=0).round(_DIGITS).tolist()
        (interval,) = metrics.intervals(shares[:, :1] - shares[:, 1:]).round(_DIGITS).tolist()
        yield {"budget": budget, "pack": pack, "cut": cut, "lead": interval}


def _variant(run: Run, view: View, answers: list[Answer]) -> Summary:
    figures = [_figures(run, view, answer) for answer in answers]
    by_type, by_metrics = defaultdict(list), defaultdict(list)
    for answer, its_figures in zip(answers, figures, strict=True):
        by_type[answer.question.type].append(its_figures)
        by_metrics[tuple(its_figures)].append(list(its_figures.values()))
    answerable = [answer.weak for answer in answers if answer.question.relevant[view.level]]
    median, slow = np.percentile([answer.seconds * 1000 for answer in answers], [50, 95])
    return {
        "metrics": _means(figures),
        "intervals": {
            name: interval
            for names, rows in by_metrics.items()
            for name, interval in zip(
                names, metrics.intervals(np.array(rows)).round(_DIGITS).tolist(), strict=True
            )
        },
        "by_type": {
            kind: {"questions": len(rows), "metrics": _means(rows)}
            for kind, rows in sorted(by_type.items())
        },
        "called_weak": round(sum(answerable) / max(1, len(answerable)), _DIGITS),
        "latency_ms": {"median": round(median, 2), "p95": round(slow, 2)},
    }


def _figures(run: Run, view: View, answer: Answer) -> dict[str, float]:
    if answer.question.unanswerable:
        return {"abstained": float(answer.weak)}
    relevant = answer.question.relevant[view.level]
    if not relevant:
        return {}
    figures = metrics.measure(answer.ranking, relevant, run.settings.top_k)
    if run.suite == "longmemeval":
        figures |= metrics.longmemeval_ndcg(answer.ranking, relevant)
    return figures


def _means(rows: list[dict[str, float]]) -> dict[str, float]:
    columns = defaultdict(list)
    for row in rows:
        for name, value in row.items():
            columns[name].append(value)
    return {name: round(sum(values) / len(values), _DIGITS) for name, values in columns.items()}
