import pytest

from recall import UsageError


def delivered(memory, agent, wing="shop"):
    return [it.text for it in memory.acting_as(agent).handoffs.deliver(agent, "s1", wing)]


def test_each_agent_gets_what_is_for_it_once(memory):
    claude = memory.acting_as("claude-code").handoffs
    claude.send("For Codex.", to="Codex", wing="shop")
    claude.send("For all.", wing="shop")
    assert delivered(memory, "codex", "other") == delivered(memory, "claude-code") == []
    assert delivered(memory, "codex") == ["For Codex.", "For all."]
    assert delivered(memory, "codex") == []
    assert delivered(memory, "gemini") == ["For all."]
    assert list(memory.search("Codex")) == []


def test_a_reply_joins_the_thread_and_goes_to_the_sender(memory):
    claude, codex = (memory.acting_as(it).handoffs for it in ("claude-code", "codex"))
    first = claude.send("Done?", to=["codex", "gemini"], wing="shop")
    reply = codex.send("Yes.", reply_to=first.id)
    last = claude.send("Good.", reply_to=reply.id)
    assert (reply.record.to, reply.record.wing) == (("claude-code",), "shop")
    assert [it.text for it in codex.list(thread=last.id)] == ["Done?", "Yes.", "Good."]
    codex.ack(first.id)
    assert [it.text for it in codex.list("codex")] == ["Good."]
    assert first.id in [it.id for it in memory.handoffs.list()]
    memory.handoffs.ack(first.id)
    assert delivered(memory, "gemini") == []


def test_no_message_is_cut_to_fit_a_hook(memory):
    with pytest.raises(UsageError, match="as a note"):
        memory.handoffs.send("word " * 2000)
    for word in ("one ", "two "):
        memory.handoffs.send(word * 1000, wing="shop")
    assert [len(delivered(memory, "codex")) for _ in range(3)] == [1, 1, 0]


def test_from_the_shell(run):
    sent = run("handoff", "send", "Over to you.", "--to", "codex", "--json").json["id"]
    assert "Over to you." in run("handoff", "list", "--agent", "codex").out
    run("handoff", "ack", sent, "--agent", "codex")
    assert run("handoff", "list", "--json").json == {"handoffs": []}
    assert "acknowledged by codex" in run("handoff", "list", "--all").out


def test_a_confined_agent_gets_its_messages_outside_any_project(memory):
    memory.remember("Something.", wing="shop")
    shop = memory.narrowed("shop")
    shop.handoffs.send("Hello.")
    assert delivered(shop, "codex", None) == ["Hello."]


def test_a_host_answers_to_its_usual_names(memory):
    for name in ("claude", "Claude Code"):
        assert memory.handoffs.send(name, to=name, wing="shop").notes == []
    assert delivered(memory, "claude-code") == ["claude", "Claude Code"]
    assert "No agent called codx" in memory.handoffs.send("Hello.", to="codx").notes[0]
