import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall.text.analyzer import terms


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("creme brulee", "Crème Brûlée"),
        ("crème", "cre\u0300me"),
        ("strasse", "Straße"),
        ("istanbul", "İstanbul"),
        ("lodz", "Łódź"),
        ("ABC", "ＡＢＣ"),
        ("run", "running"),
        ("cache", "clearCache()"),
        ("server", "HTTPServer"),
        ("load_config", "app.load_config(path)"),
        ("ADR-0042", "see docs/ADR-0042.md"),
        ("3.12.1", "python==3.12.1."),
        ("can't", "I can’t"),
        ("Ana", "Ana's"),
        ("eau", "l'eau"),
        ("книга", "книгами"),
        ("ежик", "ёжик"),
        ("كتاب", "الكِتَاب"),
        ("会议", "明天的会议取消了"),
        ("猫", "我的猫很好"),
        ("회의", "회의에서"),
        ("API", "API를"),
        ("ไทย", "ภาษาไทยง่าย"),
        ("🦊", "a fox🦊"),
    ],
)
def test_a_text_holds_every_term_of_a_query_for_it(query, text):
    wanted = {term for term in terms(query) if not term.endswith("*")}
    assert wanted
    assert wanted <= set(terms(text))


@pytest.mark.parametrize(
    ("one", "other"), [("C++", "C"), ("C#", "C++"), ("3.12", "31.2"), ("काम", "कम")]
)
def test_different_words_keep_a_term_of_their_own(one, other):
    assert set(terms(one)) - set(terms(other))


@given(st.text())
def test_any_text_gives_storable_terms(text):
    assert all(term and "\0" not in term and term.encode() for term in terms(text))
