import pytest


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch, shared_model):
    """A person's folder with no host's files in it, and a project to work in."""
    from huggingface_hub import constants

    folder = tmp_path / "user"
    (folder / "project").mkdir(parents=True)
    monkeypatch.setenv("HF_HUB_CACHE", constants.HF_HUB_CACHE)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("platformdirs.user_config_path", lambda name, *_, **__: folder / name)
    monkeypatch.chdir(folder / "project")
    return folder


@pytest.fixture
def write(user):
    def write(name, content):
        (file := user / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    return write
