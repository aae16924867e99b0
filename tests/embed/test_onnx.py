import json
import shutil

import numpy as np
import onnxruntime
import pytest

from recall.embed import providers, recipe, runtime
from recall.embed.tokens import Tokenizer
from recall.errors import ModelUnavailableError

TEXT = "We moved the billing job to a queue, because retries from the cron version charged twice."


@pytest.fixture
def folder(new_vault, published):
    """MiniLM's weights, with no ONNX file and no word on how to use them."""
    folder = new_vault("model")
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        shutil.copyfile(published(name), folder.path / name)
    return folder


def test_a_graph_built_from_weights_agrees_with_the_published_graph(folder, fetched):
    exact = fetched(f"{providers.DEFAULT}#onnx/model.onnx").embed_query(TEXT)
    built = fetched(f"onnx:{folder.path}").embed_query(TEXT)
    assert built == pytest.approx(exact, abs=1e-5)
    assert 0.98 < fetched(f"onnx:{folder.path}#int8").embed_query(TEXT) @ exact < 0.9999


def test_a_models_own_prefixes_pooling_and_window_are_used(folder, fetched, monkeypatch):
    prompts = {"query": "question: ", "document": "note: "}
    folder.write("config_sentence_transformers.json", json.dumps({"prompts": prompts}))
    folder.write("sentence_bert_config.json", '{"max_seq_length": 6}')
    folder.write("1_Pooling/config.json", '{"pooling_mode_cls_token": true}')
    states, run = {}, runtime.run
    monkeypatch.setattr(runtime, "run", lambda it, ids: states.setdefault((*ids,), run(it, ids)))
    embedder, tokenizer = fetched(f"onnx:{folder.path}"), Tokenizer(folder.path / "tokenizer.json")
    query = embedder.embed_query("why")
    embedder.embed(["one two three four"])
    windows = ["question: why", "note: one two", "note: three four"]
    assert list(states) == [(*tokenizer.ids(it),) for it in windows]
    first = next(iter(states.values()))[0]
    assert query == pytest.approx(first / np.linalg.norm(first))


@pytest.mark.parametrize(
    ("model", "prefix"),
    [
        ("intfloat/e5-small-v2", "query: "),
        ("intfloat/multilingual-e5-large", "query: "),
        ("intfloat/multilingual-e5-large-instruct", ""),
        ("nomic-embed-text:latest", "search_query: "),
        ("/e5-small/other", ""),
    ],
)
def test_some_prefixes_are_known_only_by_the_models_name(model, prefix):
    assert recipe.by_name(model).query_prefix == prefix


def test_the_multilingual_model_crosses_languages(fetched):
    embedder = fetched(providers.MULTILINGUAL)
    notes = embedder.embed(["Bake the bread for an hour.", "The bicycle chain needs oil.", TEXT])
    for query in ("자전거 체인에 기름칠하기", "Fahrradkette ölen"):
        assert np.argmax(notes @ embedder.embed_query(query)) == 1
        assert embedder.familiarity(query) == 1


def test_a_home_keeps_to_the_revision_that_it_fetched(tmp_path, monkeypatch):
    name = "onnx:sentence-transformers/all-MiniLM-L6-v2"
    with pytest.raises(ModelUnavailableError, match=r"is missing$"):
        providers.load(name, tmp_path).embed_query(TEXT)
    providers.load(name, tmp_path).fetch()
    monkeypatch.setattr("huggingface_hub.model_info", None)
    (again := providers.load(name, tmp_path)).fetch()
    assert again.embed_query(TEXT).shape == (384,)


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("model.safetensors", None, "has no model.safetensors"),
        ("model.safetensors", "cut short", "cannot be loaded"),
        ("model.onnx", "cut short", "is damaged"),
        ("tokenizer.json", "{", "is damaged"),
        ("config.json", "{", "cannot be loaded"),
        ("config.json", '{"model_type": "t5"}', "t5 .* needs an ONNX file"),
        ("modules.json", '[{"type": "models.Dense"}]', "Dense module"),
        ("1_Pooling/config.json", '{"pooling_mode_lasttoken": true}', "lasttoken pooling"),
    ],
)
def test_a_model_that_cannot_be_used_says_why(folder, fetched, file, content, cause):
    if content:
        folder.write(file, content)
    else:
        (folder.path / file).unlink()
    with pytest.raises(ModelUnavailableError, match=cause) as raised:
        fetched(f"onnx:{folder.path}").embed([TEXT])
    assert "\n" not in str(raised.value)


def test_a_deleted_graph_is_built_again(folder, tmp_path):
    before = providers.load(f"onnx:{folder.path}", tmp_path).embed([TEXT])
    (graph,) = tmp_path.glob("graph-*/model.onnx")
    graph.unlink()
    assert np.array_equal(providers.load(f"onnx:{folder.path}", tmp_path).embed([TEXT]), before)


@pytest.mark.parametrize(("build", "first"), [("", "CPU"), ("#float32", "CUDA")])
def test_a_gpu_is_asked_for_unless_the_graph_is_int8(build, first, tmp_path, monkeypatch):
    asked, create = [], onnxruntime.InferenceSession

    def on_the_cpu(graph, options, wanted):
        asked.extend(wanted)
        return create(graph, options, ["CPUExecutionProvider"])

    available = ["AzureExecutionProvider", "CUDAExecutionProvider", "CPUExecutionProvider"]
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: available)
    monkeypatch.setattr(onnxruntime, "InferenceSession", on_the_cpu)
    (embedder := providers.load(providers.DEFAULT + build, tmp_path)).fetch()
    embedder.embed([TEXT])
    assert asked[0] == f"{first}ExecutionProvider"
