import pytest

from recall.errors import UnreadableError
from recall.ingest import readers

NOTE = """\
---
title: Crème brûlée
aliases: [burnt cream]
tags: [dessert, french]
date: 2024-05-08
---

Whisk the yolks.

## Torch

Melt the sugar. #fire
"""


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def read(vault, warnings):
    def read(content, path="note.md"):
        (document,) = readers.read(
            readers.File(vault.write(path, content), path, warnings=warnings)
        )
        return document

    return read


def outline(document):
    return [(it.heading, it.line_start, it.line_end) for it in document.drawers]


def test_a_note_with_front_matter(read, warnings):
    note = read(NOTE)
    assert (note.title, note.date) == ("Crème brûlée", "2024-05-08")
    assert (note.aliases, note.tags) == (["note", "burnt cream"], ["dessert", "french", "fire"])
    assert outline(note) == [("", 8, 8), ("Torch", 10, 12)]
    assert not warnings


@pytest.mark.parametrize(
    "saved",
    [
        NOTE.replace("\n", "\r\n").encode(),
        NOTE.replace("\n", "\r").encode(),
        NOTE.encode("utf-8-sig"),
        NOTE.encode("utf-16"),
        NOTE.rstrip().encode(),
    ],
)
def test_however_it_was_saved(saved, read):
    assert read(saved, "note.MD") == read(NOTE)


@pytest.mark.parametrize(
    ("line", "tags"),
    [
        ("Tags: a, b", ["a", "b"]),
        ("tag: '#a'", ["a"]),
        ("tags: #a #b", ["a", "b"]),
        ("tags: a b", ["a", "b"]),
        ("tags: [no, 1.10]", ["no", "1.10"]),
        ("tags:\n  - a\n  -\n  - '#b'", ["a", "b"]),
        ("tags: [C#, '#b']", ["C#", "b"]),
        ("tags: [[Two words]]", ["Two words"]),
        ("tags:", []),
        ('{"tags": ["a"]}', ["a"]),
    ],
)
def test_ways_to_write_tags(line, tags, read):
    assert read(f"---\n{line}\n---\nBody").tags == tags


def test_what_is_and_is_not_an_inline_tag(read):
    text = "# Head #no\n\n#a/b-c #1984 #日本 `#code` http://x.org/#part"
    text += " [#link](u) #[[two words]] x#y\n\n```\n#fence\n```"
    assert read(text).tags == ["a/b-c", "日本", "two words"]


@pytest.mark.parametrize(
    ("front", "cause"),
    [
        ("---\ntitle: *Draft*\ntags: [a]\n---", "not valid YAML"),
        ("---\ntitle: Never closed", "no closing"),
        ("---\ndate: 2024-13-01\n---", "not in the calendar"),
        ("---\ndate: 01/02/2024\n---", "day first or month first"),
        ("---\nx: " + "[" * 5000 + "\n---", "not valid YAML"),
    ],
)
def test_broken_front_matter_gets_a_warning_and_the_body_is_read(front, cause, read, warnings):
    note = read(f"{front}\n\nThe body.")
    assert cause in warnings[0]
    assert note.drawers[-1].text.endswith("The body.")
    assert note.date is None


def test_a_comma_within_an_alias_and_an_old_date(read):
    note = read('---\naliases: ["Smith, John"]\ndate: 1887-05-01\n---\nBody')
    assert (note.aliases, note.date) == (["Smith, John"], "1887-05-01")


def test_a_template_is_read(read):
    note = read("---\ntitle: {{title}}\ndate: {{date}}\n---\nBody", "Daily.md")
    assert (note.title, note.date, note.drawers[0].text) == ("Daily", None, "Body")


def test_text_between_two_rules_is_not_front_matter(read):
    assert "Just words" in read("---\nJust words\n---\nMore").drawers[0].text


def test_front_matter_with_fields_of_its_own_is_a_drawer(read):
    note = read("---\nhost: db7.example.com\n---\nBody")
    assert outline(note) == [("", 1, 3), ("", 4, 4)]


def test_no_section_starts_in_a_fence_and_a_bare_title_is_no_drawer(read):
    note = read("\n\n# Guide\n## Setup\n\n```sh\n# install\nmake\n```\n\nUse\n---\nRun it.")
    assert note.title == "Guide"
    assert outline(note) == [("Guide > Setup", 3, 9), ("Guide > Use", 11, 13)]


def test_a_logseq_page(read):
    page = read(
        "title:: Real name\nalias:: [[Other, name]], third\ntags:: two words, [[b]]\n\n"
        "- ## Usage\n\t- First\n\t  id:: 5feb30e3-fedc-4c2a-aa03-b44020c21c68\n\t-\n"
        "\t- ```\n\t  # not a heading\n\t  ```\n"
        "- ## Limits\n\t- Few\n\t\t- ### Deep\n\t\t\t- Inner\n\t- Outer\n",
        "pages/a___b.md",
    )
    assert (page.title, page.aliases) == ("Real name", ["a/b", "Other, name", "third"])
    assert set(page.tags) == {"two words", "b"}
    assert outline(page) == [
        ("", 1, 3),
        ("Usage", 5, 11),
        ("Limits", 12, 13),
        ("Limits > Deep", 14, 15),
        ("Limits", 16, 16),
    ]


@pytest.mark.parametrize(
    "path",
    ["journals/2026_05_01.md", "2026-05-01.txt", "2026/May/2026-May-01.md", "log/2026/05/01.md"],
)
def test_a_daily_note_is_dated_by_its_name(path, read):
    assert read("Rain.", path).date == "2026-05-01"


def test_a_drawing_keeps_its_words_only(read):
    note = read(
        "---\nexcalidraw-plugin: parsed\n---\n## Text Elements\nLoad balancer ^a1\n\n"
        "%%\n## Drawing\n```compressed-json\nN4KAkARALg\n```\n%%",
        "Plan.excalidraw.md",
    )
    assert note.title == "Plan"
    assert [it.text for it in note.drawers] == ["## Text Elements\nLoad balancer ^a1"]


def test_a_byte_that_does_not_decode_is_replaced_and_reported(read, warnings):
    note = read(b"caf\xe9 au lait", "note.md")
    assert note.drawers[0].text == "caf\ufffd au lait"
    assert "not UTF-8" in warnings[0]
    warnings.clear()
    read("A real \ufffd character")
    assert not warnings


def test_a_stray_null_character_costs_no_note(memory, vault):
    vault.write(
        "a.md", "The heron\0 left the old mill pond again, and flew to the coast." + "\0" * 99
    )
    assert "null" in memory.ingest(vault).warnings[0].reason
    assert memory.search("heron")[0].text.startswith("The heron left")


def test_a_file_that_is_not_text(read):
    with pytest.raises(UnreadableError, match="not text"):
        read(b"\x89PNG\0\0")
