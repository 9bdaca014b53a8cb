"""Gettext's PO and POT files."""

import re
from collections.abc import Callable, Sequence

from kerasnmt.documents.filler import Entry, Filler
from kerasnmt.documents.verification import Outline
from kerasnmt.formats import po
from kerasnmt.formats.phrases import Phrase, written
from kerasnmt.formats.plurals import GETTEXT_RULE, gettext_rule, numbers_by_form, same_arguments
from kerasnmt.formats.splicing import Edit, spliced
from kerasnmt.text.languages import identify

# As msgfmt reads a format string: to it, "100% done" holds the directive "% d".
_DIRECTIVE = re.compile(r"%(?:\d+\$|\(\w+\))?[-+ #0']*[\d*.]*[hlLqjzt]*.?", re.DOTALL)
_PRINTF_FLAG = re.compile("(?:c|objc|python|php|perl|javascript)-format")


def fill(text: str, filler: Filler) -> str:
    if filler.existing is not None:
        text, filler.path = _merged(text, filler.existing, filler), filler.out
    messages = [one for one in po.parse(text, str(filler.path)) if not one.is_obsolete]
    header = next((one for one in messages if one.is_header), None)
    fields = po.header_fields(messages)
    _check_languages(messages, filler)

    changes = {}
    if not identify(fields.get("language", "")):
        changes["Language"] = filler.target.replace("-", "_")
    if not re.search("(?i)charset=utf-8", fields.get("content-type", "")):
        changes["Content-Type"] = "text/plain; charset=UTF-8"
    rule = fields.get("plural-forms", "")
    # A template's rule is that of its source, or a blank.
    needs_rule = rule or any(len(one.originals) > 1 for one in messages)
    if needs_rule and ("Language" in changes or not GETTEXT_RULE.search(rule)):
        changes["Plural-Forms"] = rule = gettext_rule(filler.target)
    if not (numbers := numbers_by_form(rule)) and header and rule:
        problem = "the header's Plural-Forms is not a valid rule. Correct it, or delete that line."
        raise filler.malformed(header.line, problem)

    work, entries = [], []
    for message in messages:
        sources = _sources(message.originals, numbers)
        present = [*message.translations, *[""] * len(sources)][: len(sources)]
        if all(present) or not message.originals[0] or message.is_credits:
            filler.report.kept += not message.is_header
            continue
        wanted = [source for source, old in zip(sources, present, strict=True) if not old]
        work.append((message, present))
        accepts = _format_check(wanted, message.flags)
        entries.append(
            Entry(message.line, [[source] for source in wanted], accepts, message.context)
        )

    edits = [_header_edit(header, changes)] if changes else []
    underscores = _uses_underscores([one.originals[0] for one in messages])
    results = filler.fill(entries, underscores=underscores)
    for (message, present), filled in zip(work, results, strict=True):
        if filled:
            edits.append(_forms_edit(text, message, present, list(map(written, filled.phrases))))
            edits += [] if "fuzzy" in message.flags else [_fuzzy_edit(text, message)]
        elif len(message.originals) > 1 and not any(message.translations):
            edits.append(_forms_edit(text, message, present, present))
    return spliced(text, edits)


def outline(text: str, filler: Filler) -> Outline:
    for message in po.parse(text, str(filler.out)):
        for form, translation in enumerate(() if message.is_header else message.translations):
            yield (message.context, message.originals, form), [translation]


def _check_languages(messages: list[po.Message], filler: Filler) -> None:
    fields = po.header_fields(messages)
    filler.check_languages(fields.get("x-source-language", ""), fields.get("language", ""))


