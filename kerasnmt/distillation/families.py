"""How each family of Hugging Face models is told which languages to translate between."""

import logging
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from kerasnmt.corpus.languages import matches
from kerasnmt.errors import InputError
from kerasnmt.text.languages import Language, identify

log = logging.getLogger(__name__)

_NLLB = re.compile("[a-z]{3}_[A-Z][a-z]{3}")
# Models' own names for languages that people know by another code.
_USUAL_CODES = {
    "pob": "pt-BR",
    "kor_Hang": "ko",
    "fuv_Latn": "ff",
    "pbt_Arab": "ps",
    "prs_Arab": "fa-AF",
    "quy_Latn": "qu",
    "twi_Latn": "tw",
    "ns": "nso",
}
_FOR_TRADITIONAL = (
    " If it writes simplified Chinese, distill into zh, and then train with "
    "--chinese-script traditional."
)


@dataclass(frozen=True)
class Direction:
    """What a model needs around a sentence."""

    prefix: str = ""  # text before the source
    source_token: str = ""  # the first token of the source
    target_token: str = ""  # the first token of the translation

    @property
    def plain_punctuation(self) -> bool:
        """NLLB's authors put all of its text through Moses' normaliser."""
        return bool(_NLLB.fullmatch(self.source_token))

    @property
    def marks(self) -> str:
        return " ".join(filter(None, (self.prefix.strip(), self.source_token, self.target_token)))


def direction(name: str, config: Any, tokenizer: Any, source: str, target: str) -> Direction:
    """Refuse a pair of languages that the model does not know, with those that it does."""
    try:
        return FAMILIES[config.model_type](config, tokenizer, source, target)
    except _UnknownError as known:
        hint = _FOR_TRADITIONAL if _language(target) == ("zh", "Hant") else ""
        raise InputError(
            f"{name} does not translate {source} to {target}. It knows {known}.{hint}"
        ) from None


class _UnknownError(Exception):
    """The message says what the model does know."""


def _t5(config: Any, tokenizer: Any, source: str, target: str) -> Direction:
    tasks = getattr(config, "task_specific_params", None) or {}
    prefixes = {
        found.groups(): options.get("prefix", "")
        for task, options in tasks.items()
        if (found := re.fullmatch(r"translation_(\w+)_to_(\w+)", task))
    }
    for (first, second), prefix in prefixes.items():
        if matches(source, [first]) and matches(target, [second]):
            return Direction(prefix)
    raise _UnknownError(", ".join(map(" to ".join, prefixes)) or "no task of translation")


def _m2m_100(config: Any, tokenizer: Any, source: str, target: str) -> Direction:
    """NLLB has M2M100's network, and tokens such as `fra_Latn` in place of `__fr__`."""
    tokens = getattr(tokenizer, "lang_code_to_token", None) or {
        token: token for token in tokenizer.get_added_vocab() if _NLLB.fullmatch(token)
    }
    first, second = _label(source, tokens), _target_label(target, tokens)
    if not (first and second):
        raise _UnknownError(", ".join(sorted(tokens)) or "no language tokens")
    return Direction(source_token=tokens[first], target_token=tokens[second])


def _marian(config: Any, tokenizer: Any, source: str, target: str) -> Direction:
    """A model with several targets takes one as a token such as `>>fra<<` before the source."""
    tokens = {token[2:-2]: token for token in tokenizer.supported_language_codes}
    sources, targets = (
        _stated(tokenizer.source_lang),
        list(tokens) or _stated(tokenizer.target_lang),
    )
    chosen = _target_label(target, targets)
    if (sources and not _label(source, sources)) or (targets and not chosen):
        raise _UnknownError(f"{tokenizer.source_lang} to {', '.join(targets) or 'others'}")
    if not (sources and targets):
        log.warning(
            f"The teacher names its languages only as {tokenizer.source_lang} to "
            f"{tokenizer.target_lang}. See on its card that it knows {source} to {target}."
        )
    return Direction(source_token=tokens.get(chosen, ""))


FAMILIES = {"t5": _t5, "m2m_100": _m2m_100, "marian": _marian}


def _stated(languages: str | None) -> list[str]:
    """The codes in `en` or `fi+et`; none for a group, such as `mul`, `gem` or `ROMANCE`."""
    codes = (languages or "mul").split("+")
    return codes if all(code != "mul" and identify(code) for code in codes) else []


def _label(wanted: str, known: Collection[str]) -> str:
    """The model's name for a language, or "". Without a script, the usual one is preferred."""
    if wanted in known:
        return wanted
    labels = sorted(known)
    if identify(wanted) == Language("zh"):
        wanted = "zh-Hans"
    codes = [_USUAL_CODES.get(label, label) for label in labels]
    found = [label for label in labels if label.startswith(f"{wanted}_")]
    found = found or [labels[at] for at in matches(wanted, codes)]
    return max(found, key=lambda label: _language(label) == _language(wanted), default="")


def _target_label(wanted: str, known: Collection[str]) -> str:
    """A model that knows only `zh` reads both scripts, but writes the usual one."""
    label, language = _label(wanted, known), identify(wanted)
    has_script = language and language.usual_script != Language(language.code).usual_script
    return "" if has_script and _language(label) != _language(wanted) else label


def _language(label: str) -> tuple[str, str] | None:
    """The code and the script."""
    language = identify(_USUAL_CODES.get(label, label))
    return language and (language.code, language.usual_script)
