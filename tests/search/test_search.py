from datetime import date, datetime

import pytest

from recall import Turn, UsageError

NOTES = {
    "adr.md": "Decided in ADR-0042 to keep one queue.",
    "adr-old.md": "ADR 7 and ticket 0042 are older. ADR, ADR and more ADR.",
    "config.md": "Call load_config before anything else.",
    "config-words.md": "How to load the config: load it early, since config matters.",
    "python.md": "Pinned to 3.12.1 for now.",
    "numbers.md": "Chapters 1, 3 and 12.",
    "cant.md": "We can't deploy from src/app without --dry-run.",
    "cpp.md": "The parser is in C++.",
    "csharp.md": "The client is in C#.",
    "c.md": "The driver is in C.",
    "rm.md": "Never run rm -rf here.",
    "meeting.md": "明天的会议取消了",
    "dessert.md": "A crème for Sunday.",
    "russian.md": "Мы купили новые книги.",
    "us.md": "Filing taxes in the US takes a long weekend.",
    "uk.md": "UK taxes: self assessment.",
    "version.md": "Upgraded the server to v2.5 today.",
    "fruit.md": "2 apples and 5 pears",
    "cache.md": "Then clearCache() runs.",
    "person.md": "---\naliases: [The Boss]\nteam: platform\n---\nLikes early meetings.",
}


@pytest.mark.parametrize("mode", ["lexical", "hybrid"])
def test_queries_as_people_type_them(memory, vault, mode):
    memory.ingest(vault.fill(NOTES))
    expected = {
        "US taxes": "us.md",
        "2.5": "version.md",
        '"2.5"': "version.md",
        '"the boss"': "person.md",
        '"team platform"': "person.md",
        "ADR-0042": "adr.md",
        "load_config": "config.md",
        "3.12.1": "python.md",
        '"ADR-0042"': "adr.md",
        '"load_config"': "config.md",
        '"3.12.1"': "python.md",
        "can't": "cant.md",
        "src/app": "cant.md",
        '"--dry-run"': "cant.md",
        "rm -rf": "rm.md",
        "C++": "cpp.md",
        "C#": "csharp.md",
        '"C++"': "cpp.md",
        "cache": "cache.md",
        "会议": "meeting.md",
        "会议 zebra": "meeting.md",
        '"会议取消"': "meeting.md",
        "creme": "dessert.md",
        "книга": "russian.md",
        "boss": "person.md",
        "platform": "person.md",
        'queue" AND (NOT* ^': "adr.md",
        "queue\ud83d\0": "adr.md",
    }
    assert {
        query: vault.names(memory.search(query, mode=mode))[0] for query in expected
    } == expected


def test_meaning_is_found_without_a_shared_word(memory, household):
    memory.ingest(household)
    assert not memory.search("teeth appointment", mode="lexical")
    for mode in ("semantic", "hybrid"):
        assert household.names(memory.search("teeth appointment", mode=mode))[0] == "2024-06-01.md"


def test_a_hit_says_where_it_is(memory, household):
    memory.ingest(household)
    hit = memory.search("how hot should the oven be")[0]
    assert (hit.source, hit.line_start, hit.line_end) == (
        str(household.path / "kitchen/bread.md"),
        11,
        13,
    )
    assert (hit.wing, hit.room, hit.title, hit.heading) == (
        "notes",
        "kitchen",
        "Sourdough",
        "Sourdough > Oven",
    )
    assert (hit.date, hit.turn, hit.speaker) == ("2024-03-05", None, None)
    assert hit.text == "## Oven\n\nBake at 250 degrees under a lid for twenty minutes."


@pytest.mark.parametrize("mode", ["lexical", "semantic", "hybrid"])
def test_a_phrase_must_match(memory, vault, mode):
    notes = {f"{n}.md": f"Or not to be, to be number {n}." for n in range(300)}
    notes |= {
        "wrapped.md": "Many words, and then: *To be*, or\nNOT [to](u) be.",
        "longer.md": "to be or not to bee",
    }
    memory.ingest(vault.fill(notes))
    for query in ('"to be or not to be"', "question “to be or not to be”"):
        assert vault.names(memory.search(query, mode=mode)) == ["wrapped.md"]
    assert not memory.search('"be be"', mode=mode)
    assert len(memory.search('"not to be"', 200, mode=mode)) == 200


