"""`kerasnmt corpus`"""

import re
import sys

from kerasnmt.cli.options import ChineseScript, Columns, Data, Encoding, Source, Target

_CONTROL = re.compile("[\x01-\x08\x0e-\x1f\x7f-\x9f]")


def corpus(
    data: Data,
    source: Source,
    target: Target,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    chinese_script: ChineseScript = None,
) -> None:
    """Print the pairs that training would see, as TSV, and report what was dropped."""
    from kerasnmt.corpus import Corpus

    pairs = Corpus.read(
        data,
        source=source,
        target=target,
        columns=columns,
        encoding=encoding,
        chinese_script=chinese_script,
    )
    lines = (f"{left}\t{right}\n" for left, right in pairs)
    if sys.stdout.isatty():  # a corpus's control characters must not drive the terminal
        lines = (_CONTROL.sub(lambda found: repr(found[0])[1:-1], line) for line in lines)
    sys.stdout.writelines(lines)
