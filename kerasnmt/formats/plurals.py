"""Which plural forms a language needs, and which of the source's forms each is made from."""

import functools
import gettext
import re
from collections.abc import Mapping

import babel
from babel.messages.plurals import PLURALS

from kerasnmt.formats.phrases import Phrase, codes_of, placeholders_of
from kerasnmt.text.languages import identify

CATEGORIES = ("zero", "one", "two", "few", "many", "other")
GETTEXT_RULE = re.compile(r"nplurals\s*=\s*([1-9])\s*;\s*plural\s*=([^;]+)")
_NUMBERS = range(200)


def forms_for(
    language: str, forms: Mapping[str, Phrase], *, ordinal: bool = False
) -> dict[str, str]:
    """For each of the language's CLDR categories, the key in `forms` to translate for it."""
    if locale_of(language) is None or "other" not in forms:
        return {key: key for key in forms}
    chosen = {}
    for category, served in _numbers_by_category(language, ordinal).items():
        # French has one form for 0 and 1, and there "Delete this song?" is right.
        own = served[-1:] if len(served) == 1 or served == [0, 1] else []
        if own and f"={own[0]}" in forms and category not in forms:
            continue
        fits = category in forms and (own or same_arguments(forms[category], forms["other"]))
        chosen[category] = category if fits else "other"
    return chosen


def categories_of(language: str, *, ordinal: bool = False) -> set[str]:
    return set(_numbers_by_category(language, ordinal))


@functools.cache
def _numbers_by_category(language: str, ordinal: bool) -> dict[str, list[int]]:
    locale = locale_of(language) or babel.Locale("en")
    rule = locale.ordinal_form if ordinal else locale.plural_form
    used = (category for category in CATEGORIES if category in {*rule.tags, "other"})
    return {one: [number for number in _NUMBERS if rule(number) == one] for one in used}


def same_arguments(one: Phrase, other: Phrase) -> bool:
    """A form that is also used for 21 must show its number: "One file" will not do."""
    has_number = any(code.raw == "#" for code in codes_of(one))
    return has_number or sorted(placeholders_of(one)) == sorted(placeholders_of(other))


def gettext_rule(language: str) -> str:
    """The value of a PO header's Plural-Forms. An unknown language gets that of English."""
    locale = locale_of(language) or babel.Locale("en")
    if known := PLURALS.get(str(locale)) or PLURALS.get(locale.language):
        return f"nplurals={known[0]}; plural={known[1]};"
    if len(locale.plural_form.tags | {"other"}) == 1:
        return "nplurals=1; plural=0;"
    return babel.plural.to_gettext(locale.plural_form)


def numbers_by_form(rule: str) -> list[list[int]]:
    """Sample numbers for each form of a PO file; none if its rule is not valid."""
    if not (found := GETTEXT_RULE.search(rule)):
        return []
    try:
        forms = list(map(gettext.c2py(found[2].strip()), _NUMBERS))
    except (ValueError, ArithmeticError):
        return []
    return [[at for at in _NUMBERS if forms[at] == form] for form in range(int(found[1]))]


@functools.cache
def locale_of(language: str) -> babel.Locale | None:
    if known := identify(language):
        for name in (f"{known.code}_{known.region}", known.code):
            if babel.localedata.exists(name):
                return babel.Locale.parse(name)
    return None
