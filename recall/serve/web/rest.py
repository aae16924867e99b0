"""The REST API. Each route has the name, the parameters and the JSON of its command."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from recall.api import Recall
from recall.records import Fact
from recall.reports import Status
from recall.serve.web import parameters
from recall.types import Hit


class Found(BaseModel):
    """`weak` says that nothing matched well. `facts` are those of what the query names."""

    query: str
    results: list[Hit]
    weak: bool
    notes: list[str]
    facts: list[Fact] = []


def routes(memory: Recall, *, read_only: bool) -> APIRouter:
    # A route that returns a response spares a second thread and a walk over its JSON.
    api = APIRouter(prefix="/api")

    @api.get("/search", response_model=Found)
    def search(asked: Annotated[parameters.Search, Query()]) -> JSONResponse:
        """Find passages by keywords and by meaning."""
        return JSONResponse(memory.search(asked.q, **asked.given(but="q")).to_json())

    @api.get("/show")
    def show(asked: Annotated[parameters.Show, Query()]) -> JSONResponse:
        """Read a hit with what surrounds it."""
        return JSONResponse(memory.show(**asked.given()).to_json())

    @api.get("/status", response_model=Status)
    def status(_: Annotated[parameters.Strict, Query()]) -> JSONResponse:
        """What is indexed, and what was skipped."""
        return JSONResponse(memory.status().to_json())

    @api.get("/context")
    def context(asked: Annotated[parameters.Context, Query()]) -> JSONResponse:
        """Pack the most useful passages for a task, with citations."""
        return JSONResponse(memory.context(**asked.given()).to_json())

    @api.get("/resume")
    def resume(asked: Annotated[parameters.Resume, Query()]) -> JSONResponse:
        """Say where work on a project stopped, across agents."""
        return JSONResponse(memory.resume(**asked.given()).to_json())

    @api.get("/related")
    def related(asked: Annotated[parameters.Related, Query()]) -> JSONResponse:
        """Find a hit's similar passages, links, backlinks and tunnels to other wings."""
        return JSONResponse(memory.related(**asked.given()).to_json())

    @api.post("/remember", include_in_schema=not read_only)
    def remember(
        note: parameters.Remember, _: Annotated[parameters.Strict, Query()]
    ) -> JSONResponse:
        """Keep a note."""
        if read_only:
            raise HTTPException(403, "This server was started with --read-only.")
        return JSONResponse(memory.remember(**note.given()).to_json())

    return api
