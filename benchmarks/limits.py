"""The limits in docs/limits.md: input past each, and the cost of input below them.

python -m benchmarks.limits [refusals] [growth]     (POSIX only)
"""

import json
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from io import BytesIO
from pathlib import Path
from random import Random

from benchmarks.measuring import RECALL, Cost, Row, cost, main

CAP_MEGABYTES, CAP_SECONDS = 1000, 60
_MB = 1_000_000


def _zipped(name: str, content: str) -> bytes:
    with zipfile.ZipFile(buffer := BytesIO(), "w", zipfile.ZIP_DEFLATED) as bundle:
        bundle.writestr(name, content)
    return buffer.getvalue()


def _log(text: str, number: int = 0) -> str:
    message = {"role": "user", "content": text}
    return (
        json.dumps({"type": "user", "sessionId": "s", "uuid": str(number), "message": message})
        + "\n"
    )


def _chat(text: str, number: int = 0) -> dict[str, object]:
    return {"uuid": str(number), "chat_messages": [{"sender": "human", "text": text}]}


def _sentences(size: int) -> list[str]:
    random = Random(0)
    words = ["".join(random.choices("aeioustrnl", k=random.randint(2, 9))) for _ in range(5000)]
    return [" ".join(random.choices(words, k=30)).capitalize() + "." for _ in range(size // 200)]


# By file name: its content, and what the report must then say. Nothing is said of what is read.
_PAST: dict[str, tuple[Callable[[], str | bytes], str]] = {
    "large.md": (lambda: "word " * 40 * _MB, "larger than 50 MB"),
    "lines.md": (lambda: "# a\n" * 10 * _MB, "1,000,000 lines"),
    "large.py": (lambda: "a = 1\n" * _MB, "larger than 2 MB"),
    "line.jsonl": (lambda: _log("a") + _log("word " * 40 * _MB), "longer than 50 MB"),
    "chat.json": (lambda: json.dumps([_chat("a"), _chat("word " * 40 * _MB)]), "over 100 MB"),
    "bomb.zip": (lambda: _zipped("conversations.json", " " * 200 * _MB), "expands"),
    "bomb.docx": (lambda: _zipped("word/document.xml", " " * 200 * _MB), "expands"),
    "nested.html": (lambda: "<div>" * _MB, "nested"),
    "nested.jsonl": (lambda: _log("a") + "[" * _MB + "\n", "not JSON"),
    "nested.ipynb": (lambda: '{"cells":' + "[" * _MB, "damaged"),
    "nested.py": (lambda: "".join(" " * n + "if a:\n" for n in range(1000)), "too tangled"),
    "front.md": (lambda: "---\na: " + "[" * 100_000 + "\n---\nword", "not valid YAML"),
    "nested.md": (lambda: "> - " * 50_000 + "word", ""),
}
# By file name: its content at a given size.
_BELOW: dict[str, Callable[[int], str]] = {
    "note.md": lambda size: "\n\n## Part\n\n".join(_sentences(size)),
    "line.txt": lambda size: " ".join(_sentences(size)),
    "page.html": lambda size: "<p>".join(_sentences(size)),
    "code.py": lambda size: "".join(f'def f():\n  "{it}"\n' for it in _sentences(size // 4)),
    "log.jsonl": lambda size: "".join(_log(it, n) for n, it in enumerate(_sentences(size))),
    "export.json": lambda size: json.dumps([_chat(it, n) for n, it in enumerate(_sentences(size))]),
}
_USUAL = 500_000


def refusals() -> Iterator[Row]:
    for name, (content, reason) in _PAST.items():
        used, report = _ingest(name, content())
        said = "; ".join(it["reason"] for it in (*report["skipped"], *report["warnings"]))
        if reason not in said or bool(said) != bool(reason):
            raise SystemExit(f"{name}: expected {reason!r}, got {said!r}")
        detail = f"{used.megabytes:.0f} MB; {said or 'read'}"
        yield Row(f"{name}: CPU seconds", used.cpu, detail, at_most=5)
    with tempfile.TemporaryDirectory() as home:
        used, _ = _capped(home, "search", "word " * 20_000, status=2)
        yield Row("a query of 100,000 characters: CPU seconds", used.cpu, "refused", at_most=5)


def growth() -> Iterator[Row]:
    """Less what a tiny file of the kind costs. Ten times the input may cost ten times as much."""
    for name, content in _BELOW.items():
        start, usual, large = (_ingest(name, content(it))[0] for it in (1000, _USUAL, 10 * _USUAL))
        for what, unit in (("cpu", "s"), ("megabytes", "MB")):
            once, tenfold = (getattr(it, what) - getattr(start, what) for it in (usual, large))
            detail = f"{once:.3g} {unit}, then {tenfold:.3g} {unit}"
            yield Row(f"{name}: {what} at ten times the size", tenfold / once, detail, at_most=15)


def _ingest(name: str, content: str | bytes) -> tuple[Cost, dict[str, list[dict[str, str]]]]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, name)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        used, output = _capped(f"{folder}/home", "ingest", str(file), "--no-vectors", "--json")
    return used, json.loads(output)


def _capped(home: str, *arguments: str, status: int = 0) -> tuple[Cost, str]:
    caps = f"ulimit -d {CAP_MEGABYTES * 1000}; ulimit -t {CAP_SECONDS}"
    with tempfile.NamedTemporaryFile("r") as output:
        script = f'{caps}; "$@" > "$0"; [ $? = {status} ]'
        used = cost(["sh", "-c", script, output.name, *RECALL, "--home", home, *arguments])
        return used, output.read()


if __name__ == "__main__":
    main({"refusals": refusals, "growth": growth})
