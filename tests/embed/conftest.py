import json
import shutil
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file, save_file

from recall.embed import providers


class Server(ThreadingHTTPServer):
    """Both APIs, on loopback. It gives each of `faults` in turn before it answers properly."""

    def __init__(self, embedder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.embedder, self.faults, self.requests = embedder, [], []
        self.most_texts, self.longest = 2048, 8000
        self.closing = threading.Event()

    def answer(self, path, request):
        texts = request["input"]
        if len(texts) > self.most_texts:
            return 413, {"error": "Payload refused"}
        if not all(texts):
            return 400, {"error": {"message": "An input is empty."}}
        if max(map(len, texts)) > self.longest and not request.get("truncate", "api" in path):
            return 400, {"error": "the input length exceeds the context length"}
        rows = (self.embedder.embed([it[: self.longest] for it in texts]) * 3).tolist()
        data = [{"index": index, "embedding": row} for index, row in enumerate(rows)]
        return 200, {"/api/embed": {"embeddings": rows}, "/embeddings": {"data": data[::-1]}}[path]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append({**request, "key": self.headers["Authorization"]})
        answer = server.faults.pop(0) if server.faults else server.answer(self.path, request)
        if answer == "silence":
            server.closing.wait()
        if answer in ("silence", "hang up"):
            return
        status, body, *headers = answer
        self.send_response(status)
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def new_server(tmp_path, monkeypatch):
    for variable in ("OPENAI_API_KEY", "OLLAMA_API_KEY"):
        monkeypatch.delenv(variable, raising=False)
    started = []

    def start():
        started.append(Server(providers.load("ngrams", tmp_path)))
        threading.Thread(target=started[-1].serve_forever, args=[0.01]).start()
        return started[-1]

    yield start
    for server in started:
        server.closing.set()
        server.shutdown()
        server.server_close()


@pytest.fixture
def server(new_server):
    return new_server()


@pytest.fixture(scope="session")
def models_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("models")


@pytest.fixture(scope="session")
def fetched(models_folder):
    @cache
    def fetched(name):
        embedder = providers.load(name, models_folder)
        embedder.fetch()
        return embedder

    return fetched


@pytest.fixture(scope="session")
def published():
    """The path of a file of MiniLM, as its authors published it."""
    return cache(lambda name: Path(hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", name)))


@pytest.fixture(scope="session")
def static_folder(tmp_path_factory, published):
    """MiniLM's own table of words, in model2vec's format."""
    folder = tmp_path_factory.mktemp("static")
    words = load_file(published("model.safetensors"))["embeddings.word_embeddings.weight"]
    save_file({"embeddings": words.astype(np.float16)}, folder / "model.safetensors")
    shutil.copyfile(published("tokenizer.json"), folder / "tokenizer.json")
    return folder
