"""The HTML report: one file, with its plots as inline SVG, and no scripts."""

from collections.abc import Iterator
from html import escape

from recall.eval import tables
from recall.eval.summary import Summary
from recall.eval.tables import Table

_STYLE = """
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
table { display: block; overflow-x: auto }
th, td { padding: .2rem .7rem; text-align: left; border-bottom: 1px solid #8884 }
th, td { white-space: nowrap }
svg { width: 30rem; max-width: 100%; font-size: 12px; fill: currentColor }
li { color: #d33 }
"""
_COLOURS = {"deep": "#cc79a7", "hybrid": "#0072b2", "lexical": "#e69f00", "semantic": "#009e73"}
_LEFT, _TOP, _WIDTH, _HEIGHT = 36, 24, 430, 170


def render(summary: Summary) -> str:
    title = escape(tables.title(summary))
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title><style>{_STYLE}</style><h1>{title}</h1>",
        f"<p>{escape(tables.provenance(summary))}</p><ul>",
        *(f"<li>{escape(failure)}</li>" for failure in summary["failures"]),
        "</ul>",
    ]
    for name, view in summary["views"].items():
        variants = {name: it for name, it in view["variants"].items() if name in _COLOURS}
        legend = (f'<span style="color:{_COLOURS[name]}">■</span> {name}' for name in variants)
        parts += [
            f"<h2>{escape(name)}</h2><p>{' &ensp; '.join(legend)}</p>",
            _plot(
                "Means, with 95% intervals", _bars(variants, tables.headline_metrics(summary, view))
            ),
            _plot("Recall by cut-off", _curves(variants)),
            *map(_table, tables.view_tables(summary, view)),
        ]
    if worse := tables.worse_table(summary):
        parts.append(_table(worse))
    return "\n".join([*parts, "</html>\n"])


def _table(table: Table) -> str:
    rows = (
        "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>"
        for number, row in enumerate(table.rows)
        for tag in ["td" if number else "th"]
    )
    return f"<p>{escape(table.caption)}</p><table>{''.join(rows)}</table>"


def _plot(title: str, marks: Iterator[str]) -> str:
    grid = (
        f'<path d="M{_LEFT} {_y(step / 4)}h{_WIDTH}" stroke="#8884"/>'
        f'<text x="{_LEFT - 4}" y="{_y(step / 4) + 4}" text-anchor="end">{step / 4:g}</text>'
        for step in range(5)
    )
    return (
        f'<svg viewBox="0 0 480 220" role="img" aria-label="{title}">'
        f'<text x="{_LEFT}" y="12" font-weight="bold">{title}</text>'
        f"{''.join([*grid, *marks])}</svg>"
    )


def _bars(variants: Summary, names: list[str]) -> Iterator[str]:
    for column, name in enumerate(names):
        centre, width = _x(column, len(names)), _WIDTH / len(names) / (len(variants) + 1)
        yield _label(centre, name)
        for offset, (variant, figures) in enumerate(variants.items()):
            x = round(centre + (offset - (len(variants) - 1) / 2) * width, 1)
            mean, (low, high) = figures["metrics"][name], figures["intervals"][name]
            yield (
                f'<path d="M{x} {_y(0)}V{_y(mean)}" stroke="{_COLOURS[variant]}"'
                f' stroke-width="{width - 1:.1f}"><title>{variant}: {mean:.3f}</title></path>'
                f'<path d="M{x} {_y(low)}V{_y(high)}" stroke="currentColor"/>'
            )


def _curves(variants: Summary) -> Iterator[str]:
    names = [name for name in variants["hybrid"]["metrics"] if name.startswith("recall@")]
    yield from (_label(_x(column, len(names)), name) for column, name in enumerate(names))
    for variant, figures in variants.items():
        points = (
            f"{_x(at, len(names))},{_y(figures['metrics'][name])}" for at, name in enumerate(names)
        )
        yield f'<polyline points="{" ".join(points)}" fill="none"'
        yield f' stroke="{_COLOURS[variant]}" stroke-width="2"/>'


def _label(x: float, text: str) -> str:
    return f'<text x="{x}" y="{_y(0) + 16}" text-anchor="middle" font-size="10">{text}</text>'


def _x(column: int, columns: int) -> float:
    return round(_LEFT + (column + 0.5) * _WIDTH / columns, 1)


def _y(value: float) -> float:
    return round(_TOP + (1 - value) * _HEIGHT, 1)
