"""Markdown, HTML and plain text. In a sample, `dog` is text and `DOG` is a dog that stays."""

from pathlib import Path

import pytest

from kerasnmt import InputError
from kerasnmt.documents.html import translate_html
from tests.documents.trees import markdown_tree

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("name", "sample"),
    [
        (
            "a.md",
            "---\ntitle: DOG\n---\n# A dog {#DOG}\n\nA dog\n===\n\n    DOG\n\n```\nDOG\n```\n",
        ),
        ("a.md", 'A **dog**, `DOG`, [a dog](DOG "a dog") and ![a dog](DOG.png)[^DOG].\n'),
        ("a.md", "| dog | `DOG\\|` dog |\n|--|--|\n| dog | dog |\n"),
        ("a.md", "> [!NOTE]\n> A dog\n> and a dog.\n\n- [ ] dog\n  1. dog\n\n[^a]: A dog\n"),
        ("a.md", "<p align=DOG>\n  A dog <img alt='dog'>\n</p>\n\nA <kbd>DOG</kbd> dog $DOG$\n"),
        ("a.md", "A dog at https://x.y/DOG_a and <https://DOG.y> \\* &copy;  \nA dog\n"),
        ("a.md", "::: tip DOG\nA dog\n:::\n\n> <div>\n>   A dog\n> </div>\n"),
        ("a.html", "<title>A dog</title><style>DOG</style><!-- DOG --><pre>DOG</pre>"),
        (
            "a.html",
            '<p>\n  A <a href=DOG title="dog">dog</a> &amp; <code>DOG</code><br>dog\n<li>dog',
        ),
        ("a.html", "<p translate=no>DOG<p>dog <b class=notranslate>DOG</b> {{ DOG > 1 }}"),
        ("a.html", '<meta name=description content="dog"><meta name=DOG content=DOG>'),
        ("a.md", "\n---\n\nname: DOG\n---\nA dog\n"),
        ("a.md", '{\n  "title": "DOG"\n}\n\nA dog\n'),
        ("a.md", "{% mermaid %}\nDOG\n\n# DOG\n{% endmermaid %}\nA dog\n{% if DOG %}\nA dog\n"),
        ("a.md", "{{< gist DOG >}}\n\nA dog, [[DOG|DOG]], {{ DOG | a*b*c }} <%= DOG %> dog\n"),
        ("a.md", "```\n<?php DOG\n```\n\nA dog {% raw %}DOG{% endraw %} dog\n"),
        ("a.md", '??? tip "DOG"\n    A dog\n\n    === "DOG"\n\n        A dog\n\n            DOG\n'),
        ("a.html", "<p>dog <?= $DOG->DOG ?> dog <% if (a<DOG) { %>\n dog\n<% } %><?php DOG('<p>"),
        ("a.html", '<a href="<?php echo "DOG" ?>" {% if a>DOG %}title="dog"{% endif %}>dog</a>'),
        (
            "a.html",
            "@if ($DOG > 1)\n dog {!! $DOG !!} {# DOG #}\n@endif {% comment %}DOG{% endcomment %}",
        ),
        ("a.html", '<i class="a material-symbols-outlined">DOG</i> dog <mat-icon>DOG</mat-icon>'),
        (
            "a.html",
            "<div translate=no title=DOG>DOG<p translate>dog<code>DOG</code></p>DOG</div>dog",
        ),
        ("a.html", '<p lang=nl>DOG <b>DOG</b><p>dog <q lang="es">DOG</q>'),
        ("a.html", '<optgroup label="dog"><option value=DOG>dog'),
        ("a.html", "dog <!-- DOG <p>DOG"),
        ("a.html", "---\nlayout: DOG\n---\n<button>dog</button>\n<input>\n<button>dog</button>"),
        ("a.md", "import { DOG } from 'DOG';\n\nimport a dog\n--8<-- 'DOG'\n\n*[DOG]: DOG\n"),
        ("a.txt", "  A dog\r\n\r\n* a dog\tand a dog \r\n1. dog"),
    ],
)
def test_text_is_translated_and_nothing_else_changes(run, name, sample):
    expected = sample.replace("dog", "Hund").replace("DOG", "dog")
    assert run(name, sample.replace("DOG", "dog")) == expected


def test_a_link_that_is_named_by_its_text_keeps_its_address(run):
    assert run("a.md", "A [dog].\n\n[dog]: a\n") == "A [Hund][dog].\n\n[dog]: a\n"


@pytest.mark.parametrize(
    "written", ["# a", "1. a", "- a", "> a", "*a* `b`", "a | b", "---", "[a](b)"]
)
def test_what_a_model_writes_never_becomes_markup(run, written):
    source = "dog\n\n| dog |\n|--|\n"
    assert markdown_tree(run("a.md", source, lambda _: written)) == markdown_tree(source)
    assert run.report.translated == 2


