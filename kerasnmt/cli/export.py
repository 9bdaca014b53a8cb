import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from kerasnmt.cli import options
from kerasnmt.errors import InputError


def export(
    model: options.Model,
    out: Annotated[Path, Option(help="The file or folder to write.")],
    format: Annotated[str, Option(help="tflite or saved_model.")] = "tflite",
    quantize: Annotated[
        str | None, Option(help="For tflite: int8 (the default), float16 or none.")
    ] = None,
    beam: options.Beam = None,
    max_bytes: Annotated[
        int | None, Option(help="For tflite: the size of the input, in UTF-8 bytes.")
    ] = None,
    n_best: Annotated[
        int | None, Option(help="Add a signature that gives this many translations; 0 for none.")
    ] = None,
    glossary: Annotated[
        Path | None, Option(help="A CSV, TSV or TBX file of terms, which the export then enforces.")
    ] = None,
    memory: Annotated[
        list[Path] | None,
        Option(help="Files of sentence pairs. The export gives exactly these translations."),
    ] = None,
    card: Annotated[
        Path | None,
        Option(help="A TOML or JSON file with description, license, credits and scores."),
    ] = None,
    columns: options.Columns = None,
    encoding: Annotated[str, Option(help="The encoding of the glossary and the memory.")] = "utf-8",
    forget: Annotated[
        bool, Option("--forget", help="Drop the glossary and the memory that MODEL holds.")
    ] = False,
    versioned: Annotated[
        bool, Option("--versioned", help="Write the next numbered folder in OUT, for Serving.")
    ] = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace an earlier export.")] = False,
    # An option takes one value, so the files after the first of `--memory A B` arrive here.
    more: Annotated[list[Path] | None, Argument(hidden=True, metavar="")] = None,
) -> None:
    """Write a text-in, text-out TFLite file or SavedModel, and print its path.

    MODEL may be a .tflite file. Its settings, glossary, memory and card are then kept.
    """
    from kerasnmt.loading import load_model

    if more and not memory:
        raise InputError(f"{more[0]} is one argument too many. Did you mean --memory {more[0]}?")
    opened = load_model(model)
    from kerasnmt.export.verification import VerificationError

    try:
        written = opened.export(
            out,
            format,
            quantize=quantize,
            beam=beam,
            max_bytes=max_bytes,
            n_best=n_best,
            glossary=glossary,
            memory=memory and [*memory, *(more or [])],
            card=card,
            columns=columns,
            encoding=encoding,
            forget=forget,
            versioned=versioned,
            overwrite=overwrite,
        )
    except VerificationError as error:
        logging.getLogger(__name__).error("%s", error)
        raise Exit(1) from None
    print(written)
