"""Draws the speed-ups in a table: `python -m benchmarks.peers | python -m benchmarks.chart`."""

import math
import re
import sys
from html import escape

_LABELS, _BARS, _ROW = 430, 250, 26


def draw(table: str) -> str:
    rows = re.findall(r"^\| (.+): times as fast as (.+?) \| ([\d.]+) \|", table, re.MULTILINE)
    scale = _BARS / math.log(max(2.0, *(float(row[2]) for row in rows)))
    marks = []
    for number, (what, peer, ratio) in enumerate(rows, 1):
        y, length = 18 + number * _ROW, round(scale * math.log(float(ratio)))
        label = escape(f"{what} ({peer})")
        marks += [
            f'<text x="{_LABELS - 10}" y="{y + 4}" text-anchor="end">{label}</text>',
            f'<path d="M{_LABELS} {y}h{length}" stroke="#0072b2" stroke-width="16"/>',
            f'<text x="{_LABELS + max(length, 0) + 6}" y="{y + 4}">{ratio}×</text>',
        ]
    size = f'width="{_LABELS + _BARS + 60}" height="{(len(rows) + 1) * _ROW + 14}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">\n'
        '<rect width="100%" height="100%" fill="white"/>\n'
        f'<text x="{_LABELS}" y="18" font-weight="bold">Times as fast (log scale)</text>\n'
        + "\n".join([*marks, "</svg>"])
    )


if __name__ == "__main__":
    print(draw(sys.stdin.read()))
