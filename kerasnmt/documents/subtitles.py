"""SRT and WebVTT. A sentence is translated whole, and laid out again over its lines and cues."""

import html
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

import regex

from kerasnmt.documents.filler import Entry, Filler
from kerasnmt.documents.layout import lay_out
from kerasnmt.documents.verification import Outline
from kerasnmt.formats.html import RUBY
from kerasnmt.formats.phrases import (
    Code,
    Phrase,
    Role,
    codes_of,
    has_words,
    is_same,
    joined,
    partners,
    words_of,
    written,
)
from kerasnmt.formats.splicing import Edit, line_finder, spliced
from kerasnmt.text.spacing import is_unspaced

_TIME = r"((?:\d+:)?\d{1,2}:\d{1,2}(?:[,.:]\d{1,3})?)"
_TIMING = re.compile(rf"[ \t]*{_TIME}[ \t]*-->[ \t]*{_TIME}(?:[ \t].*)?")
_TAG = re.compile(r"(</?[A-Za-z][^<>]*>|<[\d:.]+>|\{\\[^{}]*\})")
_LEAD = re.compile(r"\s*(?:(?:[-–—♪♫]|>>|\.\.\.|…)\s*)*")
_TRAIL = re.compile(r"(?:--|—|(?<![\s♪♫]))[\s♪♫]*\Z")
_TURN = re.compile(r"[-–—♪♫]|>>|<v[ .]")
_END = regex.compile(
    r"(?<!\bM[rs])(?<!\bMrs)(?<!\b[DS][rt])(?:[\p{Sentence_Terminal}…♪♫:\])）—―]|--)[\"'”’»“」\s]*\Z"
)
_COMMAS = tuple(",，、،")
_ELLIPSIS = re.compile(r"(?:\.\.\.|…)\Z")
_LONGEST_PAUSE = 2.0  # seconds, within a sentence
_MOST_CUES = 4  # of a sentence, since captions made by machine have no stops


@dataclass
class _Line:
    start: int
    end: int
    cue: int
    times: tuple[float, float]
    lead: str  # the dash and the styling around its words, which stay on the line
    words: Phrase
    trail: str


def fill(text: str, filler: Filler) -> str:
    is_vtt = filler.path.suffix.lower() == ".vtt"
    if is_vtt and not re.match(r"WEBVTT\b", text):
        raise filler.malformed(1, "is not WebVTT, which starts with the word WEBVTT.")
    edits: list[Edit] = []
    if is_vtt and (language := re.match(r".*(?:\n.+)*?\nLanguage: *([\w-]+)", text)):
        filler.check_languages(language[1])
        edits.append((*language.span(1), filler.target))

    line_of = line_finder(text)
    sentences = list(_sentences(list(_lines(text, filler, is_vtt))))
    phrases = [_whole(lines) for lines in sentences]
    entries = [Entry(line_of(one[0].start), [p]) for one, p in zip(sentences, phrases, strict=True)]
    for lines, phrase, filled in zip(
        sentences, phrases, filler.fill(entries, prose=True), strict=True
    ):
        if filled and not is_same(filled.phrases[0], phrase):
            edits += _laid_out(filled.phrases[0], lines, is_vtt)
    return spliced(text, edits)


def outline(text: str, filler: Filler) -> Outline:
    """The cues, and the empty lines that end them. Styling may move from cue to cue."""
    for row in text.split("\n"):
        if "-->" in row or not row.strip():
            yield row, []
    yield "", [RUBY.sub("", _TAG.sub("", text))]


def _lines(text: str, filler: Filler, is_vtt: bool) -> Iterator[_Line]:
    rows = list(re.finditer(r"(?m)^.*", text))
    timings = [_TIMING.fullmatch(row[0]) for row in rows] + [None]
    cues: list[tuple[re.Match[str], list[re.Match[str]]]] = []
    place = "header" if is_vtt else "between"
    for at, row in enumerate(rows):
        line, is_label = row[0].strip(), timings[at + 1] is not None
        if timing := timings[at]:
            cues.append((timing, []))
            place = "cue"
        elif not line:
            place = "between"
        elif is_label and (line.isdecimal() or place == "between"):
            continue
        elif is_vtt and place == "between" and re.match(r"(NOTE|STYLE|REGION)\b", line):
            place = "header"
        elif re.match(r"[\d:,.]{5}.*->|.*-->.*\d:\d", line) and place != "header":
            raise filler.malformed(at + 1, "has broken times. Write 00:01:02,000 --> 00:01:04,500.")
        elif place == "cue" or (cues and not is_vtt and not line.isdecimal()):
            cues[-1][1].append(row)  # players of SRT read on past an empty line
        elif place == "between" and not line.isdecimal():
            raise filler.malformed(at + 1, "is in no cue. A cue starts with a line of two times.")
    for number, (timing, own) in enumerate(cues):
        times = _seconds(timing[1]), _seconds(timing[2])
        for row, parts in zip(own, _divided([row[0] for row in own], is_vtt), strict=True):
            yield _Line(row.start(), row.end(), number, times, *parts)


def _seconds(time: str) -> float:
    parts = re.sub(r"[,:](?=\d{3}$)|,", ".", time).split(":")[:3]
    return sum(float(part) * 60**power for power, part in enumerate(reversed(parts)))


