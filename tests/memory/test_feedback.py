import pytest

from recall import UsageError


def test_feedback_becomes_cases_and_leaves_the_ranking_alone(memory, household, run):
    memory.ingest(household)
    assert run("bench", "cases").status == 2
    before = memory.search("baking bread")
    memory.trace.record("mcp", "baking bread", before)
    assert run("feedback", before[0].id).status == 0
    missed = household.path / "2024-06-01.md"
    run("feedback", missed, "--missed", "--query", '"nothing holds this"')
    assert run("bench", "cases", "--json").json["metrics"]["hit@1"] == 0.5

    run("feedback", before[0].id, "--wrong", "--trace", 1)
    failed = run("bench", "cases", "--json")
    assert failed.status == 1
    assert before[0].id in failed.json["failures"][0]
    assert memory.search("baking bread") == before


def test_it_needs_a_query_and_a_verdict(memory):
    hit = memory.remember("The heron.").id
    with pytest.raises(UsageError, match="Give the query"):
        memory.feedback(hit)
    with pytest.raises(UsageError, match="one of right"):
        memory.feedback(hit, "good", query="heron")
