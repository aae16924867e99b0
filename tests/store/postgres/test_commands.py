import io
import re
from pathlib import Path

import psycopg
import pytest

from benchmarks.servers import PASSWORD

CASES = Path(__file__).parents[3] / "benchmarks" / "cases" / "sample.yaml"


def test_push_says_what_will_leave_and_asks(run, household, single, monkeypatch, traces):
    run("ingest", household)
    monkeypatch.setattr("sys.stdin", io.StringIO("no\nyes\n"))

    refused = run("push", single.url(), "--wing", "notes")
    assert refused.status == 1
    assert re.search(r"notes: \d+ drawers of 3 sources", refused.err)
    assert not single.dump()

    sent = run("push", single.url(), "--wing", "notes", "--json")
    assert (sent.json["sources"], sent.json["done"]) == (3, True)
    assert PASSWORD not in sent.out + sent.err + single.dump()
    assert not traces(PASSWORD)


def test_an_empty_home_reads_the_replica_of_its_config(
    run, household, single, tmp_path, monkeypatch
):
    run("ingest", household)
    run("push", single.url(), "--all", "--yes")
    (empty := tmp_path / "empty").mkdir()
    url = single.url().replace(f":{PASSWORD}", "")
    (empty / "config.toml").write_text(f'remote = "{url}"')
    monkeypatch.setenv("PGPASSWORD", PASSWORD)

    found = run("search", "making a loaf", "--home", empty, "--json").json
    assert (found["results"][0]["title"], found["notes"]) == ("Sourdough", [])
    assert "rye" in run("show", found["results"][0]["id"], "--source", "--home", empty).out
    assert run("bench", "self", "--home", empty, "--json").json["metrics"]["hit@1"] > 0.8


def test_bench_measures_a_scratch_replica_and_drops_it(run, servers):
    server = servers[0]
    server.run("CREATE DATABASE bench")
    url, commits = server.url(database="bench"), "SELECT pg_current_xact_id()::text::int"
    before = server.run(commits)[0][0]

    local, remote = (
        run("bench", "cases", "--data", CASES, "--json", *it) for it in ([], ["--remote", url])
    )

    assert remote.json["metrics"] == pytest.approx(local.json["metrics"], abs=0.01)
    assert PASSWORD not in remote.out
    assert server.run(commits)[0][0] > before + 3
    with psycopg.connect(url) as connection:
        assert not connection.execute(
            "SELECT 1 FROM pg_namespace WHERE nspname ~ 'recall'"
        ).rowcount
