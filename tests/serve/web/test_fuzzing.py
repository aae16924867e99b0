"""Schemathesis makes requests from the OpenAPI document, valid and not, and checks the replies."""

import os
import subprocess
import sys
from pathlib import Path

from recall import Turn

EXAMPLES = os.environ.get("RECALL_FUZZ_EXAMPLES", "25")
# Or hardly a request would get past "there is no such wing".
KNOWN_VALUES = """
[dictionaries]
ids.values = {ids}
wings.values = ["notes"]
dates.values = ["2024", "2024-03-05", "9999-12-31", "0001-01-01", "last week"]

[parameters]
"query.id" = {{ dictionary = "ids", probability = 0.9 }}
"query.since" = {{ dictionary = "dates", probability = 0.9 }}
"query.until" = {{ dictionary = "dates", probability = 0.9 }}
"query.name" = {{ dictionary = "wings", probability = 0.5 }}
"""


def test_no_request_breaks_the_server_or_its_document(memory, household, serve, tmp_path):
    memory.ingest(household)
    memory.add_conversation(
        "chat", [Turn("user", "Oil the chain.")], wing="notes", date="2024-05-08"
    )
    ids = [hit.id for hit in memory.search("chain")]
    (tmp_path / "schemathesis.toml").write_text(KNOWN_VALUES.format(ids=ids))
    client = serve(memory)
    run = subprocess.run(
        [
            *(Path(sys.executable).with_name("schemathesis"), "run"),
            str(client.base_url.join("/openapi.json")),
            *("--header", f"Authorization: Bearer {client.token}"),
            *("--seed", "1", "--max-examples", EXAMPLES, "--generation-database", "none"),
            *("--phases", "fuzzing"),
            # A schema cannot say which wings exist, or what is a date.
            *("--checks", "all", "--exclude-checks", "positive_data_acceptance"),
        ],
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert memory.verify().ok
