from kerasnmt.evaluation.arrival import arrived


def test_each_kind_is_counted_where_the_reference_has_it_too():
    pairs = [
        ("Tom zahlt 5 von 1.000 in Köln.", "Tom pays 5 of 1,000 in Cologne."),
        ("In Paris hat %s {n} H1N1 und 7 und 7", "In Paris %s has {n} H1N1 and 7 and 7"),
    ]
    hypotheses = ["Tim pays 55 of 1.000 in Köln.", "At Paris %s has H1N1 and 7"]
    assert arrived(pairs, hypotheses) == {
        "names": 3,
        "names_arrived": 200 / 3,
        "numbers": 4,
        "numbers_arrived": 50,
        "placeholders": 2,
        "placeholders_arrived": 50,
    }


def test_a_name_ends_where_chinese_begins_and_a_missing_kind_is_left_out():
    found = arrived([("Open it in Writer", "在Writer中打开")], ["用Writer打开"])
    assert found == {"names": 1, "names_arrived": 100}
