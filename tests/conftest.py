import json
import subprocess
import sys
from dataclasses import dataclass

import pytest
from hypothesis import settings

from recall import Recall, cli
from recall.embed.providers import DEFAULT
from recall.embed.providers.onnx import Onnx

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


class Recording(Onnx):
    """The real model, with a record of what it was asked to embed."""

    def __init__(self, notes):
        super().__init__(DEFAULT.removeprefix("onnx:"), notes, {})
        self.inputs = []

    def embed(self, texts):
        self.inputs += texts
        return super().embed(texts)


class Vault:
    def __init__(self, path):
        self.path = path
        path.mkdir(parents=True)

    def __fspath__(self):
        return str(self.path)

    def write(self, name, content):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def fill(self, notes):
        for name, content in notes.items():
            self.write(name, content)
        return self

    def names(self, hits):
        prefix = len(str(self.path)) + 1
        return [hit.source[prefix:].replace("\\", "/") for hit in hits]

    def reasons(self, remarks):
        prefix = len(str(self.path)) + 1
        return {remark.path[prefix:].replace("\\", "/"): remark.reason for remark in remarks}


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(scope="session")
def shared_model(tmp_path_factory):
    model = Recording(tmp_path_factory.mktemp("models"))
    model.fetch()
    return model


@pytest.fixture
def model(shared_model):
    shared_model.inputs.clear()
    return shared_model


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test ever reaches the home of the person who runs it."""
    monkeypatch.setenv("RECALL_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def memory(home, model):
    with Recall(home, embedder=model) as opened:
        yield opened


@pytest.fixture
def new_vault(tmp_path):
    return lambda name: Vault(tmp_path.resolve() / name)


@pytest.fixture
def vault(new_vault):
    return new_vault("notes")


@pytest.fixture
def household(vault):
    return vault.fill(
        {
            "kitchen/bread.md": "---\ntags: [baking]\ndate: 2024-03-05\n---\n# Sourdough\n\n"
            "## Starter\n\nFeed the starter with rye flour every morning.\n\n"
            "## Oven\n\nBake at 250 degrees under a lid for twenty minutes.\n",
            "garage/bicycle.md": "# Bicycle\n\nThe chain needs oil after every wet ride."
            " #repair/bike\n",
            "2024-06-01.md": "Paid the dentist; the next check-up is in December.\n",
        }
    )


@pytest.fixture
def run(capsys, shared_model):
    """Runs the command line in this process."""

    def run(*arguments):
        status = cli.run([str(getattr(it, "path", it)) for it in arguments])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def spawn(shared_model):
    """Starts the command line as a process of its own."""
    started = []

    def spawn(*arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        started.append(subprocess.Popen([sys.executable, "-m", "recall", *arguments], **options))
        return started[-1]

    yield spawn
    for process in started:
        process.kill()
        process.communicate()


class Session:
    """A Claude Code transcript that grows."""

    def __init__(self, path, cwd):
        self.path, self.cwd, self.count = path, str(cwd), 0
        path.parent.mkdir(parents=True, exist_ok=True)

    def line(self, role, content):
        self.count += 1
        record = {
            "type": role,
            "uuid": f"u{self.count}",
            "sessionId": self.path.stem,
            "cwd": self.cwd,
            "timestamp": f"2026-03-01T09:{self.count % 60:02}:00Z",
            "message": {"role": role, "content": content},
        }
        return json.dumps(record) + "\n"

    def append(self, text):
        with self.path.open("a", encoding="utf-8") as stream:
            stream.write(text)

    def say(self, *texts):
        for text in texts:
            self.append(self.line(("user", "assistant")[self.count % 2], text))
        return self


@pytest.fixture
def new_session(tmp_path):
    return lambda name="s1", cwd="/src/app": Session(tmp_path.resolve() / f"logs/{name}.jsonl", cwd)


@pytest.fixture
def traces(home):
    """The files of the home in which a word can be read."""
    return lambda word: [
        it.name for it in home.rglob("*") if it.is_file() and word.encode() in _bytes_of(it)
    ]


def _bytes_of(file):
    # In another process: closing a database's file in this one would drop SQLite's locks on it.
    script = "import shutil, sys; shutil.copyfileobj(open(sys.argv[1], 'rb'), sys.stdout.buffer)"
    return subprocess.check_output([sys.executable, "-S", "-c", script, file])
