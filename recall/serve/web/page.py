"""The routes of the page: its files, and hits and sources made ready to show."""

from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query
from fastapi.responses import FileResponse, JSONResponse

from recall.api import Recall
from recall.search.query import Query as ParsedQuery
from recall.serve.web import parameters, rendering
from recall.types import TOP_K

STATIC = Path(__file__).with_name("static")
REACH = 200  # drawers shown on each side of a hit; links lead on from there


class Browse(parameters.Filtered):
    top_k: parameters.Count = TOP_K


class Open(parameters.Strict):
    id: parameters.DrawerId
    q: str = ""


def routes(memory: Recall) -> APIRouter:
    page = APIRouter(include_in_schema=False)

    @page.get("/")
    def index() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    @page.get("/api/page/hits")
    def hits(asked: Annotated[parameters.Search, Query()]) -> JSONResponse:
        results = memory.search(asked.q, **asked.given(but="q"))
        query = ParsedQuery.parse(asked.q)
        cards = [rendering.card(hit, query) for hit in results]
        return JSONResponse(results.to_json() | {"results": cards})

    @page.get("/api/page/timeline")
    def timeline(asked: Annotated[Browse, Query()]) -> JSONResponse:
        return JSONResponse(_browse(memory, asked))

    @page.get("/api/page/source")
    def source(asked: Annotated[Open, Query()]) -> JSONResponse:
        passage = memory.show(asked.id, neighbors=REACH + 1)
        query = ParsedQuery.parse(asked.q) if asked.q.strip() else None
        at = passage.drawers.index(passage.hit)
        return JSONResponse(
            passage.hit.to_json()
            | {
                "name": rendering.name_of(passage.hit),
                "parts": list(rendering.parts(passage, query)),
                "obsidian": rendering.obsidian_link(passage.hit),
                "earlier": passage.drawers[0].id if at > REACH else None,
                "later": passage.drawers[-1].id if len(passage.drawers) - at > REACH + 1 else None,
            }
        )

    return page


def _browse(memory: Recall, asked: Browse) -> dict[str, Any]:
    if memory.remote:
        return {
            "months": {},
            "results": [],
            "notes": ["A replica has no timeline; type to search."],
        }
    current = memory.timeline(asked.top_k, **asked.given(but="top_k"))
    return {
        "months": current.found.months,
        "sources": current.found.sources,
        "results": [rendering.card(hit, None) for hit in current.hits],
        "notes": current.notes,
    }
