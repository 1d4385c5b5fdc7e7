"""What the server answers beside Streamlit's own addresses: scenes, plotly.js, fonts, lessons and files."""

from asyncio import Semaphore
from importlib.resources import files
from mimetypes import guess_type
from urllib.parse import quote

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from xgb_app.state.downloads import OFFERED
from xgb_app.state.stage_line import OPEN_LINES
from xgb_core import InputError
from xgb_core.support.assets import asset

MAX_REQUEST_BYTES = 2**18  # of a stage's request, which names at most the parts of a dozen scenes
STEPS_AT_ONCE = Semaphore(8)  # more threads would only spend their time contending for Python's lock


def base_path() -> str:
    """Streamlit puts `server.baseUrlPath` before its own routes, but not before ours."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def routes_address() -> str:
    """Without a base path it is relative, so that it also holds behind a proxy that adds one."""
    return f"{base_path()}/boostlab" if base_path() else "boostlab"


def routes() -> list[BaseRoute]:
    root = f"{base_path()}/boostlab"
    return [
        Route(f"{root}/stage/{{token}}", stage_reply, methods=["POST"]),
        Route(f"{root}/plotly.min.js", plotly_script),
        Mount(f"{root}/fonts", StaticFiles(directory=asset("fonts"))),
        Route(f"{root}/files/{{token}}", offered_file),
        Route(f"{root}/course/{{path:path}}", course_file),
    ]


async def stage_reply(request: Request) -> Response:
    line = OPEN_LINES.get(request.path_params["token"])
    if line is None:
        return Response(status_code=404)
    try:
        if int(request.headers["content-length"]) > MAX_REQUEST_BYTES:
            return Response(status_code=413)
        asked = await request.json()
        async with STEPS_AT_ONCE:
            return JSONResponse(await run_in_threadpool(line.reply, asked))
    except (InputError, LookupError, TypeError, ValueError):
        return Response(status_code=400)


async def plotly_script(request: Request) -> FileResponse:
    """The copy of plotly.js that plotly itself ships, so that no page needs the internet."""
    script = files("plotly") / "package_data" / "plotly.min.js"
    return FileResponse(
        str(script), media_type="text/javascript", headers={"Cache-Control": "public, max-age=86400"}
    )


def course_file(request: Request) -> Response:
    """Not `async`, so that working out a picture's frames holds up no other visitor."""
    from xgb_app.runs.launch import own_lessons  # slow to import, and the server listens first
    from xgb_course.player.site import site_file

    path = request.path_params["path"]
    try:
        content = site_file(path, own_lessons())
    except (LookupError, InputError):
        return Response(status_code=404)
    kind = {"html": "text/html", "css": "text/css", "js": "text/javascript"}[path.rpartition(".")[2]]
    return Response(content, media_type=kind, headers={"Cache-Control": "no-cache"})  # a lesson may be edited


async def offered_file(request: Request) -> Response:
    file = OFFERED.get(request.path_params["token"])
    if file is None:
        return Response(status_code=404)
    file.is_fetched = True
    saved_as = f"attachment; filename*=utf-8''{quote(file.name, safe='')}"
    mime = file.mime or guess_type(file.name)[0] or "application/octet-stream"
    return Response(
        file.content, media_type=mime, headers={"Content-Disposition": saved_as, "Cache-Control": "no-store"}
    )
