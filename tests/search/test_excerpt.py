from recall.search.excerpt import best_lines, excerpt, matches
from recall.search.query import Query


def matched(text, query):
    return [text[start:end] for start, end in matches(text, Query.parse(query))]


def test_matches_keep_their_own_spelling():
    assert matched("The Crèmes of C++ and clearCache", "the creme c++ cache") == [
        "Crèmes",
        "C++",
        "clearCache",
    ]
    assert matched("明天的会议取消了", "会议") == ["会议"]


def test_the_best_lines_come_in_order():
    assert best_lines("oak\n\nnothing\nelm and oak", Query.parse("elm oak"), 2) == [
        (0, "oak"),
        (3, "elm and oak"),
    ]


def test_an_excerpt_is_cut_around_the_most_matches():
    text = "oak " + "filler " * 100 + "elm and oak " + "filler " * 100
    cut = excerpt(text, Query.parse("elm oak"), 80)
    assert "elm and oak" in cut
    assert cut.startswith("…filler")
    assert cut.endswith("filler…")
    assert len(cut) <= 82
