import pytest

from kerasnmt import InputError


def srt(*cues):
    return "\n".join(
        f"{at}\n00:00:{2 * at:02},000 --> 00:00:{2 * at + 1:02},900\n{text}\n"
        for at, text in enumerate(cues, 1)
    )


def sentences(model, run, name, text):
    seen = []
    run(name, text, translator=model(lambda sentence: seen.append(sentence) or sentence))
    return seen


def test_a_sentence_over_lines_and_cues_is_translated_whole(model, run):
    text = srt("The big\nold dog", "went home.", "- Who came\nwith it?\n- A cat...", "...came too.")
    assert sentences(model, run, "a.srt", text) == [
        "The big old dog went home.",
        "Who came with it?",
        "A cat came too.",
    ]


def test_a_sound_or_a_long_pause_ends_a_sentence(model, run):
    text = srt("a dog", "[barking]") + "\n3\n00:09:00,000 --> 00:09:01,000\na cat\n"
    text += "\n4\n00:19:00,000 --> 00:19:01,000\na file\n"
    assert len(sentences(model, run, "a.srt", text)) == 4


def test_times_dashes_and_styling_stay(run):
    text = srt("{\\an8}<i>A dog,</i>\n<i>a cat.</i>", "- A <b>dog</b>?\n- A cat!", "♪ ♪")
    assert run("a.srt", text) == text.replace("dog", "Hund").replace("cat", "Katze")


def test_chinese_is_cut_after_its_punctuation(run):
    text = run("a.srt", srt("If it rains", "we stay."), lambda _: "如果下雨，我们就待在家里。")
    assert text == srt("如果下雨，", "我们就待在家里。")


def test_no_cue_is_left_empty(run):
    assert run("a.srt", srt("Well\nthen", "yes."), lambda _: "Ja.") == srt("Ja.", "Ja.")


def test_webvtt_keeps_its_blocks_and_escapes_its_text(run):
    text = (
        "WEBVTT dog\nLanguage: en\n\nNOTE a dog\n\nSTYLE\n::cue(.dog) {}\n\n"
        "dog\n00:01.000 --> 00:02.000 line:0\n<v dog>A dog &amp; cat\n"
    )
    expected = text.replace(": en", ": de").replace("A dog &amp; cat", "A Hund &amp; Katze")
    assert run("a.vtt", text) == expected


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.srt", srt("a", "b").replace("04,000 -->", "04,000 ->"), "line 6: has broken times"),
        ("a.srt", "Just text\n", "line 1: is in no cue"),
        ("a.vtt", srt("a"), "line 1: is not WebVTT"),
    ],
)
def test_a_malformed_file_gets_its_line(run, name, text, message):
    with pytest.raises(InputError, match=message):
        run(name, text)


@pytest.mark.parametrize(
    "cues",
    [
        ["PARIS, 1968", "Who is there?"],
        ["Three years later", "We were wrong."],
        ["But you said—", "never mind."],
        ["वह घर गया।", "मैं यहाँ हूँ।"],
        ["أين أنت؟", "أنا هنا."],
        ["你去哪儿", "我回家"],
    ],
)
def test_a_card_or_any_scripts_stop_ends_a_sentence(model, run, cues):
    assert len(sentences(model, run, "a.srt", srt(*cues))) == 2


def test_captions_in_capitals_still_run_over_cues(model, run):
    assert len(sentences(model, run, "a.srt", srt("THE BIG DOG", "WENT HOME."))) == 1
