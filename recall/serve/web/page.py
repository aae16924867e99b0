"""The routes of the page: its files, and hits and sources made ready to show."""

from pathlib import Path
from typing import Annotated, Any, cast

from fastapi import APIRouter, Query
from fastapi.responses import FileResponse, JSONResponse

from recall.api import Recall
from recall.records import TOP_K, Hit
from recall.search import filters as filtering
from recall.search.filters import FilterOptions
from recall.search.query import Query as ParsedQuery
from recall.serve.web import parameters, rendering
from recall.store.snapshot import Snapshot
from recall.store.timeline import timeline as read_timeline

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
    filters = filtering.parse(cast(FilterOptions, asked.given(but="top_k")))
    reply: dict[str, Any] = {}

    def find() -> list[Hit]:
        with memory.viewing() as view:
            assert isinstance(view, Snapshot)
            allowed = filtering.resolve(filters, view.wings, memory.wings, [])
            found = read_timeline(view, allowed, asked.top_k)
        reply.update(months=found.months, sources=found.sources)
        return found.newest

    hits, notes = memory.current(find)
    return reply | {"results": [rendering.card(hit, None) for hit in hits], "notes": notes}
