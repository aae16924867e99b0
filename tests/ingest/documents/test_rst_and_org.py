import pytest

RST = """\
.. _guide:

=========
 Boilers
=========

:Date: 2024-05-08
:tags: home, heat

They heat.

The :func:`bleed` step
======================

Like so::

    Not a title
    -----------

:later: not metadata

----

Deeper
~~~~~~
Open the valve.

Faults
======
None yet.
"""
ORG = """\
:PROPERTIES:
:ID: 1234
:ROAM_ALIASES: "hot box" furnace
:END:
#+TITLE: Boilers
#+filetags: :home:heat:
#+DATE: <2024-05-08 Wed>

* TODO [#A] Call [[https://example.org][the plumber]] [1/2]   :urgent:phone:
:PROPERTIES:
:TITLE: Mr
:END:
He starts at 8.
** Questions
#+begin_src org
#+PRIVATE: true
#+end_src
* Buy a key
* Bleed the radiators
"""


def outline(document):
    return [(it.heading, it.line_start, it.line_end) for it in document.drawers]


def test_rst_levels_follow_the_order_of_adornments(read):
    document = read("b.rst", RST)
    assert outline(document) == [
        ("", 1, 1),
        ("Boilers", 3, 10),
        ("Boilers > The bleed step", 12, 22),
        ("Boilers > The bleed step > Deeper", 24, 26),
        ("Boilers > Faults", 28, 30),
    ]
    assert (document.title, document.date) == ("Boilers", "2024-05-08")
    assert document.properties == {"date": ["2024-05-08"], "tags": ["home, heat"]}
    assert document.tags == ["home", "heat"]


def test_org_keywords_headlines_and_tags(read):
    document = read("b.org", ORG)
    assert outline(document) == [
        ("", 1, 7),
        ("Call the plumber", 9, 13),
        ("Call the plumber > Questions", 14, 17),
        ("", 18, 19),
    ]
    assert (document.title, document.date) == ("Boilers", "2024-05-08")
    assert document.aliases == ["b", "hot box", "furnace"]
    assert document.tags == ["home", "heat", "urgent", "phone"]
    assert "private" not in document.properties


@pytest.mark.parametrize(
    "text",
    [
        "#+PRIVATE: true\nText.",
        "* Late\n  #+private:   true ",
        "#+PROPERTY: private true",
        "#+begin_quote\n#+PRIVATE: true",
        "* A\n  :properties:\n  :Private: true\n  :end:\n",
        "#+begin_src\n* A\n:PROPERTIES:\n:PRIVATE: true\n",
    ],
)
def test_org_privacy_marks_are_properties(read, text):
    assert read("a.org", text).properties == {"private": ["true"]}


def test_logseq_blocks_stay_together_under_their_parent(read):
    page = "#+tags: [[deep work]], log\n* Standup\n** Shipped #release\n"
    page += ":PROPERTIES:\n:id: 1\n:END:\n** Next\n*\n"
    document = read("journals/2024_05_08.org", page)
    assert outline(document) == [("", 1, 1), ("Standup", 2, 7), ("", 8, 8)]
    assert (document.date, document.tags) == ("2024-05-08", ["deep work", "log", "release"])
    assert read("emacs.org", page).tags == []


@pytest.mark.parametrize(("name", "text"), [("b.RST", RST), ("b.ORG", ORG)], ids=["rst", "org"])
def test_windows_files_read_the_same(read, name, text):
    assert read(name, text.replace("\n", "\r\n").encode("utf-16")) == read(name.lower(), text)


def test_private_headings_reach_no_trail(read):
    document = read("a.org", "* Open\n<private>\n* Shut\n</private>\nText.\n")
    assert outline(document) == [("Open", 1, 5)]