def _merged(text: str, existing: str, filler: Filler) -> str:
    """`existing`, with the entries and the translations of `text` that it lacks."""
    messages = [one for one in po.parse(text, str(filler.path)) if not one.is_obsolete]
    _check_languages(messages, filler)
    olds = sorted(po.parse(existing, str(filler.out)), key=lambda one: not one.is_obsolete)
    by_key = {old.key: old for old in olds}
    edits, added = [], []
    for new in (one for one in messages if not one.is_header):
        old, written_new = by_key.get(new.key), text[slice(*new.span)]
        if old is None:
            added.append(written_new)
        elif old.is_obsolete:  # gettext refuses a msgid that is there twice
            revived = re.sub(r"(?m)^#~ *(?!\|)|(?<=^#)~", "", existing[slice(*old.span)])
            edits.append((*old.span, revived))
        elif not any(old.translations) and any(new.translations):
            notes = re.findall(r"(?m)^# .*\n", existing[slice(*old.comments)])
            own = "".join(note for note in notes if note not in written_new)
            edits.append((*old.span, own + written_new))
    text = spliced(existing, edits)
    return "\n\n".join([text.removesuffix("\n"), *added]) + "\n" if added else text


def _uses_underscores(sources: Sequence[str]) -> bool:
    """Whether a catalog marks its accelerators as GTK does, in "_Open" and "Save _As"."""
    count = sum(re.fullmatch(r"(?:[^_]* )?_[^\W\d_][^_]*", one) is not None for one in sources)
    return count > len(sources) / 100


def _sources(originals: Sequence[str], numbers: list[list[int]]) -> list[str]:
    if len(originals) == 1:
        return list(originals)
    one, many = originals
    counts = len(numbers) > 1 and same_arguments([one], [many])
    return [
        one if served in ([1], [0, 1]) or (1 in served and counts) else many for served in numbers
    ]


def _format_check(sources: list[str], flags: Sequence[str]) -> Callable[[list[Phrase]], bool]:
    def accepts(phrases: list[Phrase]) -> bool:
        return not any(map(_PRINTF_FLAG.fullmatch, flags)) or all(
            sorted(_DIRECTIVE.findall(source)) == sorted(_DIRECTIVE.findall(written(target)))
            for source, target in zip(sources, phrases, strict=True)
        )

    return accepts


def _forms_edit(text: str, message: po.Message, present: list[str], new: list[str]) -> Edit:
    forms, translations = [], iter(new)
    for index, kept in enumerate(present):
        if kept:
            forms.append(text[slice(*message.forms[index])])
            continue
        translation = next(translations)
        if "java-format" in message.flags:  # where a single apostrophe starts a quotation
            translation = re.sub(r"(?<=\w)'(?=\w)", "''", translation)
        keyword = f"msgstr[{index}]" if len(message.originals) > 1 else "msgstr"
        forms.append(f"{keyword} {po.quoted(translation, wrap='no-wrap' not in message.flags)}")
    if any(message.translations[len(present) :]):  # more forms than the header's rule has
        forms += [text[slice(*span)] for span in message.forms[len(present) :]]
    return message.forms[0][0], message.forms[-1][1], "\n".join(forms)


def _fuzzy_edit(text: str, message: po.Message) -> Edit:
    """Flags stand after the other comments, but before the previous msgid."""
    start, end = message.comments
    found = re.search(r"(?m)^[ \t]*#,|^(?=[ \t]*#\|)|[ \t]*\Z", text[start:end])
    at, has_flags = start + (found.start() if found else 0), found and found[0].endswith(",")
    return (at, at + len(found[0]), "#, fuzzy,") if found and has_flags else (at, at, "#, fuzzy\n")


def _header_edit(header: po.Message | None, changes: dict[str, str]) -> Edit:
    old = header.translations[0] if header else ""
    lines = old.removesuffix("\n").split("\n") if old else []
    new = {name.lower(): f"{name}: {value}" for name, value in changes.items()}
    lines = [new.pop(line.partition(":")[0].lower(), line) for line in lines]
    strings = (po.quoted(line + "\n", wrap=False) for line in [*lines, *new.values()])
    forms = "\n".join(['msgstr ""', *strings])
    return (*header.forms[0], forms) if header else (0, 0, f'msgid ""\n{forms}\n\n')
