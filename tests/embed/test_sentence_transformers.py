"""That library is also the reference for the `onnx` provider."""

import shutil

import pytest

from recall.embed import providers

library = pytest.importorskip("sentence_transformers")
transformers = pytest.importorskip("transformers")

TEXTS = [
    "Feed the starter with rye flour every morning.",
    "The borrow checker rejects a second mutable reference while the first is alive. " * 5,
]


@pytest.mark.parametrize(
    ("ours", "original"),
    [
        (providers.DEFAULT, "sentence-transformers/all-MiniLM-L6-v2"),
        (providers.MULTILINGUAL, providers.MULTILINGUAL.removeprefix("onnx:")),
        ("onnx:intfloat/e5-small-v2", "intfloat/e5-small-v2"),
    ],
)
def test_the_onnx_providers_vectors_agree_with_it(ours, original, fetched):
    ours, theirs = fetched(ours), fetched(f"sentence-transformers:{original}")
    assert (ours.embed(TEXTS) * theirs.embed(TEXTS)).sum(axis=1).min() > 0.98
    assert ours.embed_query(TEXTS[0]) @ theirs.embed_query(TEXTS[0]) > 0.98
    assert ours.familiarity("Sauerteig 발효") == theirs.familiarity("Sauerteig 발효")


@pytest.mark.parametrize(
    ("family", "pooling"),
    [
        ("bert", "cls"),
        ("roberta", "max"),
        ("xlm-roberta", "mean"),
        ("distilbert", "mean"),
        ("mpnet", "mean"),
    ],
)
def test_each_familys_graph_computes_what_torch_does(family, pooling, tmp_path, published, fetched):
    transformers.set_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
    config = transformers.AutoConfig.for_model(
        family, vocab_size=30522, max_position_embeddings=514, initializer_range=0.3, **sizes
    )
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path)
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copyfile(published(name), tmp_path / name)
    reference = library.SentenceTransformer(str(tmp_path), local_files_only=True)
    reference[1] = type(reference[1])(32, pooling_mode=pooling)
    reference.save(str(tmp_path / "saved"), create_model_card=False)
    texts = [*TEXTS, TEXTS[1] * 3]  # long enough for every one of MPNet's distances
    ours = fetched(f"onnx:{tmp_path / 'saved'}#float32").embed(texts)
    assert ours == pytest.approx(reference.encode(texts, normalize_embeddings=True), abs=1e-4)
