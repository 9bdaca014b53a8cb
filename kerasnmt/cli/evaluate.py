"""`kerasnmt evaluate`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from kerasnmt.cli import options

_NAMES = {
    "bleu": "BLEU",
    "chrf": "chrF",
    "word_accuracy": "Word accuracy",
    "character_error_rate": "Character error rate",
    "top_k_accuracy": "Accuracy among the first {k}",
    "names_arrived": "Names arrived",
    "numbers_arrived": "Numbers arrived",
    "placeholders_arrived": "Placeholders arrived",
    "alignment_error": "Alignment error",
    "link_precision": "Link precision",
    "link_recall": "Link recall",
}


def evaluate(
    model: options.Model,
    data: options.Data,
    beam: options.Beam = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    confidence: Annotated[
        bool, typer.Option("--confidence", help="Add 95% confidence intervals.")
    ] = False,
    baseline: Annotated[
        Path | None, typer.Option(help="Another model, to compare with by paired bootstrap.")
    ] = None,
    by_length: Annotated[
        bool, typer.Option("--by-length", help="Add scores by the length of the source.")
    ] = False,
    plot: Annotated[
        Path | None, typer.Option(help="Draw the scores by length into this .png or .svg file.")
    ] = None,
    links: Annotated[
        Path | None, typer.Option(help="Gold word links, a line for each pair, to score against.")
    ] = None,
    count_from: Annotated[
        int, typer.Option(min=0, max=1, help="The number of the first word in --links.")
    ] = 0,
    worst: Annotated[int, typer.Option(min=0, help="Show this many of the worst sentences.")] = 0,
    table: Annotated[
        Path | None, typer.Option(help="Write every sentence to this .xlsx, .csv or .tsv file.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace an earlier table.")
    ] = False,
    n_best: Annotated[
        int | None,
        typer.Option(
            min=1, max=32, help="Add the accuracy among this many candidates; 5 for words."
        ),
    ] = None,
    columns: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    chinese_script: options.ChineseScript = None,
) -> None:
    """Score a model's translations against references."""
    from kerasnmt import Corpus, InputError, Translator, figures, loading
    from kerasnmt.evaluation import error_table, gold, lengths, report

    kind = figures.image_format(plot) if plot else ""
    if table:
        error_table.check_table(table, overwrite)
    paths = [baseline, model] if baseline else [model]
    engines = [loading.open_engine(path, beam) for path in paths]
    translators = [Translator(engine) for engine in engines]
    first, info = translators[0].info, translators[-1].info
    if (first.source, first.target) != (info.source, info.target):
        raise InputError(
            f"{model} translates {info.source} to {info.target}, and {baseline} {first.source} to "
            f"{first.target}. Compare models of the same languages."
        )
    pairs = Corpus.read(
        *data,
        source=info.source,
        target=info.target,
        columns=columns,
        encoding=encoding,
        chinese_script=chinese_script,
        clean=False,
    )
    characters = info.units == "characters"
    k = report.depth(engines, n_best)

    given = gold.read_gold(links, pairs, first=count_from) if links else None
    link_scores = [gold.score_model(each, pairs, given) if given else {} for each in translators]
    outputs = [report.outputs_for(translator, pairs) for translator in translators]
    systems = [[output.text for output in system] for system in outputs]
    reports: list[dict[str, Any]] = [
        report.report(pairs, hypotheses, characters=characters) | more
        for hypotheses, more in zip(systems, link_scores, strict=True)
    ]
    if k:
        for found, translator in zip(reports, translators, strict=True):
            found.update(k=k, top_k_accuracy=report.accuracy_among_first(translator, pairs, k))
    rows = (
        error_table.worst_first(pairs, outputs[-1], any_reference=characters)
        if worst or table
        else []
    )
    if worst:
        reports[-1]["worst"] = [row._asdict() for row in rows[:worst]]
    if confidence or baseline:
        for found, more in zip(reports, report.bootstrap(pairs, systems), strict=True):
            found.update(more)
    if by_length or plot:
        for found, hypotheses in zip(reports, systems, strict=True):
            found["by_length"] = report.by_length(pairs, hypotheses, characters=characters)

    if as_json:
        print(json.dumps(reports[-1] | ({"baseline": reports[0]} if baseline else {})))
    else:
        titles = [f"{figures.printable(str(path))}\n" if baseline else "" for path in paths]
        print(*map(str.__add__, titles, map(_describe, reports)), sep="\n\n")
    if table:
        error_table.write_table(rows, table, overwrite=overwrite)
    if plot:
        curves = {str(path): found["by_length"] for path, found in zip(paths, reports, strict=True)}
        score, unit = ("word_accuracy", "characters") if characters else ("bleu", "words")
        figures.write(lengths.plot_by_length(curves, score, unit, kind), plot)


def _describe(found: dict[str, Any]) -> str:
    from kerasnmt.evaluation.lengths import label
    from kerasnmt.figures import printable

    signatures = {"bleu": found["signature"], "chrf": found["chrf_signature"]}
    names = {key: name.format(k=found.get("k")) for key, name in _NAMES.items() if key in found}
    width = max(map(len, names.values()))
    lines = []
    for key, name in names.items():
        line = f"{name:{width}}  {found[key]:6.2f}"
        if key.endswith("_arrived"):
            line += f"% of {found[key.removesuffix('_arrived')]:,}"
        if f"{key}_interval" in found:
            line += f" ± {found[f'{key}_interval']:.2f}"
        if f"{key}_p_value" in found:
            line += f"  p = {found[f'{key}_p_value']:.3f}"
        lines.append(f"{line}  {signatures.get(key, '')}".rstrip())
    if rows := found.get("by_length"):
        shown = [key for key in _NAMES if key in rows[0]]
        lines += ["", "   Length   Pairs" + "".join(f"  {_NAMES[key]:>6}" for key in shown)]
        for row in rows:
            cells = (f"  {row[key]:{max(len(_NAMES[key]), 6)}.2f}" for key in shown)
            lines.append(f"{label(row):>9}{row['pairs']:8}" + "".join(cells))
    for one in found.get("worst", ()):
        sureness = "" if one["confidence"] is None else f", confidence {one['confidence']:.2f}"
        lines += ["", f"chrF {one['chrf']:.1f}{sureness}"]
        lines += [
            f"  {side:9}  {printable(one[side])}" for side in ("source", "reference", "output")
        ]
    return "\n".join(lines)
