"""An HTTP server that speaks LibreTranslate's API and shows the web page."""

import os
import threading
from collections.abc import Iterable

from kerasnmt import extras
from kerasnmt.serve.settings import Settings

__all__ = ["serve"]

Model = str | os.PathLike[str]


def serve(
    models: Model | Iterable[Model],
    *,
    host: str = Settings.host,
    port: int = Settings.port,
    api_key: str | None = None,
    allow_origin: str | Iterable[str] = (),
    max_characters: int = Settings.max_characters,
    max_queue: int = Settings.max_queue,
    stop: threading.Event | None = None,
) -> None:
    """Serve models until SIGTERM, Ctrl-C or `stop`. Open requests are answered first.

    Args:
        models: Whatever `kerasnmt.load` opens, one for each direction.
        host: The address to listen on.
        port: The port. With 0 the system picks one, which is logged.
        api_key: What clients must send as `api_key`.
        allow_origin: Other sites whose pages may call the server, or "*" for all.
        max_characters: The most text in one request.
        max_queue: The most requests open at once.
        stop: Ends the server when it is set, as a server in a thread needs.
    """
    extras.require("serve", "aiohttp", "py3langid")
    from kerasnmt.loading import open_engine
    from kerasnmt.serve.server import run

    origins = [allow_origin] if isinstance(allow_origin, str) else allow_origin
    settings = Settings(host, port, api_key, tuple(origins), max_characters, max_queue)
    given = [models] if isinstance(models, str | os.PathLike) else models
    paths = [os.fspath(path) for path in given]
    engines = [(path, open_engine(path)) for path in paths]
    run(engines, settings, stop or threading.Event())
