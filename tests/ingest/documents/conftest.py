import re

import pytest

from recall.ingest import readers


def scrub(text):
    """Takes out private spans and one kind of key, and keeps every line."""
    text = re.sub(r"(?s)<private>.*?</private>", lambda span: "\n" * span[0].count("\n"), text)
    return re.sub(r"sk-\w{20}", "[key]", text)


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def read(vault, warnings):
    def read(path, content):
        file = readers.File(vault.write(path, content), path, scrub, warnings=warnings)
        (document,) = readers.read(file)
        return document

    return read
