"""JSON messages: plain and nested ones, i18next's, Chrome's, FormatJS's, and Flutter's ARB."""

import dataclasses
import difflib
import json
import re
from collections.abc import Iterator
from pathlib import Path

from kerasnmt.documents.filler import Entry, Filler
from kerasnmt.documents.verification import Outline
from kerasnmt.formats import messages
from kerasnmt.formats.messages import Member
from kerasnmt.formats.phrases import Phrase, placeholders_of, written
from kerasnmt.formats.plurals import CATEGORIES, categories_of, forms_for
from kerasnmt.formats.splicing import merged

_PLURAL_KEY = re.compile(rf"(.*_|)({'|'.join(CATEGORIES)})")


def fill(text: str, filler: Filler) -> str:
    source = _parse(text, filler.path, filler)
    existing = None if filler.existing is None else _parse(filler.existing, filler.out, filler)
    filler.check_languages(_language(source), _language(existing))
    is_arb = filler.path.suffix.lower() == ".arb"
    if "@@locale" in source.members:
        source.members["@@locale"].raw = json.dumps(filler.target.replace("-", "_"))

    work = list(_wanted(source, existing, filler))
    keys = list(source.members)
    entries = [Entry(one[0].line, [[str(text.value)] for text in one]) for _, _, one in work]
    for (parent, key, strings), filled in zip(
        work, filler.fill(entries, flutter=is_arb), strict=True
    ):
        if not filled:  # an empty string would hide the default language's
            del parent.members[key]
            parent.members.pop(f"@{key}", None)
            continue
        for string, phrase in zip(strings, filled.phrases, strict=True):
            string.write(written(phrase))
        if is_arb and parent is source:
            _mark(source, key, filled.note)
    if is_arb:  # a new `@key` goes after its message
        order = merged((name for key in keys for name in (key, f"@{key}")), keys)
        source.members = {key: source.members[key] for key in order if key in source.members}
    return str(_merge(source, existing))


def outline(text: str, filler: Filler) -> Outline:
    for key, string in messages.strings(_parse(text, filler.out, filler)):
        yield key, [str(string.value)]


def _parse(text: str, path: Path, filler: Filler) -> Member:
    root = messages.parse(text, str(path))
    if not isinstance(root.value, dict):
        problem = 'is not an object of messages, as in {"key": "Text"}.'
        raise filler.malformed(root.line, problem, path)
    for string in _strings(root):
        if re.search("[\ud800-\udfff]", str(string.value)):
            problem = "has half of an escaped emoji. Write it whole, or delete it."
            raise filler.malformed(string.line, problem, path)
    return root


def _language(root: Member | None) -> str:
    if root and "@@locale" in root.members:
        return str(root.members["@@locale"].value)
    return ""


def _wanted(
    source: Member, existing: Member | None, filler: Filler
) -> Iterator[tuple[Member, str, list[Member]]]:
    """Each member to translate, with its parent and its strings. One that `existing` has is cut."""
    _add_plural_keys(source, filler)
    for key, member in list(source.members.items()):
        old = existing.members.get(key) if existing else None
        if key.startswith(messages.SHADOWED):
            del source.members[key]
        if messages.is_metadata(key):
            continue
        if _is_group(member) and (old is None or isinstance(old.value, dict)):
            yield from _wanted(member, old, filler)
        elif (old and _has_content(old)) or not (strings := _strings(member)):
            filler.report.kept += 1
            if old:
                del source.members[key]
                source.members.pop(f"@{key}", None)
        else:
            yield source, key, strings


def _is_group(member: Member) -> bool:
    return isinstance(member.value, dict) and not member.text_key


def _strings(member: Member) -> list[Member]:
    return [one for _, one in messages.strings(member) if str(one.value).strip()]


def _has_content(member: Member) -> bool:
    return any(_strings(member)) or not isinstance(member.value, str | dict | list | None)


def _add_plural_keys(group: Member, filler: Filler) -> None:
    """i18next has a key for each form, such as `file_one` and `file_other`. No key is removed."""
    families: dict[str, dict[str, Member]] = {}
    for key, member in group.members.items():
        if (found := _PLURAL_KEY.fullmatch(key)) and isinstance(member.value, str):
            families.setdefault(found[1], {})[found[2]] = member
    members: dict[str, Member] = {}
    for key, member in group.members.items():
        members.setdefault(key, member)
        found = _PLURAL_KEY.fullmatch(key)
        if found and found[2] == "other" and "other" in (forms := families.get(found[1], {})):
            stem, ordinal = found[1], found[1].endswith("_ordinal_")
            phrases: dict[str, Phrase] = {name: [str(one.value)] for name, one in forms.items()}
            if _is_plural(phrases, categories_of(filler.translator.info.source, ordinal=ordinal)):
                del members[key]  # it comes last
                for category, name in forms_for(filler.target, phrases, ordinal=ordinal).items():
                    new = dataclasses.replace(forms[name], lead=forms.get(category, member).lead)
                    members[stem + category] = (
                        new if name == category else new.under(stem + category)
                    )
    group.members = members


def _is_plural(forms: dict[str, Phrase], categories: set[str]) -> bool:
    """`step_one`, `step_two` and `gender_other` are no plurals, as their keys or texts show."""
    if not categories & {"one"} <= forms.keys() <= {"zero", *categories}:
        return False
    one, other = (written(forms.get(key, []))[:200].lower() for key in ("one", "other"))
    shared = sum(run.size for run in difflib.SequenceMatcher(a=one, b=other).get_matching_blocks())
    return shared > 0.7 * min(len(one), len(other)) or bool(placeholders_of(forms["other"]))


def _mark(root: Member, key: str, note: str) -> None:
    message = root.members[key]
    empty = dataclasses.replace(message.under(f"@{key}"), value={}, members={}, end="")
    facts = root.members.setdefault(f"@{key}", empty)
    lead = next((one.lead for one in reversed(facts.members.values())), "")
    facts.members[messages.REVIEW_KEY] = Member(
        lead, f'"{messages.REVIEW_KEY}": ', note, json.dumps(note), 0
    )


def _merge(source: Member, existing: Member | None) -> Member:
    """`existing`, with the members of `source` that it lacks or has left empty."""
    if existing is None:
        return source
    if not (isinstance(source.value, dict) and isinstance(existing.value, dict)):
        if _has_content(existing):
            return existing
        return dataclasses.replace(source, lead=existing.lead, trail=existing.trail)
    old, new = existing.members, source.members
    members = {
        key: _merge(new[key], old.get(key)) if key in new else old[key] for key in merged(new, old)
    }
    return dataclasses.replace(existing, members=members, end=existing.end if old else source.end)
