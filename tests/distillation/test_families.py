"""The expected tokens are those of each family's documentation."""

from types import SimpleNamespace as Stub

import pytest

from kerasnmt import InputError
from kerasnmt.distillation.families import Direction, direction

TASKS = {"summarization": {}, "translation_en_to_fr": {"prefix": "translate English to French: "}}
T5 = Stub(model_type="t5", task_specific_params=TASKS), None
CODES = ["eng_Latn", "zho_Hans", "zho_Hant", "yue_Hant", "arb_Arab", "arz_Arab", "<mask>"]
CODES += ["kor_Hang", "pbt_Arab", "quy_Latn", "fuv_Latn", "pes_Arab", "prs_Arab", "apc_Arab"]
NLLB = Stub(model_type="m2m_100"), Stub(get_added_vocab=lambda: CODES)
M2M = NLLB[0], Stub(lang_code_to_token={code: f"__{code}__" for code in ("en", "zh", "pt")})


def marian(source, target, *tokens):
    codes = [f">>{token}<<" for token in tokens]
    tokenizer = Stub(source_lang=source, target_lang=target, supported_language_codes=codes)
    return Stub(model_type="marian"), tokenizer


CHINESE = marian("eng", "zho", "cmn", "cmn_Hans", "cmn_Hant", "yue")
PORTUGUESE = marian("en", "pt", "pob", "por")
ROMANCE = marian("en", "ROMANCE", "fr", "fr_CA", "pt", "pt_BR")


@pytest.mark.parametrize(
    ("model", "target", "expected"),
    [
        (T5, "fr-CA", Direction("translate English to French: ")),
        (NLLB, "zh", Direction("", "eng_Latn", "zho_Hans")),
        (NLLB, "zh-TW", Direction("", "eng_Latn", "zho_Hant")),
        (NLLB, "Arabic", Direction("", "eng_Latn", "arb_Arab")),
        (NLLB, "arz_Arab", Direction("", "eng_Latn", "arz_Arab")),
        (NLLB, "ko", Direction("", "eng_Latn", "kor_Hang")),
        (NLLB, "ko-KR", Direction("", "eng_Latn", "kor_Hang")),
        (NLLB, "ps", Direction("", "eng_Latn", "pbt_Arab")),
        (NLLB, "qu", Direction("", "eng_Latn", "quy_Latn")),
        (NLLB, "ff", Direction("", "eng_Latn", "fuv_Latn")),
        (NLLB, "fa", Direction("", "eng_Latn", "pes_Arab")),
        (NLLB, "fa-AF", Direction("", "eng_Latn", "prs_Arab")),
        (NLLB, "apc", Direction("", "eng_Latn", "apc_Arab")),
        (PORTUGUESE, "pt-BR", Direction("", ">>pob<<")),
        (PORTUGUESE, "pt", Direction("", ">>por<<")),
        (PORTUGUESE, "pt-PT", Direction("", ">>por<<")),
        (M2M, "pt-BR", Direction("", "__en__", "__pt__")),
        (M2M, "zh", Direction("", "__en__", "__zh__")),
        (marian("en", "de"), "de", Direction()),
        (CHINESE, "zh", Direction("", ">>cmn_Hans<<")),
        (CHINESE, "zh-Hant", Direction("", ">>cmn_Hant<<")),
        (ROMANCE, "fr", Direction("", ">>fr<<")),
        (ROMANCE, "French", Direction("", ">>fr<<")),
        (ROMANCE, "pt-BR", Direction("", ">>pt_BR<<")),
    ],
)
def test_the_users_codes_become_the_familys_tokens(model, target, expected, log):
    assert direction("it", *model, "en", target) == expected
    assert not log.messages


@pytest.mark.parametrize(
    ("model", "source", "target", "known"),
    [
        (T5, "fr", "en", "en to fr"),
        (NLLB, "en", "ja", "apc_Arab, arb_Arab, arz_Arab, eng_Latn"),
        (M2M, "en", "zh-TW", "en, pt, zh. .* --chinese-script traditional"),
        (marian("en", "zh"), "en", "zh-Hant", "en to zh"),
        (M2M, "ko", "en", "en, pt, zh"),
        (marian("en", "de"), "de", "en", "en to de"),
        (ROMANCE, "en", "de", "en to fr, fr_CA"),
    ],
)
def test_an_unknown_pair_is_refused_with_those_that_are_known(model, source, target, known):
    with pytest.raises(InputError, match=f"{source} to {target}. It knows {known}"):
        direction("it", *model, source, target)


def test_a_model_of_plain_zh_reads_traditional_chinese():
    assert direction("it", *M2M, "zh-TW", "en") == Direction("", "__zh__", "__en__")


def test_a_group_of_languages_cannot_be_checked_and_the_log_says_so(log):
    assert direction("it", *marian("mul", "eng"), "ko", "en") == Direction()
    assert "See on its card that it knows ko to en" in log.text
