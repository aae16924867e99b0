"""Installing the peers, and the commands that run them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from huggingface_hub import hf_hub_download

from benchmarks.corpora import CACHE
from benchmarks.usual_recipe import FLOAT32_GRAPH, REPOSITORY

LANCEDB_SCRIPT = Path(__file__).with_name("lancedb_script.py")
_REQUIREMENTS = {
    "mempalace": ["mempalace==3.11.0", "tokenizers<1"],
    "lancedb": ["lancedb==0.42.1", "onnxruntime", "tokenizers>=1"],
}
_MODEL_FILES = (
    FLOAT32_GRAPH,
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "vocab.txt",
)
_NO_TELEMETRY = {
    **dict.fromkeys(("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY", "DO_NOT_TRACK"), "1"),
    "ANONYMIZED_TELEMETRY": "False",
}


def program(peer: str, name: str) -> Path:
    folder = CACHE / "peers" / peer
    if not (folder / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", *_REQUIREMENTS[peer]], check=True)
        (folder / "installed").touch()
    return folder / "bin" / name


def model_folder() -> Path:
    return [Path(hf_hub_download(REPOSITORY, name)) for name in _MODEL_FILES][-1].parent


def environment(home: Path) -> dict[str, str]:
    """With the model where MemPalace looks for it, so that it downloads nothing."""
    target, source = home / ".cache/chroma/onnx_models/all-MiniLM-L6-v2/onnx", model_folder()
    target.mkdir(parents=True)
    for name in _MODEL_FILES:
        shutil.copy(source / name, target)
    return {**os.environ, **_NO_TELEMETRY, "HOME": str(home)}
