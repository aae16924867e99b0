from datetime import date

import pytest

from recall import RecallError, UsageError


def objects(facts):
    return [fact.object for fact in facts]


def test_facts_hold_from_their_first_day_until_their_end(memory):
    porto = memory.facts.add("Ana", "lives_in", "Porto", since="2021")
    memory.facts.add("ana", "Lives in", "Lisbon", since="1 May 2024", replaces=porto.id)
    on = {"2020-12-31": [], "2021-01-01": ["Porto"], "2024-04-30": ["Porto"], "2024-05": ["Lisbon"]}
    assert {day: objects(memory.facts.list(as_of=day)) for day in on} == on
    assert objects(memory.facts.timeline("ANA")) == ["Porto", "Lisbon"]
    assert objects(memory.facts.timeline("porto")) == ["Porto"]
    assert memory.facts.end("Ana", "lives_in").until == date.today().isoformat()
    assert memory.facts.list() == []
    assert memory.facts.add("Ana", "lives_in", "Porto").new


def test_a_second_object_is_pointed_out_and_ends_nothing(memory):
    first = memory.facts.add("Ana", "speaks", "Czech")
    assert first.id in memory.facts.add("Ana", "speaks", "Dutch").notes[0]
    assert not memory.facts.add("ANA", "speaks", "czech").new
    with pytest.raises(UsageError, match="Several"):
        memory.facts.end("Ana", "speaks")
    memory.facts.end("Ana", "speaks", "dutch")
    assert objects(memory.facts.list()) == ["Czech"]


def test_a_search_shows_the_current_facts_of_what_it_names(memory, home):
    eyes = memory.facts.add("Mara Voss", "eyes", "green")
    memory.facts.add("Mara Voss", "lives_in", "Porto", until="2020")
    memory.facts.add("Ivo", "married_to", "Mara Voss")
    memory.facts.add("张伟", "住在", "北京", wing="other")
    assert objects(memory.search("What of mara voss's past?").facts) == ["green", "Mara Voss"]
    assert objects(memory.search("张伟在哪里").facts) == ["北京"]
    assert memory.search("张伟", wing="default").facts == memory.search("green tea").facts == ()
    file = home / f"memory/facts/{eyes.id}.md"
    file.write_text(file.read_text().replace("green", "grey"))
    found = memory.search("Mara Voss", kind="code").to_json()
    assert found["facts"][0]["object"] == "grey"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"since": "2024", "until": "2023"}, "before it starts"),
        ({"since": "01/02/2024"}, "day first or month first"),
        ({"until": "soon"}, "no date"),
        ({"evidence": "0123456789abcdef"}, "no drawer"),
    ],
)
def test_a_bad_fact_is_refused(memory, options, message):
    with pytest.raises(RecallError, match=message):
        memory.facts.add("Ana", "lives_in", "Porto", **options)
    assert memory.facts.timeline() == []


def test_from_the_shell(run):
    cited = run("remember", "Ana moved.", "--json").json["id"]
    run("fact", "add", "Ana", "lives_in", "Porto", "--since", "2021", "--evidence", cited)
    assert "Fact: Ana lives in Porto" in run("search", "Ana").out
    run("fact", "end", "Ana", "lives_in", "--until", "2023")
    assert run("fact", "list", "--json").json == {"facts": []}
    assert cited in run("fact", "list", "--as-of", "2022").out
    assert "until 2023-01-01" in run("fact", "timeline", "Ana").out


def test_a_name_may_start_with_an_article(memory):
    memory.facts.add("The Hague", "country", "Netherlands")
    assert not memory.check("The Hague is lovely.").findings


def test_an_ended_fact_is_history(memory):
    memory.facts.add("Ana Silva", "lives_in", "Porto", until="yesterday")
    assert not memory.search("Porto")
    assert objects(memory.facts.timeline("ana")) == ["Porto"]
