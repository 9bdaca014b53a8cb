"""Any text goes through any format. Another parser reads the results."""

import html
import io
import json
import random
import re
from collections import Counter

import lxml.html
import pytest
from babel.messages import pofile
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from lxml import etree

from tests.documents.trees import markdown_tree

seeded = settings(
    derandomize=True, deadline=None, database=None, phases=[Phase.generate], max_examples=30
)
WORDS = "dog cat é 狗 😀 %s %1$d {n} <b> </b> & < > ' \" \\ ]]> , . ? @ 5"
SCRAPS = [*WORDS.split(), " ", " ", "\n"]
TEXTS = st.lists(st.lists(st.sampled_from(SCRAPS), max_size=8).map("".join), max_size=4).map(
    lambda texts: [f"{text} dog {at}" for at, text in enumerate(texts)]
)
NEWLINES = st.sampled_from(["\n", "\r\n"])


def renamed(text):
    """A model that copies all but one word, so that entries are really written anew."""
    return re.sub("dog(?= [0-9\ue000-\ue00f]$)", "Hund", text)


def android_escape(text):
    return (
        '"' + html.escape(re.sub(r"""[\\"']""", r"\\\g<0>", text).replace("\n", "\\n"), False) + '"'
    )


def android_unescape(text):
    return re.sub(r'\\(.)|"', lambda found: {"n": "\n"}.get(found[1], found[1] or ""), text)


CATALOGS = {
    "a.po": (
        lambda texts: "".join(f'msgid {pofile.escape(text)}\nmsgstr ""\n\n' for text in texts),
        lambda text: [one.string for one in pofile.read_po(io.StringIO(text)) if one.id],
    ),
    "a.json": (
        lambda texts: json.dumps(dict(enumerate(texts)), indent=1),
        lambda text: list(json.loads(text).values()),
    ),
    "a.xlf": (
        lambda texts: (
            '<xliff version="1.2"><file>\n<body>'
            + "".join(
                f"<trans-unit><source>{html.escape(one)}</source></trans-unit>" for one in texts
            )
            + "</body></file></xliff>"
        ),
        lambda text: [one.text for one in etree.fromstring(text).iter("target")],
    ),
    "strings.xml": (
        lambda texts: (
            "<resources>\n"
            + "".join(
                f'<string name="s{at}">{android_escape(t)}</string>\n' for at, t in enumerate(texts)
            )
            + "</resources>"
        ),
        lambda text: [android_unescape(one.text) for one in etree.fromstring(text).iter("string")],
    ),
}


@pytest.mark.parametrize("name", CATALOGS)
@seeded
@given(TEXTS, NEWLINES)
def test_a_catalog_holds_exactly_what_the_model_wrote(run, name, texts, newline):
    write, read = CATALOGS[name]
    source = write(texts).replace("\n", newline)
    assert read(run(name, source, str)) == texts
    found = read(run(name, source, renamed))
    # The translator may move a mark or a space, but no character is lost or escaped twice.
    for ours, right in zip(found, texts, strict=True):
        assert Counter(ours.replace("Hund", "dog").replace(" ", "")) == Counter(
            right.replace(" ", "")
        )


def nested(leaves, wrappers):
    def wrap(inner):
        parts = st.lists(inner, min_size=1, max_size=3).map(" ".join)
        return st.builds(str.format, st.sampled_from(wrappers), parts)

    return st.lists(
        st.recursive(st.sampled_from(leaves), wrap, max_leaves=5), min_size=1, max_size=4
    )


def blocks(inline, wrappers, between):
    block = st.builds(str.format, st.sampled_from(wrappers), inline.map(" ".join))
    return st.lists(block, max_size=4).map(between.join)


