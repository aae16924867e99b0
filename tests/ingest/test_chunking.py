from hypothesis import given
from hypothesis import strategies as st

from recall import Turn
from recall.ingest.chunking import cut_text, cut_turns
from recall.ingest.readers.markdown import read_markdown

PIECES = st.sampled_from(
    [
        *(
            "\n",
            "\n\n",
            "\n# Title\n",
            "\n## Part\n",
            "\n- item ",
            "\n\t- child ",
            "\n```\n",
            "\n> ",
        ),
        *(
            "word " * 70,
            "A sentence ends here. " * 30,
            "会议取消了。" * 60,
            "x" * 3000,
            "é🦊 ",
            "| a | b |\n",
        ),
    ]
)
TEXTS = st.lists(PIECES, max_size=25).map("".join)


def letters(text):
    return "".join(filter(str.isalnum, text))


@given(TEXTS)
def test_nothing_is_lost_and_lines_are_those_of_the_text(text):
    lines = text.split("\n")
    for drawers in (cut_text(text), read_markdown(text, "note", []).drawers):
        assert letters("".join(drawer.text for drawer in drawers)) == letters(text)
        for drawer in drawers:
            assert drawer.text in "\n".join(lines[drawer.line_start - 1 : drawer.line_end])
            assert drawer.text.count("\n") == drawer.line_end - drawer.line_start
            assert len(drawer.text) < 2200


def test_paragraphs_stay_whole():
    paragraphs = [f"Paragraph {name} goes on. " * 25 for name in ("one", "two", "six")]
    assert [it.text for it in cut_text("\n\n".join(paragraphs))] == [
        it.strip() for it in paragraphs
    ]


def test_a_long_paragraph_is_cut_between_sentences():
    drawers = cut_text("This one has a few plain words in it. " * 100)
    assert len(drawers) > 3
    assert all(it.text.startswith("This") and it.text.endswith("it.") for it in drawers)


def test_an_embedded_image_is_left_out_and_the_prose_around_it_kept():
    text = f"Before the picture ![](data:image/png;base64,{'QUJD' * 500_000}) and after it."
    kept = "".join(drawer.text for drawer in cut_text(text))
    assert kept == "Before the picture ![](data:image/png;base64,) and after it."


def test_one_huge_line_is_cut_to_size():
    drawers = cut_text("word " * 200_000)
    assert sum(len(it.text.split()) for it in drawers) == 200_000
    assert max(len(it.text.split()) for it in drawers) <= 256


def test_a_drawer_never_spans_two_turns():
    drawers = cut_turns([Turn("Ana", "Hi."), Turn("Bo", ""), Turn("Ana", "Long story. " * 100)])
    assert [(it.turn, it.speaker) for it in drawers] == [(0, "Ana"), (2, "Ana"), (2, "Ana")]
