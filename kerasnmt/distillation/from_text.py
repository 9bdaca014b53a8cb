"""`distill`: from files of plain text to a file of pairs."""

import contextlib
import datetime
import logging
import math
import os
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from kerasnmt.corpus import Corpus
from kerasnmt.distillation import faults, pairs_file
from kerasnmt.distillation.journal import Journal, opened
from kerasnmt.distillation.plain_text import PlainText
from kerasnmt.distillation.protocol import Answer, Teacher
from kerasnmt.distillation.teachers import open_teacher
from kerasnmt.errors import InputError, argument
from kerasnmt.evaluation import scores
from kerasnmt.progress import ProgressLine
from kerasnmt.text.normalize import normalize

log = logging.getLogger(__name__)

Names = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
_MOST_VALIDATION_PAIRS = 1000
_TIMEOUT = 600.0


def distill(
    text: Names,
    *,
    teacher: Names,
    source: str,
    target: str,
    out: str | os.PathLike[str],
    backward: bool = False,
    valid: Corpus | Names | None = None,
    resume: bool = False,
    minutes: float | None = None,
    beam: int | None = None,
    timeout: float | None = None,
    encoding: str = "utf-8",
) -> Path:
    """Do all that `kerasnmt distill` does, and return the path of the pairs.

    Args:
        text: Files of sentences or paragraphs.
        teacher: A Hugging Face name or folder, a kerasnmt model or several, or a shell command.
        source: The language that the model to be trained translates from.
        target: The language that it translates into.
        out: A TSV file. The work is kept beside it, in a file with the further suffix `.work`.
        backward: Whether the text is in the target language, and the teacher goes the other way.
        valid: Human translations, on which to score the teacher first.
        resume: Go on with the work that is kept, if any.
        minutes: Stop after this long, and write the pairs so far.
        beam: The width of a model's search.
        timeout: The seconds for which a command may write nothing: 600.
        encoding: The encoding of the text.
    """
    paths, names, out = _listed(text, "text"), _listed(teacher, "teacher"), Path(out).expanduser()
    _check_arguments(source, target, minutes=minutes, beam=beam, timeout=timeout)
    deadline = time.monotonic() + 60 * (minutes or math.inf)
    pairs_file.check_name(out)
    first, second = (target, source) if backward else (source, target)
    plain = PlainText([Path(path).expanduser() for path in paths], first, encoding)
    if valid is not None and not isinstance(valid, Corpus):
        valid = Corpus.read(valid, source=source, target=target, clean=False)
    if valid and (valid.source, valid.target) != (source, target):
        raise InputError(f"The validation pairs are {valid.source} to {valid.target}.")

    with opened(out.with_name(f"{out.name}.work")) as journal:
        begun = bool(journal.done or (journal["finished"] and out.exists()))
        pairs_file.require_ours(out, journal)
        if begun and not resume:
            raise InputError(
                f"Work on {out} has already begun. Pass {argument('resume', True)} to go on with "
                f"it, or choose another {argument('out')}."
            )
        master = open_teacher(names, first, second, beam, timeout or _TIMEOUT)
        # For each, what identifies it and what names it.
        job = {
            "text": [plain.digest(), ", ".join(paths)],
            "teacher": [master.identity, master.name],
            "direction": [f"{source} to {target}{', backward' * backward}"] * 2,
            "beam": [beam, beam or "the default"],
            "encoding": [encoding] * 2,
        }
        if begun:
            _require_same(journal["job"], job, out)
        if begun and journal["finished"]:
            log.info("%s is finished; there is nothing to do", out)
            return out
        if begun:
            log.info(f"resumed at sentence {journal.done:,} of {journal.total:,}")
        else:
            if valid:
                _report_score(master, [pair[:: -1 if backward else 1] for pair in valid])
            _store(plain, journal, job)
        _translate(master, journal, deadline, sample=backward)
        pairs_file.write(out, journal, source, target, backward)
        if journal.done == journal.total:
            journal.finish()
    return out


