import json

import pytest


class Log:
    """An agent's transcript that grows, with a clock that moves a minute for each record."""

    def __init__(self, path, session, folder, day):
        self.path, self.session, self.folder, self.day = path, session, str(folder), day
        self.count = 0
        path.parent.mkdir(parents=True, exist_ok=True)

    def write(self, **record):
        self.count += 1
        time = f"{self.day}T{9 + self.count // 60:02}:{self.count % 60:02}:00Z"
        with self.path.open("a", encoding="utf-8") as stream:
            stream.write(json.dumps({"timestamp": time, **record}) + "\n")
        return self

    def talk(self, *texts):
        for at, text in enumerate(texts):
            self.say(("user", "assistant")[at % 2], text)
        return self


class Claude(Log):
    def say(self, role, content, **fields):
        fields = {"sessionId": self.session, "uuid": f"{self.path.stem}-{self.count}", **fields}
        if self.path.stem.startswith("agent-"):
            fields |= {"isSidechain": True, "agentId": self.path.stem}
        message = {"role": role, "content": content}
        return self.write(type=role, cwd=self.folder, message=message, **fields)

    def use(self, name, output="ok", **arguments):
        call = f"t{self.count}"
        self.say("assistant", [{"type": "tool_use", "id": call, "name": name, "input": arguments}])
        return self.say("user", [{"type": "tool_result", "tool_use_id": call, "content": output}])


class Codex(Log):
    def say(self, role, text):
        kind = "user_message" if role == "user" else "agent_message"
        return self.write(type="event_msg", payload={"type": kind, "message": text})

    def use(self, name, **arguments):
        call = {"call_id": f"c{self.count}", "name": name, "arguments": json.dumps(arguments)}
        return self.write(type="response_item", payload={"type": "function_call", **call})


class Agents:
    """Writes transcripts of work in the project `shop`, or in another beside it."""

    def __init__(self, top):
        self.logs, self.shop = top / "logs", top / "shop"
        (self.shop / ".git").mkdir(parents=True)
        self.logs.mkdir()

    def claude(self, session, day="2026-03-01", project="shop", file=None):
        path = self.logs / f"{file or session}.jsonl"
        return Claude(path, session, self.shop.with_name(project), day)

    def codex(self, session, day="2026-03-01", **header):
        log = Codex(self.logs / f"rollout-{session}.jsonl", session, self.shop, day)
        return log.write(type="session_meta", payload={"id": session, "cwd": log.folder, **header})


@pytest.fixture
def agents(tmp_path):
    return Agents(tmp_path.resolve())
