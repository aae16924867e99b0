"""After any sequence of changes, a home answers as a fresh one of the same sources does."""

import json
import shutil
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule

from recall import Recall, Turn
from recall.embed.providers.ngrams import Ngrams
from recall.store import segments

MODEL = Ngrams("", Path(), {})
NAMES = st.sampled_from(["a.md", "b.md", "c.txt", "d.py", "x/a.md", "x/e.md", "y/z/f.md"])
WORDS = ["oak", "elm", "ash", "yew", "firs", "#tag", "会议", "\n\n## Part\n\n", "moss and " * 120]
TEXTS = st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join)
SEARCHES = [
    *(("oak elm", {"mode": mode}) for mode in ("hybrid", "lexical", "semantic")),
    *((query, {"per_source": 0}) for query in ('"ash yew"', "fir moss", "会议", "part")),
    ("oak", {"kind": "conversation"}),
]


class Home(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp()).resolve()
        self.notes, self.added, self.turns = self.folder / "notes", {}, []
        self.notes.mkdir()
        self.memory = Recall(self.folder / "home", embedder=MODEL)
        self.write("a.md", "oak", True)

    @rule(name=NAMES, text=TEXTS, ingest=st.booleans())
    def write(self, name, text, ingest):
        (self.notes / name).parent.mkdir(parents=True, exist_ok=True)
        (self.notes / name).write_text(text, "utf-8")
        if ingest:
            self.memory.ingest(self.notes)

    @rule(old=NAMES | st.sampled_from(["x", "y"]), new=NAMES | st.sampled_from(["x", "y"]))
    def rename(self, old, new):
        old, new = self.notes / old, self.notes / new
        fits = not new.is_dir() and new.parent.is_dir() and old.is_dir() == (not new.suffix)
        if old.exists() and fits:
            old.replace(new)

    @rule(name=NAMES | st.sampled_from(["x", "y"]))
    def delete(self, name):
        shutil.rmtree(self.notes / name, ignore_errors=True)
        (self.notes / name).unlink(missing_ok=True)

    @rule(id=st.sampled_from("pq"), text=TEXTS, spoken=st.booleans())
    def add(self, id, text, spoken):
        self.added[id] = (text, spoken)
        self.add_to(self.memory, id)

    @rule(text=TEXTS)
    def say(self, text):
        self.turns.append(text)
        record = {"type": "user", "uuid": f"u{len(self.turns)}", "sessionId": "s"}
        with (self.folder / "log.jsonl").open("a") as log:
            print(json.dumps({**record, "message": {"role": "user", "content": text}}), file=log)
        self.memory.ingest(self.folder / "log.jsonl")

    @rule(vectors=st.booleans())
    def sync(self, vectors):
        self.memory.sync(vectors=vectors)

    @rule()
    def merge(self):
        with (index := self.memory.indexer.databases.index).write():
            if listing := segments.listing(index):
                segments.rewrite(index, listing)

    @rule(action=st.sampled_from(["rebuild", "close"]))
    def restart(self, action):
        getattr(self.memory, action)()

    @rule()
    def search(self):
        """It refreshes what it finds, and leaves a snapshot that must follow later changes."""
        self.memory.search("oak elm ash")

    @rule()
    def compare(self):
        self.memory.sync()
        with Recall(tempfile.mkdtemp(dir=self.folder), embedder=MODEL) as fresh:
            fresh.ingest(self.notes, *self.folder.glob("*.jsonl"))
            for id in self.added:
                self.add_to(fresh, id)
            for query, options in SEARCHES:
                ours, theirs = (it.search(query, 20, **options) for it in (self.memory, fresh))
                assert (ours.hits, ours.weak) == (theirs.hits, theirs.weak)
        assert self.memory.verify().ok

    def add_to(self, memory, id):
        text, spoken = self.added[id]
        if spoken:
            memory.add_conversation(id, [Turn("Ana", text), Turn("Bo", "oak?")])
        else:
            memory.add_document(id, text)

    def teardown(self):
        try:
            self.compare()
        finally:
            self.memory.close()
            shutil.rmtree(self.folder)


TestHome = Home.TestCase
TestHome.settings = settings(max_examples=12, stateful_step_count=30)


def test_the_files_level_off_under_every_kind_of_change(home, vault):
    def size_after(rounds):
        with Recall(home, embedder=MODEL) as memory:
            for n in rounds:
                shutil.rmtree(vault.path / str(n - 1), ignore_errors=True)
                vault.fill({f"{n}/{it}.md": f"Moved {it} times. " * 50 for it in range(5)})
                memory.ingest(vault.fill({"edited.md": f"Version{n} of it. " * 200}))
                memory.add_document("replaced", f"Version{n} of it. " * 200)
        return sum(file.stat().st_size for file in home.glob("*.db*"))

    early = size_after(range(20))
    assert size_after(range(20, 120)) <= early * 1.1
