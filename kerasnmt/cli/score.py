"""`kerasnmt score`"""

from kerasnmt.cli import options
from kerasnmt.cli.translate import print_rows, warn_of_trouble

_BLOCK_PAIRS = 2048


def score(
    model: options.Model,
    data: options.Data,
    beam: options.Beam = None,
    columns: options.Columns = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Print each pair's length-normalised log probability, its source and its target, as TSV."""
    from kerasnmt.corpus import Corpus
    from kerasnmt.loading import load, load_model

    opened = load_model(model)
    translator = load(opened, beam=beam or (opened.exported_as or opened.info()).beam)
    info = translator.info
    pairs = Corpus.read(
        data,
        source=info.source,
        target=info.target,
        columns=columns,
        encoding=encoding,
        clean=False,
    )
    for first in range(0, len(pairs), _BLOCK_PAIRS):
        scored = translator.score(pairs[first : first + _BLOCK_PAIRS])
        for number, one in enumerate(scored, first + 1):
            warn_of_trouble(f"pair {number}", one)
        print_rows(f"{one.score:.4f}\t{one.source}\t{one.text}" for one in scored)
