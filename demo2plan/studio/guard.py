"""Refuse requests that come from other sites, or by other names than this machine's own."""

from collections.abc import Awaitable, Callable

from fastapi import Request, Response
from fastapi.responses import JSONResponse

MAX_UPLOAD_BYTES, MAX_FORM_BYTES = 2 * 10**9, 10**6
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; "
    "style-src-attr 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


async def guard(request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
    refusal = _refusal(request)
    response = (
        JSONResponse({"error": refusal[1]}, refusal[0]) if refusal else await proceed(request)
    )
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-cache")
    return response


def _refusal(request: Request) -> tuple[int, str] | None:
    headers, port = request.headers, request.scope["server"][1]
    host, is_reading = headers.get("host", "").lower(), request.method in ("GET", "HEAD")
    # Another site can point its own name at this machine, so the name counts.
    if host.rpartition(":")[0] not in ("127.0.0.1", "localhost"):
        return 403, f"The studio only answers at http://127.0.0.1:{port}/."
    is_link = is_reading and headers.get("sec-fetch-dest") == "document"
    is_foreign = (
        headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not is_link
    )
    if is_foreign or headers.get("origin", f"http://{host}") != f"http://{host}":
        return 403, "The studio does not take requests from other sites."
    most = MAX_UPLOAD_BYTES if request.method == "PUT" else MAX_FORM_BYTES
    if "transfer-encoding" in headers:
        return 411, "Give the length of what is sent."
    if int(headers.get("content-length", 0)) > most:
        return 413, f"That is over {most // 10**6:,} MB, which is the limit."
    return None
