"""The HTTP service's routes and limits. No review reaches a log or an error message."""

import asyncio
import json
import logging
import traceback
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from importlib.metadata import version

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi_offline import FastAPIOffline
from pydantic import ValidationError
from starlette.requests import ClientDisconnect

from aspectra.formats import result_to_json
from aspectra.pipeline import Model, batches
from aspectra.records import Review
from aspectra.server.batching import BATCH_TEXTS, Batcher, Records
from aspectra.server.schema import Refusal, Results, Texts

logger = logging.getLogger(__name__)

_SHAPE = 'Send JSON in UTF-8, like {"texts": ["Great soup."]}.'
_RETRY_SECONDS = 1


@dataclass(frozen=True, slots=True)
class Limits:
    """``queue`` counts the requests being received, waiting or being analysed, so it also bounds memory."""

    body_bytes: int
    texts: int
    queue: int
    # One text cannot be interrupted, so this bounds how long a thread is lost to a client that has left.
    text_characters: int
    body_seconds: float = 30


class _Analyzer:
    """Answers requests on one pool of threads. Only the event loop touches the count, so it needs no lock."""

    def __init__(self, model: Model, limits: Limits) -> None:
        self._model, self._limits, self._admitted = model, limits, 0
        self._batcher = Batcher(self._analyze, model.threads)

    async def analyze(self, request: Request) -> Response:
        """Find the opinions in each text."""
        if self._admitted >= self._limits.queue:
            raise HTTPException(503, "The queue is full. Try again shortly.", {"Retry-After": str(_RETRY_SECONDS)})
        self._admitted += 1
        try:
            results = await self._results(_texts(await _body(request, self._limits), self._limits), request)
        finally:
            self._admitted -= 1
        # Escaped to ASCII, since a review may hold half an emoji, which UTF-8 cannot.
        return Response(json.dumps({"results": results}), media_type="application/json")

    @asynccontextmanager
    async def lifespan(self, app: FastAPI) -> AsyncIterator[None]:
        yield
        self._batcher.shutdown()

    async def _results(self, texts: Sequence[str], request: Request) -> Records:
        """A request has one slice in the pool for each thread, so others get a turn and a lost client costs little."""
        unread = batches((Review(row, text) for row, text in enumerate(texts)), BATCH_TEXTS)
        parts: dict[int, Records] = {}

        async def work() -> None:
            for part in unread:
                if await request.is_disconnected():
                    raise ClientDisconnect
                parts[part[0].row] = await asyncio.wrap_future(self._batcher.submit([review.text for review in part]))

        try:
            await asyncio.gather(*(work() for _ in range(min(self._model.threads, len(texts)))))
        except ClientDisconnect:
            raise HTTPException(408, "The client left before its answer.") from None
        except Exception as error:  # noqa: BLE001 (its message may quote a review, so only its place is logged)
            frames = "".join(traceback.format_tb(error.__traceback__))
            logger.error("A request failed with %s:\n%s", type(error).__name__, frames)
            raise HTTPException(500, "The analysis failed. The server's log says where.") from None
        finally:
            unread.close()  # after a failure, the other threads stop too
        return [result for row in sorted(parts) for result in parts[row]]

    def _analyze(self, texts: Sequence[str]) -> Records:
        records = [result_to_json(result) for result in self._model.analyze_many(texts)]
        for record in records:
            del record["row"], record["columns"]
        return records


def create_app(model: Model, limits: Limits) -> FastAPI:
    analyzer = _Analyzer(model, limits)
    # FastAPI's own documentation pages load scripts, fonts and images from other hosts. These come from this one.
    app = FastAPIOffline(
        title="aspectra",
        summary="Find what customer reviews praise and criticise.",
        version=version("aspectra"),
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        lifespan=analyzer.lifespan,
    )
    refusals = {
        408: f"The body took more than {limits.body_seconds:g} seconds to arrive.",
        413: f"The body has more than {limits.body_bytes:,} bytes, more than {limits.texts:,} texts, or a text of "
        f"more than {limits.text_characters:,} characters.",
        422: "The body is not JSON of the shape above.",
        503: f"The queue of {limits.queue:,} requests is full. Retry-After says how many seconds to wait.",
    }
    # The route reads the body itself: FastAPI would read it before the queue is asked, and quote it in a 422.
    body = {"required": True, "content": {"application/json": {"schema": Texts.model_json_schema()}}}
    app.post(
        "/analyze",
        response_model=Results,
        responses={status: {"model": Refusal, "description": cause} for status, cause in refusals.items()},
        openapi_extra={"requestBody": body},
    )(analyzer.analyze)

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers once the model is loaded, even while the queue is full."""
        return {"status": "ok"}

    return app


async def _body(request: Request, limits: Limits) -> bytearray:
    too_large = HTTPException(413, f"The body has more than {limits.body_bytes:,} bytes. Send it in several requests.")
    if int(request.headers.get("content-length", 0)) > limits.body_bytes:
        raise too_large
    body = bytearray()
    try:
        # Without a deadline, stalled clients would keep their places in the queue for ever.
        async with asyncio.timeout(limits.body_seconds):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limits.body_bytes:  # a chunked body declares no length
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        cause = f"The body did not arrive within {limits.body_seconds:g} seconds. Send it again."
        raise HTTPException(408, cause, {"Connection": "close"}) from None
    return body


def _texts(body: bytearray, limits: Limits) -> list[str]:
    try:
        texts = Texts.model_validate(json.loads(body)).texts
    except ValidationError as error:
        match error.errors()[0]["loc"]:
            case ("texts", index):
                cause = f"texts[{index}] is not a string"
            case _:
                cause = 'The body is not an object that holds the list "texts" and nothing else'
        raise HTTPException(422, f"{cause}. {_SHAPE}") from None
    except (ValueError, RecursionError) as error:
        place = f" at line {error.lineno}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else ""
        raise HTTPException(422, f"The body is not valid JSON{place}. {_SHAPE}") from None
    if len(texts) > limits.texts:
        raise HTTPException(413, f"The body has more than {limits.texts:,} texts. Send them in several requests.")
    for index, text in enumerate(texts):
        if len(text) > limits.text_characters:
            raise HTTPException(413, f"texts[{index}] has more than {limits.text_characters:,} characters. Split it.")
    return texts
