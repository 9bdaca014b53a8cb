import pytest

from kerasnmt import Corpus, InputError


def tmx(*units, prolog=""):
    body = "\n".join(
        "<tu>"
        + "".join(f'<tuv xml:lang="{code}"><seg>{text}</seg></tuv>' for code, text in unit.items())
        + "</tu>"
        for unit in units
    )
    return f'{prolog}<tmx version="1.4"><header srclang="en"/><body>{body}</body></tmx>'


def xliff(**units_by_target):
    files = "".join(
        f'<file source-language="en" target-language="{code}"><body>{units}</body></file>'
        for code, units in units_by_target.items()
    )
    return f'<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">{files}</xliff>'


def trans_unit(source, target, state="translated"):
    sides = f'<source>{source}</source><target state="{state}">{target}</target>'
    return f"<trans-unit>{sides}</trans-unit>"


def test_tmx_picks_two_of_its_languages(read, caplog):
    content = tmx(
        {"fr": "chien", "DE-DE": "Hund", "en": "dog"},
        {"en": "cat", "fr": "chat"},
        {"en": "cow", "de-de": "Kuh"},
    )
    assert read("a.tmx", content) == [("dog", "Hund"), ("cow", "Kuh")]
    assert read("a.xml", content.encode("utf-16"), "de", "fr") == [("Hund", "chien")]
    assert "untranslated: 1" in caplog.text


def test_tmx_names_both_kinds_of_chinese_though_no_unit_has_both(read):
    content = tmx({"en": "cat", "zh-CN": "猫"}, {"en": "cat", "zh-TW": "貓"})
    with pytest.raises(InputError, match="fits zh-CN and zh-TW"):
        read("a.tmx", content, "en", "zh")


def test_tmx_inline_codes_do_not_leak(read):
    english = (
        '<bpt i="1">&lt;a title="<sub>tip</sub>"></bpt>Go<ept i="1">&lt;/a></ept> <hi>now</hi>.'
        "<ph>&lt;br/></ph>Run<!-- note --> &amp; hide<it>}</it>"
    )
    content = tmx({"en": english, "zh": "走<ph>&lt;br/></ph>吧"})
    assert read("a.tmx", content, "en", "zh") == [("Go now. Run & hide", "走吧")]


def test_xliff_1_2(read, caplog):
    units = (
        '<trans-unit><source><g id="1">dog</g><x id="2"/></source><target><mrk>Hund</mrk></target>'
        "<alt-trans><target>Köter</target></alt-trans><note>pet</note></trans-unit>"
        "<trans-unit><source>cat</source><alt-trans><target>Kater</target></alt-trans></trans-unit>"
        + trans_unit("cow", "cow", "needs-translation")
        + trans_unit("pig", "Sau", "needs-review-translation")
        + f'<group translate="no">{trans_unit("Acme", "Acme")}</group>'
    )
    assert read("a.xlf", xliff(de=units)) == [("dog", "Hund")]
    assert read("a.xlf", xliff(de=units), "de", "en") == [("Hund", "dog")]
    for count in "untranslated: 2", "awaiting review: 1", "not to be translated: 1":
        assert count in caplog.text


def test_xliff_with_a_file_for_each_language(read, caplog):
    content = xliff(fr=trans_unit("dog", "chien"), de=trans_unit("dog", "Hund"))
    assert read("a.xlf", content) == [("dog", "Hund")]
    assert "in other languages: 1" in caplog.text
    with pytest.raises(InputError, match="among: en, fr, de"):
        read("a.xlf", content, "en", "es")


