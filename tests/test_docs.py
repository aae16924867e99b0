"""The manual is run. A `sh` or `python` block must succeed, in order, in a new user's home.

A `shell` block needs something that a test cannot have, so only its commands' options are checked.
"""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main
from huggingface_hub.constants import HF_HUB_CACHE

from recall import config
from recall.commands.app import create_app

TOP = Path(__file__).parent.parent
PAGES = sorted([*TOP.glob("*.md"), *TOP.glob("docs/*.md")])


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    return [(language, text) for language, text in found if language in languages]


@pytest.mark.parametrize(
    "page", [it for it in PAGES if blocks(it, "sh", "python")], ids=lambda page: page.stem
)
def test_the_examples_run(page, tmp_path, shared_model):
    shutil.copytree(TOP / "benchmarks/sample", tmp_path / "notes")
    subprocess.run(["git", "init", "-q", tmp_path / "shop"], check=True)
    inherited = {name: it for name, it in os.environ.items() if name.startswith(("HF_", "SSL_"))}
    environment = inherited | {
        "HOME": str(tmp_path),
        "HF_HUB_CACHE": HF_HUB_CACHE,
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}",
    }
    first = "recall ingest ~/notes" if page.stem not in ("README", "guide") else "true"
    for language, text in [("sh", first), *blocks(page, "sh", "python")]:
        program = ["bash", "-eo", "pipefail"] if language == "sh" else [sys.executable]
        done = subprocess.run(
            [*program, "-c", text],
            cwd=tmp_path / "shop",
            env=environment,
            input="y\n",
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, f"{text}\n{done.stderr}"


def test_every_command_and_option_that_is_named_exists():
    top = typer.main.get_command(create_app())
    for page in PAGES:
        lines = [it for _, text in blocks(page, "shell") for it in text.split("\n")]
        lines += re.findall(r"`(recall [a-z][^`]*)`", page.read_text("utf-8"))
        for line in (it for it in lines if it.startswith("recall ")):
            command, words = top, shlex.split(line, comments=True)[1:]
            while words and not words[0].startswith("-") and hasattr(command, "commands"):
                assert words[0] in command.commands, (page.name, line)
                command = command.commands[words.pop(0)]
            known = {name for it in command.params for name in it.opts + it.secondary_opts}
            named = {word for word in words if word.startswith("--")}
            assert named <= known | {"--help"}, (page.name, line)


def test_the_settings_shown_are_valid(home):
    home.mkdir()
    shown = [
        text for page in PAGES for _, text in blocks(page, "toml") if "mcp_servers" not in text
    ]
    assert shown
    for text in shown:
        (home / config.FILE).write_text(text, "utf-8")
        assert config.load(home) != config.Config()


def test_every_link_leads_somewhere():
    for page in PAGES:
        prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings]
                assert anchor in anchors, (page.name, path, anchor)


def test_the_command_reference_is_current():
    reference = runpy.run_path(str(TOP / "docs/commands.py"))["reference"]()
    assert reference == (TOP / "docs/commands.md").read_text("utf-8"), "run `make docs`"
