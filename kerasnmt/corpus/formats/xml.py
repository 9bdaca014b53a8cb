"""Streaming XML within the limits, and the text of a segment without its inline markup."""

from collections.abc import Iterable, Iterator
from typing import Any

import regex
from lxml import etree

from kerasnmt.corpus.files import File
from kerasnmt.errors import InputError

Element = Any

# Inline elements of TMX and XLIFF that stand for, or hold, the codes of the original document.
_PAIRED_CODES = {"bpt", "ept", "it", "bx", "ex", "sc", "ec", "sm", "em"}
_LONE_CODES = {"ph", "x", "ut"}
_GAP = "\0"
_GAP_BETWEEN_WORDS = regex.compile(
    r"(?<=[\w.,:;!?])(?<![\p{Han}\p{Kana}\p{Hira}])\0+(?=\w)(?![\p{Han}\p{Kana}\p{Hira}])"
)


def name_of(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def root_name(file: File) -> str:
    return name_of(next(_events(file))[1])


def elements(file: File, *names: str) -> Iterator[Element]:
    """Each element with one of the names. It is freed when the next is asked for."""
    for event, element in _events(file):
        if event == "end" and name_of(element) in names:
            yield element
            element.clear()
            while element.getprevious() is not None and element.getparent() is not None:
                del element.getparent()[0]


def segment_text(element: Element | None) -> str:
    """A lone code between two words, which is most often a line break, leaves a space."""
    text = "" if element is None else "".join(_parts(element))
    return _GAP_BETWEEN_WORDS.sub(" ", text).replace(_GAP, "") if _GAP in text else text


def _parts(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if name_of(child) in _LONE_CODES:
            yield _GAP
        elif name_of(child) == "cp":  # a control character, which XML cannot hold
            yield " "
        elif name_of(child) not in _PAIRED_CODES:
            yield from _parts(child)
        yield child.tail or ""


def _events(file: File) -> Iterator[tuple[str, Element]]:
    with file.open() as stream:
        parser = etree.iterparse(
            stream,
            events=("start", "end"),
            resolve_entities=False,
            load_dtd=False,
            no_network=True,
            huge_tree=False,  # keeps libxml2's limits: 256 levels, and 10 MB of text in one piece
            remove_comments=True,
            remove_pis=True,
        )
        try:
            for event, element in parser:
                if event == "end" and len(element):
                    _refuse_entities(file, element.iterchildren(etree.Entity), element)
                elif element.getparent() is None:
                    dtd = element.getroottree().docinfo.internalDTD
                    _refuse_entities(file, dtd.iterentities() if dtd else (), element)
                yield event, element
        except etree.XMLSyntaxError as error:
            problem = error.msg.split(", ")[0].strip()
            mend = "Export it again, or mend that line."
            if "depth" in error.msg:
                mend = "The limit is 256 elements inside one another: check that each is closed."
            elif "encoding" in error.msg.lower():
                mend = "XML names its encoding in its first line, not by --encoding: correct that."
            raise InputError(
                f"{file.name}, line {error.lineno or 1}: is not valid XML ({problem}). {mend}"
            ) from None


def _refuse_entities(file: File, entities: Iterable[Any], near: Element) -> None:
    for entity in entities:
        raise InputError(
            f"{file.name}, line {near.sourceline}: has the XML entity &{entity.name};, and "
            "entities are never expanded. Write its text in its place, and remove any <!ENTITY>."
        )