MARKDOWN = blocks(
    nested(
        ["a dog", "cat.", "`c*d`", "\\*", "&amp;", "![dog](a.png)", "<br>", "狗", "a_b", "5 < 6"],
        ["**{}**", "_{}_", "[{}](http://a.b/c_d)", "~~{}~~", "<b>{}</b>", "({})"],
    ),
    ["{}", "# {}", "- {}\n  more", "> {}\n> dog", "1. {}", "| {} | b |\n|-|-|", "```\n{}\n```"],
    "\n\n",
)
HTML = blocks(
    nested(
        ["a dog", "cat.", "<code>dog</code>", "&lt;", "&nbsp;", "<img alt='dog'>", "<br>", "狗\n"],
        ["<b>{}</b>", '<span title="a dog">{}</span>', "<i>{}</i>", "({})"],
    ),
    ["<p>{}</p>", "<ul><li>{}</ul>", "<h1>\n{}\n</h1>", "<pre>{}</pre>", "<!-- {} -->"],
    "\n",
)
CUES = st.lists(
    nested(["a dog", "cat.", "- who?", "...", "♪", "狗", "x\ny"], ["<i>{}</i>", "({})"]).map(
        " ".join
    ),
    max_size=5,
)
UNRULY = st.sampled_from(
    [
        lambda text: " ".join(text.split()[::-1]),
        lambda text: f"1. *{text}* & `x` [y] | --> #",
        lambda text: "“好”：",
        str.swapcase,
    ]
)


@seeded
@given(MARKDOWN, NEWLINES, UNRULY)
def test_markdown_keeps_its_tree_whatever_the_model_writes(run, text, newline, rewrite):
    source = text.replace("\n", newline)
    assert run("a.md", source, str) == source
    assert markdown_tree(run("a.md", source, rewrite)) == markdown_tree(source)


@seeded
@given(HTML, NEWLINES, UNRULY)
def test_html_keeps_its_elements_whatever_the_model_writes(run, text, newline, rewrite):
    def elements(page):
        found = lxml.html.fromstring(f"<div>{page}</div>").iter()
        return sorted(str((one.tag, one.keys(), one.tag == "code" and one.text)) for one in found)

    source = text.replace("\n", newline)
    assert run("a.html", source, str) == source
    assert run("a.txt", source, str) == source
    assert elements(run("a.html", source, rewrite)) == elements(source)


@pytest.mark.parametrize("name", ["a.srt", "a.vtt"])
@seeded
@given(CUES, UNRULY)
def test_subtitles_keep_their_cues_whatever_the_model_writes(run, name, cues, rewrite):
    heads = [f"{at + 1}\n00:00:0{at}.000 --> 00:00:0{at}.900\n" for at in range(len(cues))]
    start = "WEBVTT\n\n" * (name == "a.vtt")
    source = start + "".join(f"{head}{cue}\n\n" for head, cue in zip(heads, cues, strict=True))
    assert run(name, source, str) == source
    found = run(name, source, rewrite).removeprefix(start).split("\n\n")[:-1]
    for head, cue in zip(heads, found, strict=True):
        assert cue.startswith(head)
        assert cue.count("-->") == 1
        assert cue.count("<i>") == cue.count("</i>")


def garbler(seed):
    """A model that shuffles, drops and repeats its words, and adds scraps of every syntax."""
    junk = [*WORDS.split(), "{", "}", "%", "{{", "<!--", "|", "#", "\n", "\x00", "''", "-->", "$x"]

    def garble(text):
        chance = random.Random(f"{seed} {text}")
        words = [word.upper() for word in text.split() for _ in range(chance.choice([0, 1, 1, 2]))]
        words += chance.sample(junk, chance.choice([0, 0, 1, 3]))
        return " ".join(chance.sample(words, len(words)))

    return garble


def unit(key, source, target):
    sides = f"<source>{html.escape(source)}</source><target>{html.escape(target)}</target>"
    return f'<trans-unit id="{key}">{sides}</trans-unit>'


def string(key, source, target):
    return f'<string name="{key}">{android_escape(target or source)}</string>'


