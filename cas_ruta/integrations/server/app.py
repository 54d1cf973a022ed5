"""The server's routes, as an ASGI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic.json_schema import models_json_schema
from starlette.exceptions import HTTPException

from cas_ruta.api import Ruta
from cas_ruta.formats.descriptors import typesystem_xml
from cas_ruta.integrations.server import messages
from cas_ruta.integrations.server.guard import HEALTH, Guard, Policy, response_of
from cas_ruta.integrations.server.messages import JSON, MEDIA_TYPES, XML, Call, Format, Reply
from cas_ruta.integrations.server.pool import Pool
from cas_ruta.workers import available_cores

_SCHEMAS = "#/components/schemas/{model}"
_REQUESTS = (messages.AnnotateRequest, messages.PredictRequest, messages.TrainRequest, messages.DuuiRequest)


def create_app(ruta: Ruta, policy: Policy | None = None, jobs: int | None = None) -> FastAPI:
    """The script's parameter `timeLimit` is also the limit for requests."""
    time_limit = max(ruta.program.settings.time_limit, 0) or None
    pool = Pool(ruta.compiler, jobs or available_cores(), time_limit, (policy or Policy()).max_memory_mb)
    # In ASCII, since DUUI decodes with the JVM's default charset.
    descriptor = typesystem_xml(ruta.program.schema.typesystem.merged).decode().encode("ascii", "xmlcharrefreplace")

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        await pool.load()
        yield

    app = FastAPI(
        title="cas-ruta",
        version=version("cas-ruta"),
        lifespan=lifespan,
        docs_url=None,  # These pages would load scripts from other hosts.
        redoc_url=None,
        redirect_slashes=False,
        responses={"4XX": {"model": messages.Error, "description": "The request is refused."}},
        exception_handlers={HTTPException: _no_route, RequestValidationError: _bad_query},
    )
    app.add_middleware(Guard, policy=policy or Policy(), time_limit=time_limit)

    @app.get(HEALTH)
    async def health() -> dict[str, str]:
        """Needs no token."""
        return {"status": "ok"}

    @app.get("/typesystem", response_class=Response, responses=_gives(XML))
    @app.get("/v1/typesystem", response_class=Response, responses=_gives(XML), tags=["DUUI"])
    async def typesystem() -> Response:
        """The script's types, as a descriptor without imports."""
        return Response(descriptor, media_type=XML)

    plain = _takes(messages.AnnotateRequest, "text/plain", XML)

    @app.post("/annotate", response_class=Response, responses=_gives(*MEDIA_TYPES.values()), openapi_extra=plain)
    async def annotate(
        request: Request,
        format: Format = "xmi",
        view: str | None = None,
        keep_type: Annotated[tuple[str, ...], Query()] = (),
    ) -> Response:
        """Runs the script on a text or on XMI."""
        content_type = request.headers.get("content-type", "")
        return response_of(
            await pool.answer(Call("annotate", request.state.body, content_type, format, view, keep_type))
        )

    @app.post("/predict", tags=["INCEpTION"], openapi_extra=_takes(messages.PredictRequest))
    async def predict(request: Request) -> Response:
        """Gives `{"document": XMI}`, in which the script's annotations on the layer are suggestions."""
        return response_of(await pool.answer(Call("predict", request.state.body)))

    @app.post("/train", status_code=204, tags=["INCEpTION"], openapi_extra=_takes(messages.TrainRequest))
    async def train(request: Request) -> Response:
        """Only compiles the script for the type system."""
        return response_of(await pool.answer(Call("train", request.state.body)))

    @app.get("/v1/communication_layer", status_code=404, tags=["DUUI"])
    async def communication_layer() -> Response:
        """This status chooses DUUI's built-in format."""
        return response_of(Reply.of(404, error="there is no Lua script; use the built-in format"))

    @app.post("/v1/process", tags=["DUUI"], openapi_extra=_takes(messages.DuuiRequest))
    async def process(request: Request) -> Response:
        """Gives `{"cas": XMI}`."""
        return response_of(await pool.answer(Call("process", request.state.body)))

    # The workers read the bodies, so FastAPI does not know their models.
    _, schemas = models_json_schema([(each, "validation") for each in _REQUESTS], ref_template=_SCHEMAS)
    app.openapi()["components"]["schemas"] |= schemas["$defs"]
    return app


def _takes(model: type, *raw_types: str) -> dict[str, Any]:
    content = {each: {"schema": {"type": "string"}} for each in raw_types}
    content[JSON] = {"schema": {"$ref": _SCHEMAS.format(model=model.__name__)}}
    return {"requestBody": {"required": True, "content": content}}


def _gives(*media_types: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": {each: {} for each in media_types}}}


async def _no_route(request: Request, error: HTTPException) -> Response:
    response = response_of(Reply.of(error.status_code, error=f"{error.detail}; /openapi.json lists the endpoints"))
    response.headers.update(error.headers or {})
    return response


async def _bad_query(request: Request, error: RequestValidationError) -> Response:
    return response_of(Reply.of(400, error="; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors())))
