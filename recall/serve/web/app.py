"""The application: its routes, and the status that each error gets."""

import mimetypes
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from mcp.server.transport_security import TransportSecuritySettings
from pydantic import BaseModel

from recall import __version__
from recall.api import Recall
from recall.errors import BusyError, NotFoundError, RecallError, UnreachableError, UsageError
from recall.serve.mcp import create_server
from recall.serve.web import page, rest
from recall.serve.web.guard import MAX_BODY_BYTES, refusal

_STATUSES = {NotFoundError: 404, UsageError: 400, BusyError: 503, UnreachableError: 503}


class Refusal(BaseModel):
    detail: str


def create_app(memory: Recall, *, read_only: bool = False) -> FastAPI:
    """It answers anyone: serve it only behind a `Guard`."""
    mcp = create_server(lambda: memory, read_only)
    mcp_app = mcp.streamable_http_app(
        json_response=True,
        stateless_http=True,
        max_request_body_size=MAX_BODY_BYTES,
        # The guard checks Host and Origin for every route.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )
    app = FastAPI(
        title="recall",
        version=__version__,
        docs_url=None,  # both viewers load from a CDN
        redoc_url=None,
        redirect_slashes=False,
        max_body_size=MAX_BODY_BYTES,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        lifespan=lambda _: mcp.session_manager.run(),
        generate_unique_id_function=lambda route: route.name,
        responses={"4XX": {"model": Refusal, "description": "One line that names the cause."}},
        exception_handlers={
            RequestValidationError: _invalid,
            RecallError: _failed,
            OSError: _failed,
        },
    )
    app.router.routes += mcp_app.routes
    app.include_router(rest.routes(memory, read_only=read_only))
    app.include_router(page.routes(memory))
    mimetypes.add_type("text/javascript", ".js")  # some Windows registries say otherwise
    app.mount("/static", StaticFiles(directory=page.STATIC))

    @app.get("/health", openapi_extra={"security": []})
    async def health() -> dict[str, bool]:
        """Answers without the token, and without waiting for the index."""
        return {"ok": True}

    document = app.openapi()
    document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    document["security"] = [{"token": []}]
    return app


async def _invalid(request: Request, error: Any) -> Response:
    fault = error.errors()[0]
    place = [part for part in fault["loc"] if isinstance(part, str)][:2]
    unknown = fault["type"] == "extra_forbidden"
    reason = "There is no such parameter; /openapi.json lists them" if unknown else fault["msg"]
    return refusal(400, f"{place[-1]}: {reason}.")


async def _failed(request: Request, error: Exception) -> Response:
    status = next((it for kind, it in _STATUSES.items() if isinstance(error, kind)), 500)
    return refusal(status, str(error), {"retry-after": "1"} if status == 503 else None)
