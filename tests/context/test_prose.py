import pytest

from recall.context import prose


@pytest.mark.parametrize(
    "said",
    [
        "We’ve decided to keep SQLite.",
        "I went with a queue, e.g. Redis.",
        "Let's use v2.1 of the API.",
        "我们决定用缓存。",
        "キャッシュを使うことにしました。",
        "캐시를 쓰기로 했습니다.",
    ],
)
def test_a_decision_is_its_own_sentence(said):
    text = f"Tests pass. {said}\nShall we go with more?\n```\n# we decided\n```\n> We chose it."
    assert prose.decisions(text, by_person=False) == [said]


def test_an_order_is_a_decision_only_from_the_person():
    text = "No, use tabs. I don't know why. Never mind. I might walk instead."
    assert prose.decisions(text, by_person=True) == ["No, use tabs."]
    assert prose.decisions(text, by_person=False) == []


@pytest.mark.parametrize(
    ("reply", "left"),
    [
        ("Done:\n- a\n\n## Remaining\n1. **b**\n2. c\n\nChanged:\n- d", ["b", "c"]),
        ("Erledigt:\n- [x] eins\n- [ ] zwei", ["zwei"]),
        ("Here are five things to do on the island during spring:\n1. Swim", []),
        ("It builds. Two tests still fail.", ["Two tests still fail."]),
        ("All done. Nothing remains to do. No test still fails.", []),
        ("已修复。文档尚未更新。", ["文档尚未更新。"]),
        ("남은 작업:\n- 배포", ["배포"]),
    ],
)
def test_loose_ends(reply, left):
    assert list(prose.loose_ends(reply)) == left