def _listed(given: Names, name: str) -> list[str]:
    found = [str(one) for one in ([given] if isinstance(given, str | os.PathLike) else given)]
    if not found or not all(map(str.strip, found)):
        raise InputError(f"Name the {name}.")
    return found


def _check_arguments(source: str, target: str, **positive: float | None) -> None:
    if not all(code and code == normalize(code) for code in (source, target)) or source == target:
        raise InputError(
            f"{argument('source')} and {argument('target')} need the codes of two languages, "
            "such as en and fr."
        )
    for name, value in positive.items():
        if value is not None and not value > 0:
            raise InputError(f"{argument(name)} must be more than 0, not {value}.")


def _require_same(before: dict[str, Any], now: dict[str, Any], out: Path) -> None:
    differences = [
        f"the {what} was {old} and is now {new}" if old != new else f"the {what} {new} has changed"
        for what, (identity, new) in now.items()
        for was, old in [before[what]]
        if was != identity
    ]
    if differences:
        raise InputError(
            f"{out} cannot be resumed: {'; '.join(differences)}. Restore that, or choose another "
            f"{argument('out')}."
        )


def _report_score(teacher: Teacher, pairs: list[tuple[str, ...]]) -> None:
    pairs = pairs[:: math.ceil(len(pairs) / _MOST_VALIDATION_PAIRS)]
    given, references = zip(*pairs, strict=True)
    texts = [
        normalize(answer.text)
        for start in range(0, len(given), teacher.block)
        for answer in teacher.translate(given[start : start + teacher.block])
    ]
    log.info(
        f"the teacher scores BLEU {scores.bleu(texts, references):.2f} and chrF "
        f"{scores.chrf(texts, references):.2f} on {len(pairs):,} validation pairs"
    )


def _store(plain: PlainText, journal: Journal, job: dict[str, Any]) -> None:
    names = job["text"][1]
    log.info("reading %s", names)
    plain.dropped["repeated"] = journal.start(plain)
    journal["job"] = job
    dropped = ", ".join(f"{count:,} ({why})" for why, count in (+plain.dropped).most_common())
    details = f"; dropped {dropped}" if dropped else ""
    if not journal.total:
        raise InputError(f"{names}: no sentences to translate{details}.")
    log.info(f"{journal.total:,} sentences{details}")


def _translate(teacher: Teacher, journal: Journal, deadline: float, sample: bool) -> None:
    """Block by block. A block's place is its seed, so a resumed run goes as an unbroken one."""
    first, total, started = journal.done, journal.total, time.monotonic()
    with ProgressLine(at_once=True) as line, _saying_what_is_kept(journal):
        while sentences := journal.waiting(teacher.block):
            answers = teacher.translate(sentences, journal.done if sample else None)
            if stock := faults.stock_answer(sentences, answers):
                # It may have begun in the block before, whose answers are kept.
                journal["stock"] = [*(journal["stock"] or ()), faults.bare(stock)]
                raise InputError(
                    f"The teacher {teacher.name!r} gives one answer to most sentences: "
                    f"{pairs_file.quote(stock)}"
                )
            journal.add(Answer(normalize(text), fault) for text, fault in answers)
            done, now = journal.done, time.monotonic()
            speed = (done - first) / max(now - started, 1e-9)
            left = round(max(0, min((total - done) / speed, deadline - now)))
            line.show(
                f"{done:,} of {total:,}  {speed:,.1f} a second  {datetime.timedelta(0, left)} left"
            )
            if now > deadline and done < total:
                log.info(f"time is up at {done:,} of {total:,}; {argument('resume', True)} goes on")
                break


@contextlib.contextmanager
def _saying_what_is_kept(journal: Journal) -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        if journal.done:
            log.info(
                f"{journal.done:,} of {journal.total:,} sentences are done and kept; pass "
                f"{argument('resume', True)} to go on"
            )
        raise
