import subprocess
import sys
from importlib.metadata import distribution

import pytest

from recall.embed import calibration, providers
from recall.errors import ModelUnavailableError, UsageError


@pytest.mark.parametrize("name", ["", "minilm", "word2vec:news", "onnx", "openai: ", "ngrams:3"])
def test_a_wrong_name_is_answered_with_the_choices(name, tmp_path):
    with pytest.raises(UsageError, match="ngrams, ollama:NAME, onnx:NAME"):
        providers.load(name, tmp_path)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("onnx:minilm", "OWNER/NAME"), ("static:a/b/c", "OWNER/NAME"), ("onnx:a/b#fp8", "float32")],
)
def test_a_malformed_model_is_refused(name, cause, tmp_path):
    with pytest.raises(UsageError, match=cause):
        providers.load(name, tmp_path)


def test_a_name_means_the_same_in_any_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "owner" / "model").mkdir(parents=True)
    assert providers.load("onnx:owner/model", tmp_path).name == "onnx:owner/model"
    named = providers.load("ONNX:./c#/model#small.onnx", tmp_path).name
    assert named == f"onnx:{tmp_path.resolve() / 'c#' / 'model'}#small.onnx"
    assert providers.load(named, tmp_path).name == named


def test_the_built_in_providers_are_entry_points():
    ours = distribution("recall-vault").entry_points.select(group=providers.GROUP)
    assert {it.name: it.value for it in ours} == providers.BUILT_IN


def test_another_package_adds_a_provider(vault, monkeypatch):
    vault.fill(
        {
            "acme_models.py": "def create(*arguments): return arguments",
            "acme-1.dist-info/METADATA": "Name: acme\nVersion: 1\n",
            "acme-1.dist-info/entry_points.txt": f"[{providers.GROUP}]\n"
            "acme = acme_models:create\nbroken = acme_absent:create\n",
        }
    )
    monkeypatch.syspath_prepend(vault.path)
    assert providers.load("acme:a:b", vault.path, {"k": "v"}) == ("a:b", vault.path, {"k": "v"})
    with pytest.raises(ModelUnavailableError, match="acme_absent"):
        providers.load("broken:model", vault.path)


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    embedder = providers.load("sentence-transformers:owner/model", tmp_path)
    with pytest.raises(ModelUnavailableError, match=r"recall-vault\[sentence-transformers\]"):
        embedder.fetch()


def test_loading_imports_nothing_slow(fetched, models_folder):
    for name in (providers.DEFAULT, providers.MULTILINGUAL):
        fetched(name).embed_query("builds the graph")
    script = """
import pathlib, sys
from recall.embed import providers
folder = pathlib.Path(sys.argv[1])
for name in ("static:a/b", "sentence-transformers:a/b", "onnx:a/b", "ngrams"):
    providers.load(name, folder)
assert "onnxruntime" not in sys.modules
for name in (providers.DEFAULT, providers.MULTILINGUAL):
    (embedder := providers.load(name, folder)).fetch()
    embedder.embed_query("a question")
print(*{"importlib.metadata", "huggingface_hub", "onnx", "torch"} & set(sys.modules), end="")
"""
    assert subprocess.check_output([sys.executable, "-c", script, models_folder]) == b""


@pytest.mark.parametrize(
    ("name", "usual"), [(providers.DEFAULT, 0), ("onnx:intfloat/e5-small-v2", 0.7), ("ngrams", 0)]
)
def test_each_model_has_its_own_cosine_for_unrelated_texts(name, usual, fetched):
    assert calibration.unrelated_cosine(fetched(name)) == pytest.approx(usual, abs=0.05)
