"""JSON messages: plain and nested ones, i18next's, Chrome's, FormatJS's, and Flutter's ARB."""

import dataclasses
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from kerasnmt.errors import InputError
from kerasnmt.formats.phrases import respelling
from kerasnmt.formats.splicing import line_finder

SUFFIXES = (".json", ".arb")
REVIEW_KEY = "x-review"  # ARB keeps notes under `@key`, where custom names start with `x-`
# An earlier use of a key that is repeated gets a name that starts so. Apps read only the last.
SHADOWED = "@\0"
_SPACE = re.compile(r"[ \t\n\r]*")
_ESCAPE = re.compile(r"\\u[dD][89abAB]..\\u....|\\u....|\\.")
_REQUIRED = {char: json.dumps(char)[1:-1] for char in ('"', "\\", *map(chr, range(32)))}
# Where a message is an object: the keys of its text, and those of notes for translators.
_TEXTS = ("defaultMessage", "message", "string", "translation")
_SURE_NOTES = {"placeholders", "meaning", "developer_comment", "id"}
_NOTES = {*_SURE_NOTES, "description", "context", "comment", "note"}
_DEEPEST = 100

Key = tuple[str, ...]


@dataclass
class Member:
    """A value with all that stands around it, from one comma to the next."""

    lead: str
    label: str  # the key and the colon, as written
    value: object  # for a dictionary or a list, an empty one
    raw: str
    line: int
    trail: str = ""
    members: dict[str, "Member"] = field(default_factory=dict)
    end: str = ""  # the white space before the closing bracket
    text_key: str = ""  # the member that is its text, if the others only describe that

    def __str__(self) -> str:
        text = self.raw
        if isinstance(self.value, dict | list):
            inner = ",".join(map(str, self.members.values())) + self.end
            text = f"{{{inner}}}" if isinstance(self.value, dict) else f"[{inner}]"
        return self.lead + self.label + text + self.trail

    def under(self, key: str) -> "Member":
        colon = self.label[self.label.rindex('"') + 1 :]
        return dataclasses.replace(self, label=json.dumps(key, ensure_ascii=False) + colon)

    def write(self, text: str) -> None:
        """Change its string, and spell characters as it did, such as `\\u2026`."""
        if text != self.value:
            spellings = {json.loads(f'"{one}"'): one for one in _ESCAPE.findall(self.raw)}
            self.raw = f'"{respelling(spellings, _REQUIRED)(text)}"'


def parse(text: str, name: str) -> Member:
    line_of = line_finder(text)
    decoder = json.JSONDecoder(strict=False)

    def skip(at: int) -> int:
        found = _SPACE.match(text, at)
        return found.end() if found else at

    def member(start: int, keyed: bool, depth: int) -> tuple[str, Member, int]:
        key, at = "", skip(start)
        lead, first = text[start:at], at
        if depth > _DEEPEST:
            raise RecursionError
        if keyed:
            key, at = decoder.raw_decode(text, at)
            at = skip(skip(at) + 1)
        found = Member(lead, text[first:at], None, "", line_of(first))
        if text[at] not in "{[":
            found.value, end = decoder.raw_decode(text, at)
            found.raw = text[at:end]
            return key, found, end
        found.value, at = {} if text[at] == "{" else [], at + 1
        children: list[tuple[str, Member]] = []
        while text[skip(at)] not in "}]":
            name, child, at = member(at, isinstance(found.value, dict), depth + 1)
            children.append((name if child.label else str(len(children)), child))
            if text[skip(at)] == ",":
                child.trail, at = text[at : skip(at)], skip(at) + 1
        last = dict(children)
        for number, (name, child) in enumerate(children):
            found.members[name if last[name] is child else f"{SHADOWED}{number}"] = child
        found.end = text[at : skip(at)]
        return key, found, skip(at) + 1

    try:
        decoder.decode(text)
        _, root, end = member(0, False, 0)
    except ValueError as error:
        raise InputError(
            f"{name}, line {getattr(error, 'lineno', 1)}: is not valid JSON "
            f"({getattr(error, 'msg', error)!s:.200}). Correct that line."
        ) from None
    except RecursionError:
        raise InputError(f"{name}, line 1: is nested past the limit of {_DEEPEST}.") from None
    root.trail = text[end:]
    _find_notes(root)
    return root


def is_metadata(key: str) -> bool:
    return key.startswith(("@", "$schema"))


def strings(member: Member, path: Key = ()) -> Iterator[tuple[Key, Member]]:
    """The texts for users, with keys that are the same in every language's file."""
    if isinstance(member.value, str):
        yield path, member
    for key, child in member.members.items():
        if key == member.text_key or not (member.text_key or is_metadata(key)):
            if isinstance(member.value, list):  # lists of unlike length cannot be matched
                name = child.members.get("id")
                key = str(name.value) if name else f"{key} of {len(member.members)}"
            yield from strings(child, (*path, key))


def needs_review(root: Member, key: str) -> bool:
    return f"@{key}" in root.members and REVIEW_KEY in root.members[f"@{key}"].members


def _find_notes(group: Member) -> None:
    """An app may show a `description` too. It is a note where most messages are such objects."""
    children = [child for key, child in group.members.items() if not is_metadata(key)]
    keys = [
        next((key for key in _TEXTS if key in one.members and one.members[key].raw[:1] == '"'), "")
        for one in children
    ]
    others = [one.members.keys() - _TEXTS for one in children]
    plain = sum(bool(key) and rest <= _NOTES for key, rest in zip(keys, others, strict=True))
    for child, key, rest in zip(children, keys, others, strict=True):
        is_likely = 2 * plain >= len(children) and not rest & {"title", "label", "button"}
        if "defaultMessage" in child.members:
            child.text_key = "defaultMessage"
        elif key and (is_likely or rest & _SURE_NOTES):
            child.text_key = key
        else:
            _find_notes(child)
