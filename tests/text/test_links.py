import pytest

from recall.text import links


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("[[A]], [[B|b]], ![[C#Part]], [[D#^x]], | [[E\\|e]] |, [[C#]]", [*"ABCDE", "C#"]),
        ("[a](a%20b.md#x) [b](<c d.md>) [c](e(1).md 'T')", ["a b.md", "c d.md", "e(1).md"]),
        ("[![alt](a.png)](b.md) [label]([[Page]])", ["a.png", "b.md", "Page"]),
        ('[ref]: ./a.md "Title"\n[^1]: note\n[Ana]: said this', ["./a.md"]),
        ("[a](https://x.org/a.md) [b](mailto:a@x.org) [c](#top) [[#Top]] [[1]](#n)", []),
        ("`[[A]]` ``a[0](b)`` \\[[B]]\n- ```\n  [[C]]\n  ```\n[[D]]", ["D"]),
    ],
)
def test_targets(text, targets):
    assert [link.target for link in links.find([text])] == targets


def test_a_block_of_code_may_span_two_parts():
    found = links.find(["````\n[[A]]\n```", "[[B]]", "````\n\n[[C]]"])
    assert [(link.target, link.part, link.line) for link in found] == [("C", 2, 2)]
