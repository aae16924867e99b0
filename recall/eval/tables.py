"""A summary as tables of text, for the terminal, Markdown and HTML alike."""

from collections.abc import Iterator
from dataclasses import dataclass

from recall.eval.summary import Summary

_HEADLINE = (
    "hit@1",
    "hit@5",
    "all@5",
    "recall@{k}",
    "mrr@{k}",
    "ndcg@{k}",
    "ndcg_any@10",
    "abstained",
)
_MOST_WORSE = 20


@dataclass(frozen=True)
class Table:
    caption: str
    rows: list[list[str]]  # the header first


def title(summary: Summary) -> str:
    verdict = "FAILED" if summary["failures"] else "passed"
    return f"recall bench {summary['suite']}: {verdict}"


def provenance(summary: Summary) -> str:
    return f"recall {summary['version']}, model {summary['model']}, data {summary['data']}."


def headline_metrics(summary: Summary, view: Summary) -> list[str]:
    names = dict.fromkeys(name.format(k=summary["settings"]["top_k"]) for name in _HEADLINE)
    return [name for name in names if name in view["variants"][summary["judged"]]["metrics"]]


def view_tables(summary: Summary, view: Summary) -> Iterator[Table]:
    names, variants = headline_metrics(summary, view), view["variants"]
    judged = variants[summary["judged"]]
    rows = [
        [
            variant,
            *_figures(it["metrics"], names),
            f"{it['called_weak']:.3f}",
            *(f"{ms:.1f}" for ms in it["latency_ms"].values()),
        ]
        for variant, it in variants.items()
    ]
    bounds = ["{:.2f}-{:.2f}".format(*judged["intervals"][name]) for name in names]
    rows.insert(1, ["95% interval", *bounds, "", "", ""])
    header = ["search", *names, "called weak", "median ms", "p95 ms"]
    yield Table(f"{view['questions']} questions. {view['description']}", [header, *rows])
    if len(judged["by_type"]) > 1:
        rows = [
            [kind, variant, str(it["questions"]), *_figures(it["metrics"], names)]
            for kind in judged["by_type"]
            for variant in variants
            if not variant.startswith("without ")
            for it in [variants[variant]["by_type"][kind]]
        ]
        yield Table("By type:", [["type", "search", "questions", *names], *rows])
    if packs := view["packs"]:
        rows = [
            [
                str(it["budget"]),
                *_figures(it, ["pack", "cut"]),
                "{:+.3f} to {:+.3f}".format(*it["lead"]),
            ]
            for it in packs
        ]
        header = ["tokens", "context pack", "search, cut off", "lead, 95% interval"]
        yield Table("The share of the evidence that is whole within a budget:", [header, *rows])


def worse_table(summary: Summary) -> Table | None:
    worse = summary["worse"]
    rows = [
        [it["id"], it["view"], f"{it['was']:.2f}", f"{it['now']:.2f}", it["query"]] for it in worse
    ]
    caption = f"{len(worse)} queries got worse by nDCG, most of all:"
    return (
        Table(caption, [["id", "view", "was", "now", "query"], *rows[:_MOST_WORSE]])
        if rows
        else None
    )


def _figures(metrics: dict[str, float], names: list[str]) -> list[str]:
    return [f"{metrics[name]:.3f}" if name in metrics else "" for name in names]
