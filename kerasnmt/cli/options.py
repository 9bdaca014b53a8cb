"""Arguments and options that several subcommands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

Model = Annotated[
    Path,
    typer.Argument(
        help="A run folder, a .keras file, a SavedModel folder, a .tflite file, "
        "or hf://USER/REPO/FILE."
    ),
]
Data = Annotated[
    list[Path],
    typer.Argument(help="Files or folders of sentence pairs, or prefixes of line-aligned files."),
]
Source = Annotated[str, typer.Option(help="The code of the language to translate from.")]
Target = Annotated[str, typer.Option(help="The code of the language to translate into.")]
Columns = Annotated[
    str | None, typer.Option(help="The language of each column, in order, such as en,de.")
]
Encoding = Annotated[str, typer.Option(help="The encoding of the text files.")]
ChineseScript = Annotated[
    Literal["simplified", "traditional"] | None,
    typer.Option(help="Convert a Chinese target to this script."),
]
Beam = Annotated[
    int | None,
    typer.Option(min=1, max=64, help="Beam width: 4 by default; an export keeps its own."),
]
