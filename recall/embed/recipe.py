"""How a model expects to be used: its prefixes, its pooling and its window."""

import json
import re
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Any

FILES = (
    "config.json",
    "tokenizer_config.json",
    "modules.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
    "1_Pooling/config.json",
)
_POOLINGS = {"mean_tokens": "mean", "cls_token": "cls", "max_tokens": "max"}


@dataclass(frozen=True)
class Recipe:
    query_prefix: str = ""
    passage_prefix: str = ""
    pooling: str = "mean"
    window: int = 512


# What only a model's card states, or what its ONNX exports leave out.
_BY_NAME = {
    r"\be5-(small|base|large)\b(?!-instruct)": Recipe("query: ", "passage: "),
    r"\bbge-(small|base|large)-en\b": Recipe(
        "Represent this sentence for searching relevant passages: ", pooling="cls"
    ),
    r"\bnomic-embed-text\b": Recipe("search_query: ", "search_document: "),
    r"\ball-minilm-l6\b": Recipe(window=256),
}


def by_name(model: str) -> Recipe:
    last = PurePath(model).name.lower()
    return next((it for pattern, it in _BY_NAME.items() if re.search(pattern, last)), Recipe())


def with_prompts(recipe: Recipe, prompts: dict[str, str]) -> Recipe:
    """sentence-transformers' `prompts` replace the prefixes, unless all of them are empty."""
    query, passage = prompts.get("query"), prompts.get("document") or prompts.get("passage")
    if not (query or passage):
        return recipe
    return replace(recipe, query_prefix=query or "", passage_prefix=passage or "")


def read(model: str, files: dict[str, Path]) -> Recipe:
    """From those of `FILES` that the model has. Raises ValueError for what we cannot follow."""
    parsed: list[Any] = [json.loads(files[it].read_bytes()) if it in files else {} for it in FILES]
    config, tokenizer, modules, sentence, library, pooling = parsed
    for kind in (module["type"].rpartition(".")[2] for module in modules):
        if kind not in ("Transformer", "Pooling", "Normalize"):
            raise ValueError(f"its {kind} module needs the sentence-transformers provider")
    usual = with_prompts(by_name(model), library.get("prompts") or {})
    limits = (config.get("max_position_embeddings"), tokenizer.get("model_max_length"))
    window = sentence.get("max_seq_length") or min(filter(None, (usual.window, *limits)))
    return replace(usual, pooling=_pooling(pooling) or usual.pooling, window=int(window))


def _pooling(config: dict[str, Any]) -> str:
    flags = [
        key.removeprefix("pooling_mode_")
        for key, is_on in config.items()
        if key.startswith("pooling_mode_") and is_on
    ]
    mode = str(config.get("pooling_mode") or " and ".join(_POOLINGS.get(it, it) for it in flags))
    if mode not in ("", *_POOLINGS.values()):
        raise ValueError(f"its {mode} pooling needs the sentence-transformers provider")
    return mode
