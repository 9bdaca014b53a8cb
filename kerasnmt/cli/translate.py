"""`kerasnmt translate`"""

import contextlib
import io
import itertools
import json
import logging
import os
import re
import shlex
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from kerasnmt.cli import options
from kerasnmt.errors import InputError

if TYPE_CHECKING:
    from kerasnmt.info import Info
    from kerasnmt.translating.translation import Translation

log = logging.getLogger(__name__)

_TROUBLES = {
    "SOURCE_TOO_LONG": "the source is too long for this model, which read only its start",
    "OUTPUT_LIMIT": "the translation reached its length limit, and may be cut short",
    "INVALID_INPUT": "the model could not read the source",
}
_CONTROLS = {
    code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if chr(code) not in "\t\n"
}


def translate(
    model: options.Model,
    text: Annotated[
        list[str] | None, typer.Argument(help="What to translate. Without it, standard input.")
    ] = None,
    file: Annotated[
        Path | None, typer.Option(help="A catalog, subtitles or a document, or a folder of them.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Where the translation of --file goes.")] = None,
    memory: Annotated[
        list[Path] | None,
        typer.Option(metavar="DATA...", help="With --file, translations to reuse where they fit."),
    ] = None,
    overwrite: Annotated[
        bool,
        typer.Option(
            "--overwrite", help="Let --out exist. A catalog there keeps its translations."
        ),
    ] = False,
    min_confidence: Annotated[
        float | None, typer.Option(min=0, max=1, help="Leave what is below this untranslated.")
    ] = None,
    as_json: Annotated[
        bool,
        typer.Option(
            "--json", help="Print an object a line: text, confidence, status and missing."
        ),
    ] = False,
    beam: options.Beam = None,
    glossary: Annotated[
        Path | None, typer.Option(help="A CSV, TSV or TBX file of terms to enforce.")
    ] = None,
    encoding: Annotated[
        str, typer.Option(help="The encoding of the glossary, --file and --memory.")
    ] = "utf-8",
    n_best: Annotated[
        int | None,
        typer.Option(min=1, help="Print up to this many rows of line number, score and text."),
    ] = None,
    others: Annotated[
        list[Path] | None,
        typer.Option("--with", metavar="MODEL", help="A further Keras model to search with."),
    ] = None,
    prefix: Annotated[
        str | None, typer.Option(help="How each translation must begin. Needs a Keras model.")
    ] = None,
) -> None:
    """Translate text, a line for a line, or a file."""
    from kerasnmt.loading import open_engine
    from kerasnmt.text.lines import read_blocks
    from kerasnmt.translating.translator import Translator

    texts = [_as_utf8(argument) for argument in text or ()]
    if file is None:
        _refuse("without --file", out=out, memory=memory, overwrite=overwrite)
        _hint_at_files(texts)
    elif out is None:
        raise InputError("--file needs --out, the file or folder to write.")
    elif texts and not memory:  # of `--memory A B`, B arrives as text
        raise InputError(f"--file takes one file or folder, and no text: {texts[0]!r:.60}.")
    else:
        _refuse("with --file", n_best=n_best, prefix=prefix)
    if n_best:
        _refuse("with --n-best", prefix=prefix, min_confidence=min_confidence)

    engine = open_engine([model, *others] if others else model, beam)
    terms = None
    if glossary:
        from kerasnmt.corpus.glossary_files import read_terms

        terms = read_terms(glossary, engine.info, encoding)
    translator = Translator(engine, terms)
    translator.translate([], min_confidence=min_confidence)  # refuse before waiting for input

    if file and out:
        from kerasnmt.cli.translate_file import report_rows
        from kerasnmt.documents.filling import translate_file

        report = translate_file(
            translator,
            file,
            out,
            memory=[*(memory or ()), *(text or ())],
            min_confidence=min_confidence,
            overwrite=overwrite,
            encoding=encoding,
        )
        print_rows(report_rows(report, _json if as_json else None))
        raise typer.Exit(2 if report.failures else 0)

    blocks = [texts] if texts else read_blocks(cast(io.BufferedIOBase, sys.stdin.buffer), "stdin")
    numbers = itertools.count(1)
    for block in blocks:
        if n_best:
            lists = translator.n_best(block, n_best)
        else:
            prefixes = [_as_utf8(prefix)] * len(block) if prefix else None
            found = translator.translate(block, prefixes=prefixes, min_confidence=min_confidence)
            lists = [[translation] for translation in found]
        rows = []
        for translations, number in zip(lists, numbers, strict=False):
            warn_of_trouble(f"line {number}", translations[0])
            _warn_of_doubt(number, translations[0], translator.info, min_confidence)
            rows += [_row(one, number if n_best else None, as_json) for one in translations]
        print_rows(rows)


