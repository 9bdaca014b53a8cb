import pytest

from kerasnmt.errors import InputError
from kerasnmt.text.memory import MOST_STORED_BYTES, storable


def test_pairs_are_stored_in_normal_form_and_the_last_wins():
    assert storable([("Bär", "beer"), (" Ba\u0308r ", "a  bear")]) == {"Bär": "a bear"}


def test_a_memory_is_refused_past_its_limit():
    most = "b" * (MOST_STORED_BYTES - 1)
    assert storable([("a", most), ("a", most)])
    with pytest.raises(InputError, match="holds up to 524,288"):
        storable([("ä", most)])


def test_a_pair_with_an_empty_side_is_refused():
    with pytest.raises(InputError, match="needs text on both sides"):
        storable([("Hund", " ")])