def test_xliff_2_0(read, caplog):
    content = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="de">
      <file><unit><originalData><data id="d">&lt;b></data></originalData>
        <segment><source><pc id="1">A</pc><ph id="2"/>dog.</source><target>Ein Hund.</target></segment>
        <ignorable><source> </source></ignorable>
        <segment><source>A cat.</source><target><sc id="3"/>Eine Katze.</target></segment>
        <segment state="initial"><source>A cow.</source><target>Kuh?</target></segment>
      </unit></file></xliff>"""  # noqa: E501
    assert read("a.xliff", content) == [("A dog.", "Ein Hund."), ("A cat.", "Eine Katze.")]
    assert "line 6: 'A cow.'" in caplog.text


def test_xliff_in_another_language_needs_columns(read):
    content = xliff(fr=trans_unit("dog", "Hund"))
    with pytest.raises(InputError, match="goes from en to fr"):
        read("a.xlf", content)
    assert read("a.xlf", content, columns="en,de") == [("dog", "Hund")]


def test_a_declared_entity_is_refused_and_not_fetched(read, write):
    for definition in '"Hund"', f'SYSTEM "{write("other.txt", "Hund").as_uri()}"':
        prolog = f"<!DOCTYPE tmx [<!ENTITY e {definition}>]>"
        with pytest.raises(InputError, match="never expanded"):
            read("a.tmx", tmx({"en": "dog", "de": "&e;"}, prolog=prolog))


def test_a_named_dtd_is_allowed_but_not_loaded(read, write):
    dtd = write("tmx14.dtd", '<!ENTITY e "Hund">')
    prolog = f'<!DOCTYPE tmx SYSTEM "{dtd.as_uri()}">'
    assert read("a.tmx", tmx({"en": "dog", "de": "Hund"}, prolog=prolog)) == [("dog", "Hund")]
    with pytest.raises(InputError, match="&e;"):
        read("a.tmx", tmx({"en": "dog", "de": "&e;"}, prolog=prolog))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "line 1: is not valid XML"),
        ("<tmx>\n<body>&</body></tmx>", "line 2: is not valid XML"),
        ("<tmx>a\0b</tmx>", r"is not valid XML \(.+\)\. Export"),
        (tmx({"en": "cheese", "de": "Käse"}).encode("cp1252"), "line 1.*names its encoding"),
        ("<tmx>" + "<hi>" * 5000, "limit is 256"),
        ("<html/>", "root <html>"),
        ("<resources/>", "Give two files"),
    ],
    ids=["empty", "ampersand", "nul", "encoding", "deep", "html", "alone"],
)
def test_bad_xml_gets_a_message(read, content, message):
    with pytest.raises(InputError, match=message):
        read("a.xml", content)


PO = r"""#, fuzzy
msgid ""
msgstr "Language: de_DE\nPlural-Forms: nplurals=2; plural=n != 1;\n"

msgctxt "pet"
msgid "a \"good\" "
"dog"
msgstr "ein guter\nHund"

msgid "cat"
msgid_plural "cats"
msgstr[0] "Katze"
msgstr[1] "Katzen"

#, fuzzy
msgid "cow"
msgstr "Kalb"

msgid "pig"
msgstr ""

