"""The models that a server holds, under LibreTranslate's codes, and which one a request means."""

from collections.abc import Sequence
from pathlib import Path

import babel

from kerasnmt.corpus.languages import fits, matches
from kerasnmt.engines.protocol import Engine
from kerasnmt.errors import InputError
from kerasnmt.serve.batching import BatchedEngine, Batcher
from kerasnmt.text.languages import identify
from kerasnmt.translating.translator import Translator

_PRIVATE_CODES = {"zt": "zh-Hant", "pb": "pt-BR"}  # which LibreTranslate takes too


class Direction:
    """One model. Visitors see its name, but not the folders above it."""

    def __init__(self, path: str, engine: Engine, codes: Sequence[str], batcher: Batcher) -> None:
        self.name = Path(path).absolute().name
        self.source, self.target = codes
        self.engine = BatchedEngine(engine, batcher)
        self.translator = Translator(self.engine)


def directions_of(engines: Sequence[tuple[str, Engine]], batcher: Batcher) -> list[Direction]:
    if not engines:
        raise InputError("There is no model to serve. Name at least one.")
    paths: dict[tuple[str, str], str] = {}
    for path, engine in engines:
        source, target = engine.info.source, engine.info.target
        if (source, target) in paths:
            raise InputError(
                f"{paths[source, target]} and {path} both go from {source} to {target}, "
                "and a request could not choose. Serve one model for each direction."
            )
        paths[source, target] = path
    usual = [(_usual_code(source), _usual_code(target)) for source, target in paths]
    directions = []
    for (path, engine), own, codes in zip(engines, paths, usual, strict=True):
        # Only a model's own codes tell fr from fr-CA.
        is_ambiguous = usual.count(codes) > 1 or codes[0] == codes[1]
        directions.append(Direction(path, engine, own if is_ambiguous else codes, batcher))
    return directions


def _usual_code(label: str) -> str:
    """As LibreTranslate writes it: `en` for `eng` or `en-US`, but `pt-BR` and `zh-Hans`."""
    language = identify(label)
    if language is None:
        return label
    if language.code == "zh":
        return f"zh-{language.usual_script}"
    if (language.code, language.region) == ("pt", "BR"):
        return "pt-BR"
    return "tl" if language.code == "fil" else language.code


def fitting(directions: Sequence[Direction], source: str, target: str) -> list[Direction]:
    """The model that fits best: `de-AT` finds `de`. For a source of `auto`, all into the target."""
    source, target = (_PRIVATE_CODES.get(code, code) for code in (source, target))
    found = [
        one
        for one in directions
        # A model whose source is plain `zh` reads both scripts.
        if source == "auto" or fits(source, one.source) or fits(source, one.engine.info.source)
    ]
    found = [found[at] for at in matches(target, [one.target for one in found])]
    if not found:
        offered = ", ".join(f"{one.source} to {one.target}" for one in directions)
        raise InputError(f"{source:.40} to {target:.40} is not supported. There is: {offered}.")
    if source == "auto":
        return found
    return [found[min(matches(source, [one.source for one in found]), default=0)]]


def languages(directions: Sequence[Direction]) -> list[dict[str, object]]:
    """Every code, even one that is only a target: clients look for both of theirs in this list."""
    targets: dict[str, dict[str, None]] = {}
    for one in directions:
        into = dict.fromkeys(_listed(one.target, one.engine.info.target))
        for code in _listed(one.source, one.engine.info.source):
            targets.setdefault(code, {}).update(into)
        for code in into:
            targets.setdefault(code, {})
    return [
        {"code": code, "name": _name(code), "targets": list(into)} for code, into in targets.items()
    ]


def _listed(code: str, own: str) -> list[str]:
    """Weblate knows Chinese only with its script, and Mastodon and Discourse only without."""
    return [code, own] if own == "zh" else [code]


def _name(code: str) -> str:
    try:
        return babel.Locale.parse(code.replace("-", "_")).english_name or code
    except (ValueError, babel.UnknownLocaleError):
        return code  # a model's languages are any codes that its maker liked