# From (key, source, target) rows to a file, and from a file to its translations by key.
KEYED = {
    "a.po": (
        lambda rows: "".join(
            f'msgctxt "{key}"\nmsgid {pofile.escape(source)}\nmsgstr {pofile.escape(target)}\n\n'
            for key, source, target in rows
        ),
        lambda text: {
            one.context: one.string for one in pofile.read_po(io.StringIO(text)) if one.id
        },
    ),
    "a.xlf": (
        lambda rows: (
            f"<xliff><file><body>{''.join(unit(*row) for row in rows)}</body></file></xliff>"
        ),
        lambda text: {
            one.get("id"): one[1].text for one in etree.fromstring(text).iter("trans-unit")
        },
    ),
    "a.xml": (
        lambda rows: f"<resources>{''.join(string(*row) for row in rows)}</resources>",
        lambda text: {
            one.get("name"): android_unescape(one.text)
            for one in etree.fromstring(text).iter("string")
        },
    ),
    **dict.fromkeys(
        ("a.json", "a.arb"),
        (
            lambda rows: json.dumps({key: target or source for key, source, target in rows}),
            lambda text: {key: one for key, one in json.loads(text).items() if key[0] != "@"},
        ),
    ),
}
ARGUMENT = re.compile(r"%s|%1\$d|\{n\}|</?b>|:who|[{}]")


@pytest.mark.parametrize("name", KEYED)
@pytest.mark.parametrize("seed", range(4))
def test_keys_placeholders_and_peoples_work_survive_a_garbling_model(run, name, seed):
    chance = random.Random(seed)
    scraps = [
        "a dog",
        "the cat",
        "%s",
        "%1$d",
        "{n}",
        "<b>big</b>",
        ":who",
        "it's",
        "&",
        "狗",
        "\n",
    ]
    sources = {f"k{at}": " ".join(["Go", *chance.sample(scraps, 3), "on"]) for at in range(30)}
    theirs = {key: chance.choice(scraps) + "!" for key in [*chance.sample([*sources], 6), "own"]}
    write, read = KEYED[name]
    existing = write([(key, sources.get(key, "own"), text) for key, text in theirs.items()])
    source = write([(key, text, "") for key, text in sources.items()])

    found = read(run(name, source, garbler(seed), existing=existing))
    assert theirs.items() <= found.items()
    assert found.keys() <= {*sources, "own"}
    filled = {key: text for key, text in found.items() if text and key not in theirs}
    assert len(filled) == run.report.translated == 24 - run.report.left > 4
    for key, text in filled.items():
        assert Counter(ARGUMENT.findall(text)) == Counter(ARGUMENT.findall(sources[key]))


DOCUMENTS = {
    "a.md": ["# {}", "- *{}*", "> {} `C0DE`", "```\nC0DE\n```", "{{% if C0DE %}}", "[{}](C0DE)"],
    "a.html": ["<p>{} <?= C0DE ?>", "<pre>C0DE</pre>", "<a href=C0DE title='{0}'>{0}</a><hr>"],
    "a.vtt": ["00:01.000 --> 00:02.000\n<v C0DE>{}.", "00:02.000 --> 00:03.000\n{0}\n<i>{0}</i>"],
    "a.srt": [
        "1\n00:00:01,000 --> 00:00:02,000\n{{\\C0DE}}{}",
        "2\n00:00:02,000 --> 00:00:03,000\n{}",
    ],
    "a.txt": ["{}", "  * {} {{C0DE}}"],
}
STRUCTURES = {
    "a.md": markdown_tree,
    "a.html": lambda text: [(one.tag, one.keys()) for one in lxml.html.fromstring(text).iter("*")],
}


@pytest.mark.parametrize("name", DOCUMENTS)
@pytest.mark.parametrize("seed", range(4))
def test_blocks_and_code_survive_a_garbling_model(run, name, seed):
    chance = random.Random(seed)
    words = ["dog", "cat", "runs", "old", "home", "狗"]
    blocks = [
        chance.choice(DOCUMENTS[name]).format(" ".join(chance.sample(words, 4))) for _ in range(20)
    ]
    source = "\n\n".join(["WEBVTT"] * (name == "a.vtt") + blocks)
    text = run(name, source, garbler(seed))
    structure = STRUCTURES.get(name, lambda text: re.findall(r"\n\n|.*\d -->.*", text))
    assert structure(text) == structure(source)
    assert text.count("C0DE") == source.count("C0DE")
    assert run.report.translated > run.report.left
