import numpy as np
import pytest
from safetensors.numpy import save_file

from recall.embed.tokens import Tokenizer
from recall.errors import ModelUnavailableError

VOCABULARY = 30522


@pytest.fixture
def static(vault, published, fetched):
    def static(**tensors):
        vault.write("tokenizer.json", published("tokenizer.json").read_bytes())
        save_file(tensors, vault.path / "model.safetensors")
        return fetched(f"static:{vault.path}")

    return static


def test_a_vector_is_the_weighted_mean_of_the_known_tokens_rows(static, published):
    tea, milk = Tokenizer(published("tokenizer.json")).ids("tea milk", framed=False)
    mapping, weights = np.full(VOCABULARY, 2), np.ones(VOCABULARY, np.float32)
    mapping[[tea, milk]], weights[milk] = (0, 1), 2
    embedder = static(embeddings=np.eye(3, dtype=np.int8), mapping=mapping, weights=weights)
    assert embedder.embed_query("tea milk tea 🙂 milk tea") == pytest.approx([0.6, 0.8, 0])


@pytest.mark.parametrize(
    ("tensors", "cause"),
    [
        ({"layers": np.ones(3)}, "not in model2vec's format"),
        ({"embeddings": np.ones((5, 3))}, "not in model2vec's format"),
        ({"embeddings": np.full((VOCABULARY, 3), np.nan)}, "not finite"),
    ],
)
def test_a_wrong_table_is_refused(static, tensors, cause):
    with pytest.raises(ModelUnavailableError, match=cause):
        static(**tensors).embed(["tea"])
