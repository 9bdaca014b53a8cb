"""What a request passes before it reaches a model, and how it is refused."""

import asyncio
import hmac
import json
import logging
import traceback
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from kerasnmt.errors import InputError, argument
from kerasnmt.serve.settings import Settings, is_loopback

log = logging.getLogger(__name__)

_UPLOAD_SECONDS = 30


def refusal(status: int, message: str) -> web.Response:
    """An error in LibreTranslate's form."""
    return web.json_response({"error": message}, status=status)


@web.middleware
async def errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except InputError as error:
        return refusal(400, str(error))
    except web.HTTPException as error:
        response = refusal(error.status, error.text or error.reason)
        for name in {"Allow", "Retry-After"}.intersection(error.headers):
            response.headers[name] = error.headers[name]
        return response
    except Exception as error:
        # The error's own message may quote the user's text.
        where = "".join(traceback.format_tb(error.__traceback__))
        log.error("A request failed with %s, at:\n%s", type(error).__name__, where.rstrip())
        return refusal(500, "Cannot translate text: the model failed. See the server's log.")


def known_origins(settings: Settings) -> Middleware:
    """Refuses pages of other sites, even where a browser would only hide the answer from them."""
    origins = settings.origins
    hosts = {urlsplit(origin).hostname for origin in origins}
    advice = f"Name it in the server's {argument('allow_origin')}."

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        # A site can point its own name at the loopback address, and so become the same origin.
        if is_loopback(settings.host) and "*" not in origins:
            host = _host(request)
            if not (is_loopback(host) or host in hosts):
                return refusal(403, f"This server is not known by that host name. {advice}")
        origin = request.headers.get("Origin")
        same_site = request.headers.get("Sec-Fetch-Site") == "same-origin"
        if origin is None or same_site or origin.partition("://")[2] == request.host:
            return await handler(request)
        if origins.isdisjoint(("*", origin)):
            return refusal(403, f"Requests from that origin are not allowed. {advice}")
        response = web.Response() if request.method == "OPTIONS" else await handler(request)
        response.headers["Access-Control-Allow-Origin"] = origin
        response.headers["Access-Control-Allow-Headers"] = "Content-Type"
        response.headers["Vary"] = "Origin"
        return response

    return check


def _host(request: web.Request) -> str:
    try:
        return urlsplit(f"//{request.headers.get('Host', 'localhost')}").hostname or ""
    except ValueError:
        return ""


async def admitted_fields(request: web.Request, settings: Settings) -> dict[str, Any]:
    """The fields of a request that is not too large and has the key."""
    if (request.content_length or 0) > settings.max_body_bytes:
        raise web.HTTPRequestEntityTooLarge(settings.max_body_bytes, request.content_length or 0)
    try:
        async with asyncio.timeout(_UPLOAD_SECONDS):
            fields = await _fields(request)
    except TimeoutError:
        raise web.HTTPRequestTimeout(text="The request did not arrive in time.") from None
    except (UnicodeError, LookupError):
        raise InputError("Invalid request: the text is not UTF-8") from None
    except (ValueError, RecursionError, ConnectionError, web.RequestPayloadError):
        raise InputError(f"Invalid request: the body is not {request.content_type}") from None
    if not isinstance(fields, dict):
        raise InputError("Invalid request: the JSON must be an object")
    # `ascii` gives one text for each value, and is all that `compare_digest` takes.
    given = ascii(fields.get("api_key"))
    if settings.api_key and not hmac.compare_digest(given, ascii(settings.api_key)):
        raise web.HTTPForbidden(text="Invalid API key")
    return fields


async def _fields(request: web.Request) -> Any:
    """JSON, or else a form together with the address's query. A form may repeat `q`."""
    if request.content_type.endswith("json"):
        return json.loads((await request.read()).decode("utf-8-sig"))
    pairs: list[tuple[str, Any]] = parse_qsl(request.rel_url.raw_query_string, errors="strict")
    if request.content_type == "multipart/form-data":
        pairs += (await request.post()).items()
    else:
        body = (await request.read()).decode()
        if body.lstrip().startswith("{"):  # as from `curl -d`, which calls everything a form
            return json.loads(body)
        pairs += parse_qsl(body, keep_blank_values=True, errors="strict")
    texts = [value for name, value in pairs if name == "q"]
    return dict(pairs) | ({"q": texts} if len(texts) > 1 else {})
