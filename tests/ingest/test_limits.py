"""benchmarks/limits.py tries the limits at their real sizes."""

import tracemalloc

import pytest

from recall import Recall, UsageError
from recall.ingest import additions
from recall.ingest.readers import protocol


def test_a_file_of_too_many_lines_is_refused(memory, vault):
    vault.fill({"long.md": "# a\n" * (protocol.MAX_LINES + 1)})
    assert vault.reasons(memory.ingest(vault).skipped) == {"long.md": "longer than 1,000,000 lines"}


def test_too_long_a_line_of_a_log_costs_no_other(memory, new_session, monkeypatch):
    monkeypatch.setattr(protocol, "MAX_BYTES", 1_000_000)
    session = new_session().say("before", "x" * 2_500_000, "after")
    assert "lines longer than 1 MB" in memory.ingest(session.path).warnings[0].reason
    assert [it.text for source in memory.sources() for it in source.document.drawers] == [
        *("before", "after")
    ]


def test_too_long_a_text_is_not_added(memory, monkeypatch):
    monkeypatch.setattr(additions, "MAX_BYTES", 1000)
    with pytest.raises(UsageError, match="in parts"):
        memory.add_document("a", "x" * 1001)
    assert memory.status().sources == 0


@pytest.mark.parametrize("name", ["a\0b", "x" * 1001])
def test_a_name_that_would_jam_the_index_is_not_added(memory, name):
    for id, options in [(name, {}), ("a", {"wing": name}), ("a", {"room": name})]:
        with pytest.raises(UsageError, match="at most 1000"):
            memory.add_document(id, "word", **options)
    memory.add_document("a", "word", title="x" * 5000)
    assert [len(hit.title) for hit in memory.search("word")] == [1000]


def test_the_memory_for_embedding_does_not_grow_with_the_backlog(tmp_path, new_vault):
    def peak(count):
        text = "".join(f"## Part {n}\n\nWords of part {n}.\n\n" for n in range(count))
        with Recall(tmp_path / f"home{count}") as memory:
            memory.ingest(new_vault(str(count)).fill({"a.md": text}), model="ngrams", vectors=False)
            tracemalloc.start()
            assert memory.sync().embedded == count
            _, most = tracemalloc.get_traced_memory()
            tracemalloc.stop()
        return most

    assert peak(300) * 1.5 > peak(3000)
