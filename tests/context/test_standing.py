import pytest

from recall.context.framing import SHARE
from recall.text.budget import tokens


@pytest.fixture
def teach(memory, agents):
    agents.claude("s1").talk("Never deploy the shop on a Friday.", "Understood.")
    memory.ingest(agents.logs)
    evidence = memory.search("deploy")[0].id

    def teach(text, wing="shop", active=True, **options):
        lesson = memory.lessons.propose(text, wing=wing, evidence=evidence, **options).record
        return memory.lessons.promote(lesson.id) if active else lesson

    return teach


def test_the_projects_active_lessons_lead_once(memory, agents, teach):
    teach("Deploy only before Thursday.")
    teach("Deploy nothing unreviewed.", active=False)
    teach("Deploy seeds in April.", wing="garden")
    pack = memory.context("deploy", folder=agents.shop, wing="shop")
    for found in (pack, memory.resume(folder=agents.shop), memory.resume("shop")):
        assert [it.text for it in found.lessons] == ["Deploy only before Thursday."]
        assert found.text.count("Thursday") == 1
        assert found.text.index("Thursday") < found.text.index("Friday")
        assert "unreviewed" not in found.text


def test_lessons_keep_to_their_share_and_the_weightiest_stay(memory, agents, teach):
    for n in range(12):
        teach(f"Check gauge number {n} before you start the pump.")
    teach("Be honest.", tier="principle")
    found = memory.resume(folder=agents.shop, budget=400)
    lessons = found.text[found.text.index("<recalled ") : found.text.index("</recalled>")]
    assert found.lessons[0].text == "Be honest."
    assert tokens(lessons) <= 400 * SHARE
    assert "Friday" in found.text
    assert found.notes == [f"Only {len(found.lessons)} of the 13 lessons fit this budget."]


def test_a_pack_that_names_an_entity_shows_its_current_facts(memory):
    memory.facts.add("Ana", "lives_in", "Lisbon", since="2019", until="2024")
    memory.facts.add("Ana", "lives_in", "Porto", since="2024")
    pack = memory.context("buy a present for Ana")
    assert [fact.object for fact in pack.facts] == ["Porto"]
    assert (pack.text.count("Porto"), pack.weak) == (1, False)
    assert all("until 2024" in line for line in pack.text.splitlines() if "Lisbon" in line)