def _refuse(when: str, **given: object) -> None:
    for name, value in given.items():
        if value:
            raise InputError(f"--{name.replace('_', '-')} has no use {when}.")


def _hint_at_files(texts: list[str]) -> None:
    """A word may happen to be a file's name too, but `de.po` or `docs/` is meant as one."""
    for text in texts:
        is_path = "/" in text or os.sep in text or "." in text.strip(".")
        with contextlib.suppress(OSError):  # such as a sentence that is too long for a name
            if Path(text).is_file() or (is_path and text != "/" and Path(text).is_dir()):
                hint = f"To translate what it holds, give --file {shlex.quote(text)} --out OUT."
                if is_path:
                    raise InputError(f"{text} names a file or folder. {hint}")
                log.warning("%s is translated as text. %s", text, hint)


def _row(translation: "Translation", number: int | None, as_json: bool) -> str:
    """`number` is that of the line, for a row of an n-best list."""
    if as_json:
        ranking = {"line": number, "score": round(translation.score, 4)} if number else {}
        return _json(
            text=translation.text,
            confidence=translation.confidence,
            status=int(translation.status),
            missing=translation.missing_words,
            **ranking,
        )
    return f"{number}\t{translation.score:.4f}\t{translation.text}" if number else translation.text


def _json(**fields: object) -> str:
    """On one line for any reader, and with no character that could drive a terminal."""
    text = json.dumps(fields, ensure_ascii=False, default=str)
    return re.sub("[\x7f-\x9f\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", text)


def _warn_of_doubt(
    number: int, translation: "Translation", info: "Info", least: float | None
) -> None:
    if (confidence := translation.confidence) is None:
        return
    if least is not None and confidence < least:
        log.warning("line %d: left a sentence untranslated (confidence %.2f).", number, confidence)
    elif least is None and confidence < (info.doubtful_sentence or 0):
        log.warning("line %d: the translation is doubtful (confidence %.2f).", number, confidence)


def _as_utf8(argument: str) -> str:
    """Under an ASCII locale, Python gives the bytes of a UTF-8 argument as escapes."""
    return argument.encode(errors="surrogateescape").decode(errors="surrogateescape")


def warn_of_trouble(where: str, translation: "Translation") -> None:
    if translation.status:
        log.warning("%s: %s.", where, _TROUBLES[translation.status.name])
    if translation.missing:
        log.warning("%s: not translated: %s", where, _listed(translation.missing_words))
    if translation.added:
        log.warning("%s: the model added: %s", where, _listed(translation.added))
    if translation.restored:
        log.warning("%s: put back what the model dropped: %s", where, _listed(translation.restored))


def _listed(words: Iterable[str]) -> str:
    return " ".join(words).translate(_CONTROLS)


def print_rows(rows: Iterable[str]) -> None:
    """Print at once. Control characters in the text must not drive a terminal."""
    text = "".join(f"{row}\n" for row in rows)
    print(text.translate(_CONTROLS) if sys.stdout.isatty() else text, end="", flush=True)
