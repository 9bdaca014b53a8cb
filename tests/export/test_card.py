import json

import pytest

from kerasnmt import InputError
from kerasnmt.export.card import updated_card

CARD = {
    "description": "德语 to English",
    "license": "CC BY 4.0",
    "credits": ["Tatoeba's contributors"],
    "scores": {"BLEU": 41.8},
}
TOML = """description = "德语 to English"
licence = "CC BY 4.0"
credits = "Tatoeba's contributors"

[scores]
BLEU = 41.8
"""


@pytest.mark.parametrize(("name", "text"), [("card.TOML", TOML), ("card.json", json.dumps(CARD))])
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_a_card_is_read_as_people_save_it(tmp_path, name, text, encoding, newline):
    (tmp_path / name).write_text(text, encoding, newline=newline)
    assert updated_card({}, tmp_path / name) == CARD


def test_given_fields_replace_the_old_ones_but_credits_are_added():
    changes = {"description": "Tuned", "credits": ["Us", "Tatoeba's contributors"]}
    credits = ["Tatoeba's contributors", "Us"]
    assert updated_card(CARD, changes) == CARD | {"description": "Tuned", "credits": credits}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("card.md", b"# Card", ".toml or .json"),
        ("card.json", b"[]", "one object"),
        ("card.toml", b"", "is empty"),
        ("card.json", b'{"license": "MIT",\n}', "line 2"),
        ("card.json", b'{"author": "me"}', "'author'"),
        ("card.json", b'{"credits": [1]}', "'credits'"),
        ("card.json", b'{"scores": {"BLEU": NaN}}', "card.json"),
        ("card.json", b'{"license": "\\ud800"}', "card.json"),
        ("card.toml", 'license = "é"'.encode("cp1252"), "UTF-8"),
        ("card.toml", b'description = "%s"' % (b"a" * 30_000), "limit"),
    ],
    ids=range(10),
)
def test_a_bad_card_gets_a_message_that_names_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        updated_card({}, tmp_path / name)
