from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kerasnmt.cli import options


def train(
    source: options.Source,
    target: options.Target,
    out: Annotated[Path, Option(help="The run's folder.")],
    data: Annotated[
        list[Path] | None,
        Argument(help="People's sentence pairs: files, folders or prefixes of line-aligned files."),
    ] = None,
    valid: Annotated[
        Path | None, Option(help="Validation pairs. Without it, some are split off.")
    ] = None,
    test: Annotated[
        int | None, Option(min=1, help="Set this many pairs aside, and score them at the end.")
    ] = None,
    synthetic: Annotated[
        list[Path] | None, Option(help="Machine-made pairs, as from distill. May be repeated.")
    ] = None,
    human_share: Annotated[
        float | None,
        Option(help="Beside --synthetic, repeat DATA to fill this share of an epoch: 0.2."),
    ] = None,
    epochs: Annotated[int | None, Option(min=1, help="By default, follows the corpus.")] = None,
    minutes: Annotated[float | None, Option(help="Stop after this long at the latest.")] = None,
    preset: Annotated[
        str | None, Option(help="default, best, student, classic, words, paper or encdec.")
    ] = None,
    config: Annotated[Path | None, Option(help="A TOML or JSON file of settings.")] = None,
    seed: Annotated[int | None, Option(min=0, help="The same seed gives the same model.")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on with the run, if any.")] = False,
    init: Annotated[
        Path | None, Option(help="A run, a .keras file or a .tflite file to fine-tune.")
    ] = None,
    specialize: Annotated[
        bool, Option("--specialize", help="With --init: learn DATA fully, and forget other text.")
    ] = False,
    columns: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    chinese_script: options.ChineseScript = None,
) -> None:
    """Train a translator on sentence pairs."""
    from kerasnmt.training import from_files

    from_files.train(
        data,
        source=source,
        target=target,
        out=out,
        valid=valid,
        test=test,
        synthetic=synthetic,
        human_share=human_share,
        epochs=epochs,
        minutes=minutes,
        preset=preset,
        config=config,
        seed=seed,
        resume=resume,
        init=init,
        specialize=specialize,
        columns=columns,
        encoding=encoding,
        chinese_script=chinese_script,
    )
