import json

import pytest

CASES = """
folder: notes
cases:
  - {id: oven, query: how hot, expect: kitchen/bread.md, text: 250 DEGREES, required: true}
  - {id: bike, query: "chain <b>oil</b> | `x`", expect: [garage/bicycle.md]}
  - {id: room, query: chain, filters: {room: kitchen}, forbid: garage/bicycle.md}
  - {id: none, query: mass of the Higgs boson, nothing: yes, required: true}
"""


@pytest.fixture
def bench(run, household, tmp_path):
    def bench(text, *options):
        (tmp_path / "cases.yaml").write_text(text, "utf-8")
        return run("bench", "cases", "--data", tmp_path / "cases.yaml", *options)

    return bench


@pytest.fixture
def baseline(bench, tmp_path):
    assert bench(CASES, "--out", tmp_path / "before").status == 0
    return tmp_path / "before/results.json"


def test_cases_against_a_folder(bench, home):
    summary = bench(CASES, "--json").json
    assert (summary["metrics"]["hit@1"], summary["metrics"]["abstained"], summary["failures"]) == (
        1,
        1,
        [],
    )
    assert not home.exists()


def test_cases_against_ones_own_index(run, bench, household):
    cases = json.dumps([{"query": "chain", "expect": "bicycle.md", "required": True}])
    assert "Nothing is indexed" in bench(cases).out
    run("ingest", household, "--no-vectors")
    assert (outcome := bench(cases)).status == 1
    assert "Vectors are missing" in outcome.out
    run("sync")
    assert bench(cases).status == 0


@pytest.mark.parametrize(
    ("case", "failure"),
    [
        ("{query: chain, forbid: garage/bicycle.md}", "forbidden garage/bicycle.md was found"),
        ("{query: chain, expect: gone.md, required: true}", "gone.md was not found"),
        (
            "{query: chain, expect: garage/bicycle.md, text: saddle, required: true}",
            "was not found",
        ),
        ("{query: bicycle chain, nothing: true, required: true}", "nothing should match"),
        ("{query: chain, forbid: Bicycle.md}", "was found"),
        ("{query: chain, forbid: garage/}", "was found"),
        ("{query: chain, forbid: x, filters: {room: garag}}", "There is no room"),
        ("", "no questions"),
    ],
)
def test_what_fails_a_run(bench, case, failure):
    outcome = bench(f"folder: notes\ncases: [{case}]")
    assert outcome.status == 1
    assert failure in outcome.out


@pytest.mark.parametrize(
    ("case", "reason"),
    [
        ("query: chain, expect: gone.md", "gone.md: not indexed (no source has this name)"),
        ("query: chain, expect: empty.md", "empty.md: not indexed (empty)"),
        ("query: chain, text: saddle", "no drawer holds 'saddle'"),
        ("query: chain, expect: garage/bicycle.md, filters: {room: kitchen}", "filtered out"),
        ("query: chain, expect: 2024-06-01.md, top_k: 1", "bicycle.md:1 with"),
        ("query: chain, expect: 2024-06-01.md, top_k: 1", "2024-06-01.md: outranked"),
        ("query: '\"wet ride\"', expect: 2024-06-01.md", "lacks a quoted phrase"),
    ],
)
def test_why_a_case_missed(bench, household, case, reason):
    household.write("empty.md", "")
    assert (
        reason
        in bench(f"folder: notes\ncases: [{{id: it, {case}}}]", "--case", "it", "--explain").out
    )


@pytest.mark.parametrize(
    ("cases", "message"),
    [
        ("- {id: a, query: x, expects: y}", "case a: 'expects' is not one of"),
        ("- {query: x, text: y}\n- {text: y}", "case 2: 'query' is missing"),
        ("- {query: x}", "case 1: it checks nothing"),
        ("- {id: a, query: x, text: y}\n- {id: a, query: x, text: y}", "another case has this id"),
        ("- {query: x, text: y, filters: {since: soon}}", "case 1: 'soon' is not a date"),
        ("- {id: a, query: x, forbid: y, forbid: z}", "'forbid' is given twice in 'a'"),
        ("- {query: x, text: ' '}", "checks nothing"),
        ("- {query: [x", "line 1"),
    ],
)
def test_a_malformed_case_is_named(bench, cases, message):
    outcome = bench(cases)
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert message in outcome.err


def test_the_gate_fails_on_a_regression_and_lists_the_query(bench, baseline, household, tmp_path):
    assert bench(CASES, "--baseline", baseline).status == 0
    household.write("garage/bicycle.md", "Sold.")
    household.write("garage/saw.md", "The chain needs oil.")
    outcome = bench(CASES, "--baseline", baseline, "--out", tmp_path / "after", "--json")
    assert outcome.status == 1
    assert "hit@1 fell from 1.000 to 0.500." in outcome.json["failures"]
    assert [it["id"] for it in outcome.json["worse"]] == ["bike"]
    assert "&lt;b&gt;oil" in (tmp_path / "after/report.html").read_text("utf-8")
    assert r"\<b\>oil\</b\> \| \`x\`" in (tmp_path / "after/report.md").read_text("utf-8")
    assert bench(CASES, "--baseline", baseline, "--tolerance", 0.9).status == 0


@pytest.mark.parametrize(
    "change",
    [
        {"data": "other"},
        {"suite": "beir"},
        {"metrics": {}},
        {"metrics": {"map": 0}},
        {"metrics": {"hit@1": float("nan")}},
    ],
)
def test_the_gate_fails_when_it_cannot_compare(bench, baseline, change):
    baseline.write_text(json.dumps(json.loads(baseline.read_text()) | change))
    assert bench(CASES, "--baseline", baseline).status == 1


def test_a_baseline_holds_for_its_own_cases_only(bench, baseline):
    outcome = bench(CASES.replace("how hot", "how warm"), "--baseline", baseline)
    assert outcome.status == 1
    assert "other data" in outcome.out


def test_self_prints_figures_and_no_content(run, household, tmp_path):
    run("ingest", household.fill({"code.md": "# Scheduler\n\nThen call start_engine at once."}))
    outcome = run("bench", "self", "--out", tmp_path / "out", "--json")
    by_type = outcome.json["views"]["self/source"]["variants"]["hybrid"]["by_type"]
    assert {kind: it["metrics"]["hit@1"] for kind, it in by_type.items()} == dict.fromkeys(
        ["identifier", "misspelling", "phrase", "title"], 1
    )
    written = outcome.out + "".join(
        file.read_text("utf-8") for file in (tmp_path / "out").iterdir()
    )
    assert not any(
        word in written.lower() for word in ("sourdough", "start_engine", "bicycle", "kitchen")
    )
