"""`kerasnmt serve`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kerasnmt.serve.settings import Settings


def serve(
    models: Annotated[
        list[Path], Argument(metavar="MODEL...", help="Models or exports, one for each direction.")
    ],
    host: Annotated[str, Option(help="The address to listen on.")] = Settings.host,
    port: Annotated[int, Option(help="The port; 0 picks a free one.")] = Settings.port,
    api_key: Annotated[
        str | None, Option(envvar="KERASNMT_API_KEY", help="The key that clients must send.")
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        Option(help="Another site whose pages may call the server, such as https://example.org."),
    ] = None,
    max_characters: Annotated[
        int, Option(help="The most text in one request.")
    ] = Settings.max_characters,
    max_queue: Annotated[int, Option(help="The most requests open at once.")] = Settings.max_queue,
) -> None:
    """Serve LibreTranslate's API, and a web page to try the models in."""
    import kerasnmt.serve

    kerasnmt.serve.serve(
        models,
        host=host,
        port=port,
        api_key=api_key,
        allow_origin=allow_origin or (),
        max_characters=max_characters,
        max_queue=max_queue,
    )