def _divided(rows: list[str], is_vtt: bool) -> Iterator[tuple[str, Phrase, str]]:
    """Each line's lead, words and trail. A pair of tags is among the words if either tag is."""
    lines = [
        joined(
            _code(part) if at % 2 else part for at, part in enumerate(_TAG.split(RUBY.sub("", row)))
        )
        for row in rows
    ]
    pairs = partners([piece for line in lines for piece in line])
    inner = {code for line in lines for code in codes_of(line[slice(*_extent(line, set()))])}
    inner |= {pairs[code] for code in inner if code in pairs}
    for line in lines:
        first, end = _extent(line, inner)
        lead, words, trail = written(line[:first]), line[first:end], written(line[end:])
        if words and isinstance(words[0], str) and (found := _LEAD.match(words[0])):
            lead, words[0] = lead + found[0], words[0][found.end() :]
        if words and isinstance(words[-1], str) and (found := _TRAIL.search(words[-1])):
            trail, words[-1] = found[0] + trail, words[-1][: found.start()]
        read = html.unescape if is_vtt else str
        yield lead, joined(read(one) if isinstance(one, str) else one for one in words), trail


def _extent(line: Phrase, inner: set[Code]) -> tuple[int, int]:
    found = [
        at
        for at, piece in enumerate(line)
        if (piece in inner if isinstance(piece, Code) else not _LEAD.fullmatch(piece))
    ]
    return (found[0], found[-1] + 1) if found else (len(line), len(line))


def _code(raw: str) -> Code:
    if not (tag := re.match(r"<(/?)([A-Za-z]+)", raw)):
        return Code(raw)
    return Code(raw, Role.CLOSE if tag[1] else Role.OPEN, tag[2].lower())


def _sentences(lines: list[_Line]) -> Iterator[list[_Line]]:
    has_stops = 5 * sum(bool(_END.search(words_of(line.words))) for line in lines) > len(lines)
    sentence: list[_Line] = []
    for line in lines:
        if sentence and not (has_words(line.words) and _goes_on(sentence, line, has_stops)):
            yield sentence
            sentence = []
        if has_words(line.words):
            sentence.append(line)
    if sentence:
        yield sentence


def _goes_on(sentence: list[_Line], line: _Line, has_stops: bool) -> bool:
    """`has_stops` is whether the file ends its sentences with them."""
    last = sentence[-1]
    before, after = words_of(last.words), words_of(line.words).lstrip()
    voices = [re.findall(r"<v[ .][^>]*>", one.lead) for one in (sentence[0], line)]
    lead = (
        line.lead.replace(voices[1][0], "") if voices[1] and voices[0] == voices[1] else line.lead
    )
    if _TURN.search(re.sub(r"<(?!v[ .])[^>]*>", "", lead)) or re.match(r"[\[(（]|[-–—] ", after):
        return False
    if line.cue != last.cue and (
        not 0 <= line.times[0] - last.times[1] <= _LONGEST_PAUSE
        or line.cue - sentence[0].cue >= _MOST_CUES
    ):
        return False
    if _ELLIPSIS.search(before):
        return after[0].islower()
    if _END.search(before + _TAG.sub("", last.trail)):
        return False
    first = next(filter(str.isalpha, after))
    if first.islower() or before.endswith(_COMMAS):
        return True
    if before.isupper() != after.isupper():  # a title card or a sign, next to speech
        return False
    # A new cue's capital starts a sentence. With no case to go by, a missing stop must decide.
    return line.cue == last.cue or (has_stops and (after.isupper() or not first.isupper()))


def _whole(lines: list[_Line]) -> Phrase:
    """The lines as one phrase. An ellipsis that only says "to be continued" stays on its line."""
    pieces: Phrase = []
    for line in lines:
        final = line.words[-1]
        if line is not lines[-1] and isinstance(final, str) and (dots := _ELLIPSIS.search(final)):
            line.words[-1], line.trail = final[: dots.start()], dots[0] + line.trail
        if pieces and not is_unspaced([words_of(pieces)[-1:] + words_of(line.words)[:1]]):
            pieces.append(" ")
        pieces += line.words
    return joined(pieces)


def _laid_out(phrase: Phrase, lines: list[_Line], is_vtt: bool) -> Iterator[Edit]:
    def escape(text: str) -> str:
        return html.escape(text, quote=False) if is_vtt else text.replace("-->", "→")

    def width(line: _Line) -> int:
        return len(words_of(line.words))

    cues = [list(own) for _, own in itertools.groupby(lines, lambda line: line.cue)]
    shares = list(_closed(lay_out(phrase, [sum(map(width, own)) for own in cues]), phrase))
    # With fewer words than cues, the last of them stay on the screen.
    for own, share in zip(
        cues, itertools.chain(shares, itertools.repeat(shares[-1])), strict=False
    ):
        parts = lay_out(share, list(map(width, own)))
        for line, part in zip(own[: len(parts) - 1], parts, strict=False):
            yield line.start, line.end, line.lead + written(part, escape) + line.trail
        line, *spare = own[len(parts) - 1 :]
        rest = "".join(one.lead + one.trail for one in spare)
        yield line.start, own[-1].end, line.lead + written(parts[-1], escape) + line.trail + rest


def _closed(shares: list[Phrase], whole: Phrase) -> Iterator[Phrase]:
    """Styling ends with its cue, so a pair that runs over two is closed and opened again."""
    pairs = partners(whole)
    waiting: list[Code] = []
    for share in shares:
        reopened = list(waiting)
        for code in filter(pairs.__contains__, codes_of(share)):
            waiting = [*waiting, code] if code.role is Role.OPEN else waiting[:-1]
        yield [*reopened, *share, *(pairs[code] for code in reversed(waiting))]