@pytest.mark.parametrize("name", ["README.md", "docs/translating.md"])
@pytest.mark.parametrize("rewrite", [str.swapcase, lambda text: " ".join(text.split()[::-1])])
def test_the_projects_pages_keep_their_trees(run, name, rewrite):
    source = (ROOT / name).read_text(encoding="utf-8")
    assert run("a.md", source, str) == source
    assert markdown_tree(run("a.md", source, rewrite)) == markdown_tree(source)
    assert run.report.translated > 20 * run.report.left


def test_a_page_declares_its_new_language_and_encoding(run):
    page = '<html lang="en-GB"><meta charset=cp1252><p>Open é'.encode("cp1252")
    expected = '<html lang="de"><meta charset=utf-8><p>Öffnen é'
    assert run("a.html", page, encoding="cp1252") == expected
    with pytest.raises(InputError, match="from fr, but the model translates from en into de"):
        run("a.html", "<html lang=fr>chien")


def test_a_fragment_is_escaped(model):
    translator = model(lambda text: text.replace("dog", 'a "b" & c'))
    assert translate_html(translator, '<p title="dog">dog</p>') == (
        '<p title="a &quot;b&quot; &amp; c">a "b" &amp; c</p>'
    )


def test_wrapped_plain_text_is_translated_whole_but_a_list_line_by_line(run):
    wrapped = "The old dog and its friend went all the way to the\nmarket on Monday.\n"
    assert run("a.txt", wrapped) == wrapped.replace("dog", "Hund")
    assert run.report.translated == 1
    run("a.txt", "The old dog and its friend go all the way to the sea\nA cat sleeps\n")
    assert run.report.translated == 2


@pytest.mark.parametrize(
    ("charset", "word"), [("gb2312", "镕"), ("ISO-8859-1", "œ"), ("big5", "狗")]
)
def test_a_page_is_read_in_its_own_charset_as_a_browser_would(run, charset, word):
    page = '<meta http-equiv=Content-Type content="text/html; charset={}"><p>{} {}'.format
    data = page(charset, word, "dog").encode(
        {"gb2312": "gbk", "big5": "big5"}.get(charset, "cp1252")
    )
    assert run("a.html", data) == page("utf-8", word, "Hund")


def test_lang_and_dir_follow_the_text(run):
    page = "<html lang=en><p lang='en-US' dir=ltr>dog<p lang=en translate=no>dog"
    expected = "<html lang=ar dir=\"rtl\"><p lang='ar' dir=rtl>Hund<p lang=en translate=no>dog"
    assert run("a.html", page, target="ar") == expected
    assert run("a.html", "<html dir=rtl>dog") == "<html dir=ltr>Hund"


def test_an_option_sends_what_it_sent(run):
    expected = '<option selected value="big &quot;dog&quot;"> big "Hund"\n<option value="">Katze'
    assert run("a.html", '<option selected> big "dog"\n<option value="">cat') == expected


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "a.html",
            "<a>Dogs</a> | <b><a>Our cats</a></b>\n<a>Help</a>",
            ["Dogs", "Our cats", "Help"],
        ),
        (
            "a.html",
            "Are you sure <button>Yes</button><button>No</button>",
            ["Are you sure", "Yes", "No"],
        ),
        (
            "a.html",
            "See <a>dogs</a>, <a>cats</a> or <button>go</button> on",
            ["See dogs, cats or go on"],
        ),
        ("a.md", "[Dogs](a) - [Our cats](b)", ["Dogs", "Our cats"]),
        ("a.html", "<ruby>猫<rp>(</rp><rt>ねこ</rt><rp>)</rp></ruby>がいる。", ["猫がいる。"]),
        ("a.md", "<ruby>猫<rt>ねこ</ruby>がいる。", ["猫がいる。"]),
        ("a.srt", "00:01 --> 00:02\n<ruby>猫<rt>ねこ</rt></ruby>がいる。", ["猫がいる。"]),
    ],
)
def test_the_model_reads_the_right_units(run, name, text, expected):
    seen = []
    assert run(name, text, lambda sentence: seen.append(sentence) or sentence) == text
    assert seen == expected


def test_what_follows_a_tag_that_never_ends_is_counted(run):
    assert run("a.html", "dog\n<a href='dog> dog") == "Hund\n<a href='dog> dog"
    assert [(entry.line, entry.state) for entry in run.report.entries][1] == (2, "left")


def test_a_fragment_past_a_limit_is_refused(model):
    with pytest.raises(InputError, match="limit of 3 plurals"):
        translate_html(model(), "{n, plural, other {# " * 9 + "dog" + "}}" * 9)
