import json
import lzma
import shutil

import ir_measures
import pytest

from recall.embed.providers.onnx import Onnx
from recall.eval.suites import SUITES


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture
def beir(vault):
    texts = ["Bees pollinate flowers.", "Volcanoes erupt lava.", "Lava lamps hold wax."]
    queries = ["what do bees do", "lava lamps", "never judged"]
    return vault.fill(
        {
            "corpus.jsonl": lines(
                *({"_id": f"d{n}", "title": "", "text": it} for n, it in enumerate(texts))
            ),
            "queries.jsonl": lines(*({"_id": f"q{n}", "text": it} for n, it in enumerate(queries))),
            "qrels/test.tsv": "query-id\tcorpus-id\tscore\r\n"
            "q0\td0\t1\r\n\r\nq1\td1\t2\r\nq1\td0\t0\r\n",
        }
    )


def longmemeval_record(question_id, answering_role):
    sessions = [
        [
            {"role": "user", "content": "Suggest a film."},
            {"role": "assistant", "content": "Try a western."},
        ],
        [
            {
                "role": "assistant",
                "content": "Call the dog Biscuit.",
                "has_answer": answering_role == "assistant",
            },
            {
                "role": "user",
                "content": "My dog is a beagle.",
                "has_answer": answering_role == "user",
            },
        ],
    ]
    return {
        "question_id": question_id,
        "question_type": f"single-session-{answering_role}",
        "question": "What breed is my dog?",
        "question_date": "2023/05/30 (Tue) 23:40",
        "answer": 42,
        "answer_session_ids": ["answer_1"],
        "haystack_session_ids": ["filler", "answer_1"],
        "haystack_dates": ["2023/05/20 (Sat) 02:21", "2023/05/21 (Sun) 09:00"],
        "haystack_sessions": sessions,
    }


def test_beir_with_its_reports(run, beir, tmp_path, home):
    out = tmp_path / "out"
    outcome = run("bench", "beir", "--data", beir, "--out", out, "--json")
    assert (outcome.status, outcome.json["questions"]) == (0, 2)
    assert outcome.json["metrics"]["mrr@10"] == 0.75
    assert list(outcome.json["views"]["beir/document"]["variants"]) == [
        "hybrid",
        "lexical",
        "semantic",
    ]
    assert json.loads((out / "results.json").read_text()) == outcome.json
    assert "| hybrid | 0.500 |" in (out / "report.md").read_text()
    page = (out / "report.html").read_text("utf-8")
    assert "<svg" in page
    assert "http" not in page
    trec = ir_measures.read_trec_run(str(out / "beir-document.trec"))
    (ndcg,) = ir_measures.calc_aggregate(
        [ir_measures.nDCG @ 10], {"q0": {"d0": 1}, "q1": {"d1": 2}}, trec
    ).values()
    assert outcome.json["metrics"]["ndcg@10"] == pytest.approx(ndcg, abs=1e-4)
    assert not home.exists()


def test_a_second_run_reuses_the_embeddings_and_agrees(run, beir, tmp_path, monkeypatch):
    first = run("bench", "beir", "--data", beir, "--json")
    (tmp_path / "baseline.json").write_text(first.out)
    monkeypatch.setattr(Onnx, "embed", None)
    packed = shutil.make_archive(tmp_path / "set", "xztar", beir.path.parent, beir.path.name)
    second = run(
        "bench",
        "beir",
        "--data",
        packed,
        "--baseline",
        tmp_path / "baseline.json",
        "--tolerance",
        0,
        "--json",
    )
    assert (second.status, second.json["metrics"]) == (0, first.json["metrics"])


def test_ablation_and_limit(run, beir):
    view = run("bench", "beir", "--data", beir, "--ablate", "--limit", 1, "--json").json["views"][
        "beir/document"
    ]
    assert view["questions"] == 1
    assert "without coverage" in view["variants"]


def test_longmemeval_keeps_labels_out_and_protocols_apart(run, tmp_path):
    records = [
        longmemeval_record(*it) for it in (("a", "user"), ("b", "assistant"), ("c_abs", "user"))
    ]
    (data := tmp_path / "set.json.xz").write_bytes(lzma.compress(json.dumps(records).encode()))
    all_turns, official = SUITES["longmemeval"](data)
    assert "answer" not in repr([it.items for it in [*all_turns.haystacks, *official.haystacks]])
    assert [(len(it.turns), it.date) for it in official.haystacks[0].items] == [(1, None)] * 2
    assert official.haystacks[0].questions[0].relevant == {
        "conversation": {"s1": 1},
        "turn": {"s1#0": 1},
    }

    views = run("bench", "longmemeval", "--data", data, "--json").json["views"]
    assert {name: view["questions"] for name, view in views.items()} == {
        "all-turns/conversation": 2,
        "all-turns/turn": 2,
        "official/conversation": 1,
        "official/turn": 1,
    }
    assert views["official/turn"]["variants"]["hybrid"]["metrics"]["ndcg_any@5"] == 1


def test_locomo_leaves_out_adversarial_and_flawed_questions(run, tmp_path):
    turns = [
        {"speaker": "Ana", "dia_id": "D1:1", "text": "Hello!"},
        {"speaker": "Bo", "dia_id": "D1:2", "text": "Look!", "blip_caption": "a photo of a kayak"},
    ]
    asked = [(4, ["D1:2"]), (5, ["D1:2"]), (1, []), (2, ["D1:2; D1:1"])]
    sample = {
        "conversation": {"session_1": turns, "session_1_date_time": "1:56 pm on 8 May, 2023"},
        "qa": [
            {"question": "Who has a kayak?", "category": it, "evidence": evidence}
            for it, evidence in asked
        ],
    }
    (data := tmp_path / "set.json").write_text(json.dumps([sample]))
    summary = run("bench", "locomo", "--data", data, "--json").json
    assert (summary["questions"], summary["metrics"]["hit@1"]) == (1, 1)


@pytest.mark.parametrize(
    ("suite", "file", "content", "message"),
    [
        (
            "beir",
            "corpus.jsonl",
            '{"_id": "a", "text": "x"}\n{"_id": "b"}',
            "corpus.jsonl, line 2: 'text' is missing",
        ),
        ("beir", "queries.jsonl", "{oops", "queries.jsonl, line 1"),
        ("beir", "qrels/test.tsv", "q9\td0\t1", "line 1: there is no query 'q9'"),
        ("locomo", "set.json", '[{"qa": []}]', "record 1: 'conversation' is missing"),
        ("locomo", "set.json.xz", "not packed", "Cannot read"),
        ("longmemeval", "set.json", "{}", "expected a list"),
        (
            "longmemeval",
            "set.json",
            json.dumps([longmemeval_record("a", "user"), {"question_id": "b"}]),
            "record 2",
        ),
    ],
)
def test_a_malformed_file_names_the_record(run, beir, suite, file, content, message):
    written = beir.write(file, content)
    outcome = run("bench", suite, "--data", beir if suite == "beir" else written)
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert message in outcome.err
