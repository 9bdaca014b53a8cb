"""Writing the answers that are sound to PAIRS, and over no file but our own."""

import gzip
import logging
import os
from collections import Counter
from pathlib import Path

from kerasnmt.atomic import atomically
from kerasnmt.distillation.faults import Judge, bare, least_for_stock
from kerasnmt.distillation.journal import Journal
from kerasnmt.distillation.protocol import digest
from kerasnmt.errors import InputError, argument
from kerasnmt.text.languages import language_code

log = logging.getLogger(__name__)

_SAMPLE = 2000


def check_name(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give {argument('out')} a file, such as pairs.tsv.")
    if Path(path.name.lower().removesuffix(".gz")).suffix not in ("", ".tsv", ".txt"):
        raise InputError(f"The pairs are written as TSV. Give {path} the suffix .tsv or .tsv.gz.")


def require_ours(path: Path, journal: Journal) -> None:
    written = journal["written"] or ()
    if os.path.lexists(path) and not (written and path.is_file() and digest([path]) in written):
        raise InputError(
            f"{path} exists, and is not as this distillation wrote it. Move it, or choose "
            f"another {argument('out')}."
        )


def write(path: Path, journal: Journal, source: str, target: str, backward: bool) -> None:
    """Write a header, then the pairs in the text's order; and log what was dropped."""
    done = journal.done
    stock = journal.shared_answers(bare, least_for_stock(done)).union(journal["stock"] or ())
    may_copy = language_code(source) == language_code(target)
    judge = Judge(journal.answered(stride=1 + done // _SAMPLE), stock, may_copy)
    dropped: Counter[str] = Counter()
    examples: dict[str, str] = {}
    with atomically(path) as draft:
        packed = path.suffix.lower() == ".gz"
        with gzip.GzipFile(draft, "wb", mtime=0) if packed else draft.open("wb") as file:
            file.write(f"{source}\t{target}\n".encode())
            for given, answer in journal.answered():
                if fault := judge.fault(given, answer):
                    dropped[fault] += 1
                    examples.setdefault(fault, f"{quote(given)} → {quote(answer.text)}")
                else:
                    pair = (answer.text, given) if backward else (given, answer.text)
                    file.write("\t".join(pair).encode() + b"\n")
        details = "".join(
            f"\n  {fault}: {count:,}, such as {examples[fault]}"
            for fault, count in dropped.most_common()
        )
        if dropped.total() == done:
            journal.abandon()
            raise InputError(f"All {done:,} of the teacher's translations were dropped:{details}")
        require_ours(path, journal)  # hours may have passed
        journal["written"] = [*(journal["written"] or ()), digest([draft])]
    share = dropped.total() / done
    report = f"{path}: {done - dropped.total():,} pairs"
    report += f"; dropped {dropped.total():,} ({share:.1%}):{details}" if dropped else "."
    log.log(logging.WARNING if share > 0.2 else logging.INFO, "%s", report)


def quote(text: str) -> str:
    return repr(text if len(text) <= 70 else f"{text[:40]}…{text[-29:]}")
