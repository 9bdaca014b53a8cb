import pytest

from kerasnmt.distillation.faults import Judge
from kerasnmt.distillation.protocol import Answer

LONG = "When the rain had stopped, we walked down to the harbour and watched the boats come in."
FRENCH = [("The cat sleeps.", Answer("Le chat dort.")), ("I am here.", Answer("Je suis ici."))]


@pytest.mark.parametrize(
    ("given", "text", "fault"),
    [
        ("OK.", "D'accord.", ""),
        ("No, no, no!", "Non, non, non !", ""),
        ("It costs a billion.", "Cela coûte 1 000 000 000 000.", ""),
        ("We get up.", "Nous nous levons.", ""),
        ('He said "go."', "Il a dit « pars. »", ""),
        ("Type <unk> here.", "Tapez <unk> ici.", ""),
        ("Hello.", "", "empty"),
        ("Hello.", "...", "empty"),
        ("It is a part of it.", "C'est de la de la de la de la.", "looping"),
        ("It is very good.", "很好很好很好很好。", "looping"),
        ("An egg.", "Un ⁇ uf.", "unknown token"),
        ("We walked down to the harbour.", "Nous sommes descendus au", "cut short"),
        ("Taxi!", "Taxi!", ""),
        (LONG, LONG, "copied"),
        ("Hello.", "Bon\x08jour.", "control characters"),
        (LONG, "Il pleut.", "wild length"),
        ("Thanks.", "Voici la traduction de votre phrase en français : Merci.", "wild length"),
    ],
)
def test_each_fault_is_told_from_what_only_looks_like_it(given, text, fault):
    assert Judge(FRENCH).fault(given, Answer(text)) == fault


def test_length_and_full_stops_are_judged_by_the_languages_own_habits():
    thai = "เมื่อฝนหยุดตก เราเดินลงไปที่ท่าเรือและดูเรือแล่นเข้ามาเทียบท่าทีละลำอย่างช้า"
    assert Judge([(LONG, Answer(thai))]).fault(LONG, Answer(thai)) == ""
    assert Judge(FRENCH).fault(LONG, Answer(thai)) == "cut short"
    assert Judge(FRENCH).fault(LONG, Answer(thai + ".")) == "wild length"


def test_a_copy_is_sound_between_varieties_of_one_language():
    assert Judge(FRENCH, may_copy=True).fault(LONG, Answer(LONG)) == ""


def test_a_fault_that_the_teacher_saw_stands():
    assert Judge(FRENCH).fault("Hello.", Answer("Bonjour.", "cut short")) == "cut short"
