"""The routes, and the server's life from listening to a clean end."""

import asyncio
import contextlib
import contextvars
import functools
import json
import logging
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

from aiohttp import web

from kerasnmt.cores import cores
from kerasnmt.engines.protocol import Engine
from kerasnmt.errors import InputError, argument
from kerasnmt.serve import guards, libretranslate, page
from kerasnmt.serve.batching import Batcher, abandoned
from kerasnmt.serve.directions import Direction, directions_of, languages
from kerasnmt.serve.settings import Settings, is_loopback

log = logging.getLogger(__name__)

_GRACE_SECONDS = 8  # Docker kills a process 10 seconds after SIGTERM
_reply = functools.partial(
    web.json_response, dumps=functools.partial(json.dumps, ensure_ascii=False)
)


class _Routes:
    def __init__(self, directions: Sequence[Direction], settings: Settings) -> None:
        self._directions = directions
        self._settings = settings
        self._files = page.files()
        self._places = threading.Semaphore(settings.max_queue)

    def application(self) -> web.Application:
        app = web.Application(
            middlewares=[guards.known_origins(self._settings), guards.errors_as_json],
            client_max_size=self._settings.max_body_bytes,
        )
        app.router.add_post("/translate", self.translate)
        app.router.add_post("/detect", self.detect)
        app.router.add_get("/languages", self.languages)
        app.router.add_post("/languages", self.languages)
        app.router.add_get("/health", self.health)
        app.router.add_post("/engine/models", self.models)
        app.router.add_post("/engine/search", self.search)
        for path in self._files:
            app.router.add_get(path, self.file)
        return app

    async def translate(self, request: web.Request) -> web.Response:
        fields = await guards.admitted_fields(request, self._settings)
        query = libretranslate.Query.read(fields, self._settings.max_characters)
        return await self._queue(libretranslate.answer, query)

    async def detect(self, request: web.Request) -> web.Response:
        fields = await guards.admitted_fields(request, self._settings)
        texts = libretranslate.read_texts(fields, self._settings.max_characters)
        return await self._queue(libretranslate.detection, texts)

    async def languages(self, _: web.Request) -> web.Response:
        return _reply(languages(self._directions))

    async def health(self, _: web.Request) -> web.Response:
        return _reply({"status": "ok"})

    async def models(self, request: web.Request) -> web.Response:
        await guards.admitted_fields(request, self._settings)
        return _reply(page.models(self._directions))

    async def search(self, request: web.Request) -> web.Response:
        fields = await guards.admitted_fields(request, self._settings)
        return await self._queue(page.search, fields, self._settings.max_characters)

    async def file(self, request: web.Request) -> web.Response:
        body, kind = self._files[request.path]
        return web.Response(body=body, content_type=kind, charset="utf-8")

    async def _queue(self, work: Callable[..., Any], *arguments: Any) -> web.Response:
        """Each request has a thread, which mostly waits for the batcher."""
        if not self._places.acquire(blocking=False):
            raise web.HTTPTooManyRequests(
                text="Slowdown: the queue is full.", headers={"Retry-After": "1"}
            )
        result: Future[Any] = Future()
        result.set_running_or_notify_cancel()
        ended = threading.Event()

        def run() -> None:
            abandoned.set(ended)
            try:
                answer = work(self._directions, *arguments)
            except Exception as error:
                self._places.release()
                result.set_exception(error)
            else:
                self._places.release()
                result.set_result(answer)

        # A daemon, unlike a pool's thread, cannot keep the process alive after SIGTERM.
        threading.Thread(target=run, name="request", daemon=True).start()
        try:
            return _reply(await asyncio.wrap_future(result))
        finally:
            ended.set()


def run(engines: Sequence[tuple[str, Engine]], settings: Settings, stop: threading.Event) -> None:
    """Serve engines, each with its path, until a signal or `stop`."""
    with (
        _stopping_on_signals(stop),
        contextlib.closing(Batcher(cores())) as batcher,
        ThreadPoolExecutor(1, "http") as background,  # a notebook's thread has a loop already
    ):
        directions = directions_of(engines, batcher)
        for one in directions:
            log.info("%s: %s to %s", one.name, one.source, one.target)
        app = _Routes(directions, settings).application()
        context = contextvars.copy_context()  # in which messages name arguments or flags
        serving = background.submit(context.run, asyncio.run, _listen(app, settings, stop))
        while not serving.done():
            wait([serving], timeout=0.2)  # Windows runs signal handlers only between waits
        serving.result()


async def _listen(app: web.Application, settings: Settings, stop: threading.Event) -> None:
    # aiohttp's logs quote addresses and malformed requests, and both may hold users' text.
    silent = logging.Logger("aiohttp", logging.CRITICAL)
    runner = web.AppRunner(
        app,
        access_log=None,
        logger=silent,
        handler_cancellation=True,  # when a client hangs up
        shutdown_timeout=_GRACE_SECONDS / 2,  # aiohttp waits for this long twice
    )
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, settings.host, settings.port).start()
        except (OSError, UnicodeError) as error:
            raise InputError(
                f"Cannot listen on port {settings.port} of {settings.host}: {error}. "
                f"Choose another {argument('port')} or {argument('host')}."
            ) from None
        if not (is_loopback(settings.host) or settings.api_key):
            log.warning("There is no API key, so anyone who reaches this address can translate.")
        host, port = runner.addresses[0][:2]
        log.info("Listening on http://%s:%d", f"[{host}]" if ":" in host else host, port)
        await asyncio.to_thread(stop.wait)
    finally:
        await runner.cleanup()


@contextlib.contextmanager
def _stopping_on_signals(stop: threading.Event) -> Iterator[None]:
    with contextlib.ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                before = signal.signal(number, lambda *_: stop.set())
                restore.callback(signal.signal, number, before)
        yield
