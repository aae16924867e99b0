import json
import random
import zipfile
from contextlib import suppress

import pytest

from recall.errors import UnreadableError
from recall.ingest import readers


class Disk:
    """Writes inputs, and reads them as an ingest does."""

    def __init__(self, root):
        self.root = root

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.encoded(content))
        return readers.File(path, name)

    def log(self, records, name="log.jsonl"):
        return self.write(name, self.lines(records))

    def zip(self, members, name="export.zip"):
        with zipfile.ZipFile(self.root / name, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, content in members.items():
                archive.writestr(member, self.encoded(content))
        return readers.File(self.root / name, name)

    @staticmethod
    def encoded(content):
        return content if isinstance(content, bytes) else json.dumps(content).encode()

    @staticmethod
    def lines(records):
        return "".join(json.dumps(record) + "\n" for record in records).encode()

    @staticmethod
    def read(file):
        return list(readers.read(file))

    def said(self, file):
        return [(turn.speaker, turn.text) for it in self.read(file) for turn in it.turns]

    def until_refused(self, file, reason):
        """The keys that come before the refusal."""
        keys = []
        with pytest.raises(UnreadableError, match=reason):
            keys.extend(transcript.key for transcript in readers.read(file))
        return keys

    @staticmethod
    def merged(transcripts):
        """As the archive merges them: by key, the title, the folder and the turns."""
        archive = {}
        for it in transcripts:
            title, folder, turns = archive.get(it.key, ("", None, {}))
            turns |= {turn.id: turn for turn in it.turns}
            archive[it.key] = (it.title or title, it.folder or folder, turns)
        return {key: (*about, list(turns.values())) for key, (*about, turns) in archive.items()}

    def assert_same_in_instalments(self, records):
        """Cuts the log at random bytes, and keeps the memo as JSON between readings."""
        data = self.lines(records)
        at_once = self.merged(self.read(self.write("log.jsonl", data)))
        assert at_once
        for seed in range(40):
            chance = random.Random(seed)
            cuts = sorted(chance.sample(range(len(data)), chance.randint(1, 30)))
            offset, memo, transcripts = 0, "{}", []
            for cut in [*cuts, len(data)]:
                file = self.write("log.jsonl", data[:cut])
                file.offset, file.memo = offset, json.loads(memo)
                with suppress(UnreadableError):  # too little of the first line to tell by
                    transcripts += self.read(file)
                offset, memo = file.offset, json.dumps(file.memo)
            assert self.merged(transcripts) == at_once, f"seed {seed}"


@pytest.fixture
def disk(tmp_path):
    return Disk(tmp_path)
