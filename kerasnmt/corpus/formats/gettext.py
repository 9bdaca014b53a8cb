"""The pairs in a gettext catalog, whether written (PO) or compiled (MO)."""

import itertools
import logging
from collections.abc import Iterator

from kerasnmt.corpus.counterparts import language_in_name
from kerasnmt.corpus.files import File
from kerasnmt.corpus.languages import is_english, is_reversed
from kerasnmt.corpus.units import Key, Request, Unit, join
from kerasnmt.formats import FUZZY, UNTRANSLATED, mo, po
from kerasnmt.formats.encodings import po_encoding
from kerasnmt.formats.phrases import placeholders_of
from kerasnmt.formats.plurals import gettext_rule, numbers_by_form
from kerasnmt.text.languages import identify

log = logging.getLogger(__name__)

COMPILED = (".mo", ".gmo")
SUFFIXES = (".po", *COMPILED)
_NO_FORM = "no plural form that matches"


def stated_language(file: File) -> str:
    if file.suffix in COMPILED:
        messages = mo.parse(file.read(), file.name)
    else:  # the header is ASCII in every encoding that gettext allows
        messages = po.parse(file.start().decode("ascii", "ignore"), file.name)
    return po.header_fields(itertools.islice(messages, 1)).get("language", "")


def read_gettext(file: File, request: Request, language: str = "") -> Iterator[Unit]:
    """`language` is that of the translations, where the file's place in a tree has shown it."""
    entries = _entries(file, request)
    header = po.header_fields(entries)
    named = "" if request.columns else language_in_name(file, request)
    stated = header.get("x-source-language", ""), language or header.get("language") or named
    reverse = is_reversed(stated, request, file.name)
    if not (language or stated[0] or request.columns):
        warn_unless_english(file.name, request.target if reverse else request.source)
    for _, unit in _units(file, entries, stated[1]):
        yield unit.turned() if reverse else unit


def join_gettext(source: File, target: File, request: Request) -> Iterator[Unit]:
    """The translations in two catalogs of the same messages. English may be left to the msgid."""
    sides = []
    for file, code in (source, request.source), (target, request.target):
        units = dict(_units(file, _entries(file, request), code))
        sides.append({key: unit.turned()._replace(target="") for key, unit in units.items()})
    sources, targets = sides
    for code, ours, theirs in (
        (request.source, sources, targets),
        (request.target, targets, sources),
    ):
        for key, unit in theirs.items() if is_english(code) else ():
            if key not in ours or ours[key].skipped:
                ours[key] = unit._replace(source=key[-1])
    return join(sources, targets)


def warn_unless_english(name: str, code: str) -> None:
    """Neither gettext nor Android records the language that an app was written in."""
    if identify(code) and not is_english(code):
        log.warning(
            "%s: the original strings are taken to be '%s', but in most apps they are English. If "
            "they are here, give a folder that has the catalogs of both languages.",
            *(name, code),
        )


def _entries(file: File, request: Request) -> list[po.Message]:
    if file.suffix in COMPILED:
        return list(mo.parse(file.read(), file.name))
    stated = po_encoding(file.start())
    advice = "Its header says that it is: correct the charset there" if stated else ""
    encoding = stated or request.encoding
    return list(po.parse(file.text(encoding, advice), file.name, encoding))


def _units(file: File, entries: list[po.Message], language: str) -> Iterator[tuple[Key, Unit]]:
    forms = _plural_forms(po.header_fields(entries).get("plural-forms", ""), language)
    for entry in entries:
        if entry.is_header:
            continue
        fault = "obsolete" if entry.is_obsolete else FUZZY if "fuzzy" in entry.flags else ""
        if entry.is_credits:
            fault = "translators' credits"
        for number, original in enumerate(entry.originals):
            text, problem = entry.translations[0], ""
            if len(entry.originals) > 1:
                text, problem = _form(original, entry.translations, forms[number])
            skipped = fault or problem or ("" if text else UNTRANSLATED)
            key = str(entry.is_obsolete), *entry.key, original
            yield key, Unit(file.name, entry.line, original, text, skipped, entry.context)


def _plural_forms(rule: str, language: str) -> tuple[list[int], list[int]]:
    """The form for one thing, and the forms for several, the most used first."""
    numbers = numbers_by_form(rule) or numbers_by_form(gettext_rule(language))
    ranked = sorted(range(len(numbers)), key=lambda form: -len(numbers[form]))
    one = [form for form in ranked if 1 in numbers[form]]
    return one, [form for form in ranked if form not in one and any(numbers[form])] or one


def _form(original: str, translations: tuple[str, ...], forms: list[int]) -> tuple[str, str]:
    """The first form with as many arguments as the original, or why there is none.

    Russian's form for one also serves 21, so it has a number where "one file" has none.
    """
    texts = [translations[at] for at in forms if 0 <= at < len(translations) and translations[at]]
    count = len(placeholders_of([original]))
    for text in texts:
        if len(placeholders_of([text])) == count:
            return text, ""
    return (texts[0], _NO_FORM) if texts else ("", UNTRANSLATED)