#~| msgid "hens"
#~ msgid "hen"
#~ msgstr "Huhn"
"""


def test_po(read, caplog):
    pairs = [('a "good" dog', "ein guter Hund"), ("cat", "Katze"), ("cats", "Katzen")]
    assert read("a.po", "\ufeff" + PO.replace("\n", "\r\n")) == pairs
    assert read("a.po", PO.replace("\n", "\r")) == pairs
    assert read("a.po", PO, "de", "en") == [pair[::-1] for pair in pairs]
    for count in "untranslated: 1", "awaiting review: 1", "obsolete: 1", "line 16: 'cow'":
        assert count in caplog.text


def test_po_with_a_header_that_no_tool_filled_in(read):
    header = r"PO-Revision-Date: last week\nPlural-Forms: nplurals=INTEGER; plural=EXPRESSION;\n"
    content = f'msgid ""\nmsgstr "{header}"\n\nmsgid "dog"\nmsgstr "Hund"\n'
    assert read("a.po", content) == [("dog", "Hund")]


def test_bad_po_gets_a_message(read):
    with pytest.raises(InputError, match="goes from unstated to de_DE"):
        read("a.po", PO, "en", "fr")
    with pytest.raises(InputError, match="line 3: is not a valid PO file"):
        read("a.po", 'msgid "dog"\nmsgstr "Hund"\nmsgid "cut sho')


def test_android_strings_are_joined_by_name(write, caplog):
    english = write(
        "values/strings.xml",
        r"""<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2">
        <string name="app" translatable="false">Acme</string>
        <string name="hi">"It's" <b>\"<xliff:g id="n">%1$s</xliff:g>\"</b>\n\uD83D\uDC4D</string>
        <string name="link">@string/hi</string>
        <string name="new">New</string>
        <plurals name="dogs">
          <item quantity="one">%d dog</item><item quantity="other">%d dogs</item>
        </plurals>
        <string-array name="days"><item>Monday</item></string-array>
        <string-array name="sizes"><item>small</item><item>large</item></string-array>
        </resources>""",
    )
    chinese = write(
        "values-zh-rCN/strings.xml",
        """<resources>
        <string-array name="sizes"><item>大</item></string-array>
        <string-array name="days"><item>周一</item></string-array>
        <plurals name="dogs"><item quantity="other">%d 只狗</item></plurals>
        <string name="hi">是 %1$s</string><string name="link">@string/hi</string>
        </resources>""",
    )
    pairs = [('It\'s "%1$s" 👍', "是 %1$s"), ("%d dogs", "%d 只狗"), ("Monday", "周一")]
    assert list(Corpus.read(english, chinese, source="en", target="zh")) == pairs
    assert "untranslated: 5" in caplog.text
    assert list(Corpus.read(chinese, english, source="en", target="zh")) == pairs
    assert ("周一", "Monday") in Corpus.read(english, chinese, source="zh", target="en")
    with pytest.raises(InputError, match="zh-rCN"):
        Corpus.read(english, chinese, source="en", target="de")


def test_android_line_breaks_references_and_items(write):
    def resources(first, second):
        return (
            f'<resources><string name="a">{first}<br/>{second}</string>'
            '<string name="b">@null</string><string name="c">?colorAccent</string>'
            f'<item type="string" name="d">{first}?</item><item type="id" name="e">{second}</item>'
            "</resources>"
        )

    paths = (
        write("values/s.xml", resources("a", "b")),
        write("values-de/s.xml", resources("c", "d")),
    )
    assert list(Corpus.read(*paths, source="en", target="de")) == [("a b", "c d"), ("a?", "c?")]


def test_units_may_spell_a_language_each_in_its_own_way(read):
    units = [{"en": "dog", "de": "Hund"}, {"EN-us": "cat", "de-DE": "Katze"}]
    units += [{"eng": "cow", "de-CH": "Chue", "de": "Kuh"}, {"en-GB": "ox", "deu": "Ochse"}]
    pairs = [("dog", "Hund"), ("cat", "Katze"), ("cow", "Kuh"), ("ox", "Ochse")]
    assert read("a.tmx", tmx(*units)) == pairs
    files = {
        "de": trans_unit(*pairs[0]),
        "fr": trans_unit("a", "b"),
        "de-DE": trans_unit(*pairs[1]),
    }
    assert read("a.xlf", xliff(**files)) == pairs[:2]


def test_another_script_is_not_another_spelling(read):
    content = tmx(
        {"en": "cat", "zh": "猫"}, {"en": "dog", "zh-CN": "狗"}, {"en": "a", "zh-TW": "馬"}
    )
    assert read("a.tmx", content, "en", "zh") == [("cat", "猫"), ("dog", "狗")]


@pytest.mark.parametrize(
    ("source", "target", "pair"),
    [
        ("<ph>{0}</ph> of <ph>%s</ph>", "<ph>%s</ph>: <ph>{0}</ph>", ("{0} of %s", "%s: {0}")),
        ('<x id="a"/> of <x id="b"/>', '<x id="b"/>: <x id="a"/>', ("{1} of {2}", "{2}: {1}")),
        ('{1} <x id="a"/>', '<x id="a"/> {1}', ("{1} {2}", "{2} {1}")),
        ('Hi <x id="a" equiv-text="{{n}}"/>', 'Tag <x id="a"/>', ("Hi {{n}}", "Tag {{n}}")),
        ('Hi <ph id="1" disp="%@"/>', 'Tag <ph id="1"/>', ("Hi %@", "Tag %@")),
        (r'Hi <ph x="1">\fs2 {\b</ph>', r'Tag <ph x="1">\b</ph>', ("Hi {1}", "Tag {1}")),
        ('a<x id="1" ctype="lb"/>b', 'c<x id="1" ctype="lb"/>d', ("a b", "c d")),
    ],
)
def test_a_placeholder_is_the_same_on_both_sides(read, source, target, pair):
    assert read("a.xlf", xliff(de=trans_unit(source, target))) == [pair]
    assert read("a.tmx", tmx({"en": source, "de": target})) == [pair]


def marked(*segments):
    return "".join(f'<mrk mtype="seg" mid="{mid}">{text}</mrk>' for mid, text in segments)


@pytest.mark.parametrize("name", ["a.xlf", "a.mxliff", "a.sdlxliff", "a.export"])
def test_segments_are_paired_by_their_ids(read, caplog, name):
    sources = marked((1, "One."), (2, "Two."), (3, "Three."), (4, "Four."), (5, "Five."))
    targets = marked((3, "Drei."), (1, "Eins."), (2, ""), (5, "Fünf?"))
    unit = (
        f'<trans-unit><source>All</source><seg-source><g id="1">{sources}</g></seg-source>'
        f'<target>{targets}</target><seg-defs><seg id="5" conf="Draft"/></seg-defs></trans-unit>'
    )
    assert read(name, xliff(de=unit)) == [("One.", "Eins."), ("Three.", "Drei.")]
    assert "untranslated: 2" in caplog.text


def test_segments_of_the_target_alone_are_joined_as_the_script_would(read):
    whole = trans_unit("One. Two.", marked((1, "„Eins.“"), (2, "(Zwei.)")))
    half = trans_unit("Three. Four.", marked((1, "Drei."), (2, " ")))
    assert read("a.xlf", xliff(de=whole + half)) == [("One. Two.", "„Eins.“ (Zwei.)")]
    chinese = trans_unit("One. Two.", marked((1, "一。"), (2, "二。")))
    assert read("a.xlf", xliff(zh=chinese), "en", "zh") == [("One. Two.", "一。二。")]


@pytest.mark.parametrize("entity", ["nbsp", "auml"])
def test_an_entity_of_html_is_named_with_its_line(read, entity):
    content = tmx({"en": "dog", "de": "Hund"}, {"en": "a", "de": f"&{entity};"})
    with pytest.raises(InputError, match=f"line 2: .*{entity}"):
        read("a.tmx", content)


NOTED = '{"a": {"message": "%s", "meaning": "%s"}}'
ANDROID = '<resources><string name="a">%s</string>%s<string name="b">%s</string></resources>'


@pytest.mark.parametrize(
    "files",
    [
        {"en.json": NOTED % ("dog", "a pet"), "de.json": NOTED % ("Hund", "ein Tier")},
        {
            "app_en.arb": '{"a": "dog", "b": "cat"}',
            "app_de.arb": '{"a": "Hund", "b": "Kater", "@b": {"x-review": "needs review"}}',
        },
        {
            "values/s.xml": ANDROID % ("dog", "", "cat"),
            "values-de/s.xml": ANDROID % ("Hund", "<!-- needs review: by a machine -->", "Kater"),
        },
    ],
    ids=["note", "arb", "android"],
)
def test_a_note_or_an_unreviewed_entry_is_no_pair(write, files):
    paths = [write(name, content) for name, content in files.items()]
    assert list(Corpus.read(*paths, source="en", target="de")) == [("dog", "Hund")]