def test_one_long_note_does_not_fill_the_page(memory, vault):
    long_note = "".join(f"## Otter {n}\n\nOtter otter.\n\n" for n in range(500))
    memory.ingest(
        vault.fill({"long.md": long_note, "short.md": "We once saw an otter by the old mill."})
    )
    assert vault.names(memory.search("otter")) == ["long.md"] * 3 + ["short.md"]
    assert vault.names(memory.search("otter", per_source=1)) == ["long.md", "short.md"]
    assert vault.names(memory.search("otter", per_source=0)) == ["long.md"] * 10


@pytest.mark.parametrize(
    ("filters", "titles"),
    [
        ({"room": "Garage"}, {"Bicycle"}),
        ({"room": ["garage", "kitchen"], "wing": "NOTES"}, {"Bicycle", "Sourdough"}),
        ({"tag": "#Baking"}, {"Sourdough"}),
        ({"tag": "repair"}, {"Bicycle"}),
        ({"tag": "rep"}, set()),
        ({"tag": ["repair", "baking"]}, set()),
        ({"since": "2024-06"}, {"2024-06-01"}),
        ({"until": "March 2024"}, {"Sourdough"}),
        (
            {"since": date(2024, 3, 5), "until": datetime(2024, 6, 1, 9)},
            {"Sourdough", "2024-06-01"},
        ),
    ],
)
def test_filters(memory, household, filters, titles):
    memory.ingest(household)
    for mode in ("lexical", "semantic"):
        assert {
            hit.title for hit in memory.search("chain starter dentist", mode=mode, **filters)
        } == titles


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ({"kind": "code"}, ["code"]),
        ({"kind": ["note", "code"]}, ["code", "note"]),
        ({"speaker": "ana"}, ["lopes", "silva"]),
        ({"speaker": ["Ana Silva", "assistant"]}, ["assistant", "silva"]),
        ({"agent": "claude-code"}, ["assistant", "user"]),
        ({"path": "*.py"}, ["code"]),
        ({"path": "src/**/*.py"}, ["code"]),
        ({"path": "src"}, ["code"]),
        ({"path": "rc"}, []),
        ({"where": "Status=draft"}, ["note"]),
        ({"where": {"draft": True, "due_by": "2024-05-08", "team": "Red"}}, ["note"]),
        ({"where": ["status=draft", "team=green"]}, []),
    ],
)
def test_filters_across_kinds(memory, vault, new_session, filters, found):
    front = "---\nstatus: Draft\ndraft: true\ndue-by: 2024-05-08\nteam: [red, blue]\n---\n"
    vault.fill({"a.md": f"{front}heron note", "src/a.py": "# heron code"})
    memory.ingest(vault, new_session().say("heron user", "heron assistant").path)
    memory.add_conversation(
        "c", [Turn("Ana Silva", "heron silva"), Turn("Ana Lopes", "heron lopes")]
    )
    assert sorted(hit.text.split()[-1] for hit in memory.search('"heron"', **filters)) == found


def test_a_filter_applies_before_the_top_k(memory):
    for n in range(600):
        memory.add_document(f"loud {n}", f"Heron heron {n}")
    for n in range(5):
        memory.add_document(
            f"quiet {n}", f"Day {n} of the trip, far off, perhaps a heron.", wing="trip"
        )
    assert len(memory.search("heron", mode="lexical", wing="trip")) == 5


def test_a_shorter_page_is_the_start_of_a_longer_one(memory, vault):
    memory.ingest(vault.fill(NOTES))
    assert (
        list(memory.search("which language is it in", 3))
        == list(memory.search("which language is it in", 10))[:3]
    )


@pytest.mark.parametrize(
    ("query", "options", "message"),
    [
        (" ", {}, "empty"),
        ('""', {}, "empty"),
        ("x" * 30_000, {}, "longer than"),
        ("x", {"wing": "ntoes"}, "the nearest is 'notes'"),
        ("x", {"since": "soon"}, "'soon' is not a date"),
        ("x", {"until": "2024-02-30"}, "not in the calendar"),
        ("x", {"since": "2025", "until": "2024"}, "is after"),
        ("x", {"wings": "a"}, "the nearest is 'wing'"),
        ("x", {"kind": "poem"}, "kind"),
        ("x", {"where": "status"}, "KEY=VALUE"),
        ("x", {"top_k": 0}, "top_k"),
        ("x", {"mode": "fuzzy"}, "mode"),
    ],
)
def test_a_wrong_request_is_named(memory, household, query, options, message):
    memory.ingest(household, vectors=False)
    with pytest.raises(UsageError, match=message):
        memory.search(query, **options)
