"""The routes. They take raw bodies: parsing is work for the evaluating processes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.metadata import version

import orjson
from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import JSONResponse

from deemster.engine.core.errors import LimitError
from deemster.engine.core.values import JsonObject
from deemster.messages.answer import rejection
from deemster.service.http import replies
from deemster.service.http.auth import token_check
from deemster.service.http.dispatch import Dispatcher
from deemster.service.http.openapi import document
from deemster.service.http.settings import HttpSettings


def create_app(settings: HttpSettings, standards: JsonObject) -> FastAPI:
    """`standards` has the `thresholds` and `banks` for a piece that brings none."""
    dispatcher = Dispatcher(settings)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        try:
            await dispatcher.start()
            yield
        finally:
            dispatcher.stop()

    app = FastAPI(
        title="deemster",
        summary="Deterministic evaluation: the same input gives the same verdict.",
        version=version("deemster"),
        lifespan=lifespan,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    token = settings.bearer_token
    app.include_router(
        _evaluations(dispatcher, {name: orjson.dumps(value) for name, value in standards.items()}),
        dependencies=[Depends(token_check(token))] if token else [],
    )

    @app.get("/healthz")
    async def health() -> dict[str, bool]:
        """Answers while the server runs. It needs no token."""
        return {"ok": True}

    outline = app.openapi
    app.openapi = cache(lambda: document(outline()))  # type: ignore[method-assign]
    return app


def _evaluations(dispatcher: Dispatcher, standards: replies.Standards) -> APIRouter:
    router = APIRouter()

    async def score(request: Request, route: replies.Route) -> Response:
        try:
            return await dispatcher.respond(request, route, standards)
        except LimitError as error:
            raise HTTPException(413, str(error)) from None

    @router.post("/v1/evaluations")
    async def evaluate_request(request: Request) -> Response:
        """Answer a request of any kind, exactly as a worker on its stream would."""
        try:
            return await dispatcher.respond(request, replies.evaluate_any, {})
        except LimitError as error:
            return JSONResponse(rejection(error.code, error.errors), 413)

    @router.post("/evaluate")
    async def score_piece(request: Request) -> Response:
        """Score a piece by the server's thresholds and banks. A piece that fails is still `ok`."""
        return await score(request, replies.evaluate_piece)

    @router.post("/evaluate/batch")
    async def score_batch(request: Request) -> Response:
        """Score pieces in order. One that cannot be evaluated is named in `errors` instead."""
        return await score(request, replies.evaluate_batch)

    return router
