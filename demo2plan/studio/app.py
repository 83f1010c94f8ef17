"""Put the studio together, and serve it on this machine only."""

import socket
from collections.abc import Callable
from contextlib import closing, suppress

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from demo2plan.project import Project
from demo2plan.studio.guard import guard
from demo2plan.studio.routes.actions import teaching_routes, using_routes
from demo2plan.studio.routes.data import data_routes
from demo2plan.studio.routes.pages import page, page_routes
from demo2plan.studio.work.jobs import Jobs
from demo2plan.studio.work.messages import explained
from world_model.errors import Demo2PlanError, InputError, Remedy

_LOOPBACK, USUAL_PORT = "127.0.0.1", 8421


def serve(project: Project, port: int | None, on_ready: Callable[[str], None]) -> None:
    """Until Ctrl-C. Without a port, the usual one or else any that is free."""
    project.contents()  # A workspace that cannot be opened is refused before anything listens.
    with (
        _listening(port) as listener,
        closing(Jobs(project)) as jobs,
        suppress(KeyboardInterrupt),
    ):
        app = _app(project, jobs)
        config = uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=2)
        on_ready(f"http://{_LOOPBACK}:{listener.getsockname()[1]}/")
        uvicorn.Server(config).run([listener])


def _listening(port: int | None) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listening(0)
        raise InputError(
            f"Cannot listen on port {port}, which may be in use. Give another, or none.",
            Remedy.CHOOSE_A_PORT,
        ) from error


def _app(project: Project, jobs: Jobs) -> FastAPI:
    # FastAPI's own documentation pages load scripts from the network.
    app = FastAPI(openapi_url=None)
    app.middleware("http")(guard)
    app.mount("/static", StaticFiles(packages=[("demo2plan.studio", "static")]))
    for routes in (page_routes, data_routes, teaching_routes, using_routes):
        app.include_router(routes(project, jobs))

    def tell(request: Request, error: Exception) -> Response:
        status, message = _explained(error, project)
        if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
            return page(project, jobs, "error.html", status, message=message)
        return JSONResponse({"error": message}, status)

    for kind in (Demo2PlanError, OSError, HTTPException, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, tell)
    return app


def _explained(error: Exception, project: Project) -> tuple[int, str]:
    match error:
        case HTTPException():
            return error.status_code, error.detail
        case RequestValidationError():
            first = error.errors()[0]
            return 422, f"Cannot use {first['loc'][-1]}: {first['msg']}."
        case OSError():
            return 500, explained(error, project.workspace)
        case Demo2PlanError():
            return 400, explained(error, project.workspace)
    return 400, str(error)
