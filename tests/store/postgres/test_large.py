"""What only shows with more drawers than a page of candidates."""

import random
import re

import pytest

from recall import Recall, UsageError
from recall.store.postgres import keyword, scan
from recall.store.postgres.server import Server

DRAWERS = 2100  # just enough for a server to build its graph


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    dice = random.Random(0)
    words = ["".join(dice.choices("bdfgklmnprt", k=7)) for _ in range(300)]
    with Recall(tmp_path_factory.mktemp("home")) as memory:
        (memory.home / "config.toml").write_text('model = "ngrams"')
        for number in range(DRAWERS):
            text = " ".join(["common", *dice.choices(words, k=dice.randint(5, 60))])
            memory.add_document(str(number), text, room=f"room{number % 100}")
        yield memory, words


@pytest.fixture(scope="module", params=[0, 3], ids=["one server", "three shards"])
def pushed(request, index, new_place):
    (place := new_place(request.param)).push(index[0])
    with Recall(index[0].home, remote=place.url()) as reader:
        yield place, reader


def ids(hits):
    return [it.id for it in hits]


@pytest.mark.parametrize(("exact_up_to", "whole_up_to"), [(0, 0), (100, DRAWERS)])
def test_the_best_are_the_index_s_best(index, pushed, monkeypatch, exact_up_to, whole_up_to):
    monkeypatch.setattr(scan, "EXACT_UP_TO", exact_up_to)
    monkeypatch.setattr(keyword, "FETCHED_WHOLE_UP_TO", whole_up_to)
    (memory, words), (_, reader) = index, pushed

    for query, options in [
        (" ".join(words[:4]), {"mode": "lexical"}),
        (f'"common {words[0]}" {words[1]}', {}),
        (" ".join(words[4:9]), {"mode": "semantic", "room": "room7"}),
    ]:
        assert ids(reader.search(query, **options)) == ids(memory.search(query, **options)) != []
    assert len(reader.search(words[0], top_k=1500, mode="semantic")) == 1500


@pytest.mark.parametrize("pushed", [3], indirect=True)
def test_each_shard_is_sent_its_whole_top_k_at_once(index, pushed, monkeypatch):
    (_, words), (place, reader) = index, pushed
    monkeypatch.setattr(scan, "EXACT_UP_TO", 0)
    plans, run_together = [], Server.run_together

    def explaining(server, statements, values):
        statements = list(statements)
        for statement in (it for it in statements if "MATERIALIZED" in it):
            lines = server.run(f"EXPLAIN (VERBOSE) {statement}", values)
            plans.append("\n".join(line for (line,) in lines))
        return run_together(server, statements, values)

    monkeypatch.setattr(Server, "run_together", explaining)
    reader.search(" ".join(words[:4]))
    reader.search(" ".join(words[:4]), wing="default", path="1*", since="1900-01-01", top_k=300)
    assert reader.search(f'"{words[0]}"', kind="note")

    assert len(plans) == 6
    for plan in plans:
        assert len(re.findall("Remote SQL: .* ORDER BY .* LIMIT ", plan)) == len(place.shards)
        assert "Foreign Scan" not in plan.replace("Async Foreign Scan", "")


def test_a_phrase_is_not_looked_for_without_end(pushed, monkeypatch):
    _, reader = pushed
    assert not reader.search('"common common"')

    monkeypatch.setattr(scan, "MOST_READ", DRAWERS // 10)
    with pytest.raises(UsageError, match="add a word"):
        reader.search('"common common"')


def test_sources_are_spread_and_a_full_server_has_a_graph(pushed):
    place, _ = pushed
    share = DRAWERS / len(place.holders)

    for shard in place.holders:
        sql = "SELECT count(*), to_regclass('nearness') NOTNULL FROM drawers"
        assert place.sql(sql, server=shard) == [(pytest.approx(share, rel=0.15), share > 2000)]
