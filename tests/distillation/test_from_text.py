import gzip
import itertools
import os
import resource
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from kerasnmt import Corpus, InputError
from kerasnmt.distillation.from_text import distill
from kerasnmt.distillation.journal import opened

ROOT = Path(__file__).parents[2]
STORED = ROOT / "tests/fixtures/v1"
WORDS = ["red", "blue", "old", "new", "small", "wet", "far"]
SENTENCES = [f"The {' '.join(three)} one." for three in itertools.permutations(WORDS, 3)]  # 210
SENTENCES += [sentence.replace("The", "A") for sentence in SENTENCES]
PAIRS = [(sentence, sentence.upper()) for sentence in SENTENCES]
# It shouts. From its second call on, it first runs the file `trouble`, if there is one.
TEACHER = """
import os, sys
lines = sys.stdin.read().splitlines()
with open("calls", "a") as calls:
    print(len(lines), os.environ["KERASNMT_SOURCE"], os.environ["KERASNMT_TARGET"], file=calls)
if os.path.exists("trouble") and len(open("calls").readlines()) > 1:
    exec(open("trouble").read())
print("\\n".join(lines).upper())
"""
OPTIONS = {
    "text": "text.txt",
    "teacher": f"{shlex.quote(sys.executable)} -S teacher.py",
    "source": "en",
    "target": "fr",
    "out": "pairs.tsv",
}


@pytest.fixture(autouse=True)
def files(log):
    Path("text.txt").write_text("\n".join(SENTENCES))
    Path("teacher.py").write_text(TEACHER)


def run(**options):
    return distill(**OPTIONS | options)


def read(path="pairs.tsv"):
    return list(Corpus.read(path, source="en", target="fr"))


def calls():
    return Path("calls").read_text().splitlines()


@pytest.mark.parametrize("out", ["pairs.tsv", "deep/er/pairs.tsv.gz"])
def test_a_command_makes_pairs_that_train_can_read(out, log):
    Path("more.gz").write_bytes(gzip.compress(f"{SENTENCES[0]} It rains.\r\n".encode()))
    assert read(run(text=["text.txt", "more.gz"], out=out)) == [*PAIRS, ("It rains.", "IT RAINS.")]
    assert calls() == ["200 en fr", "200 en fr", "21 en fr"]
    assert "421 sentences; dropped 1 (repeated)" in log.text
    assert "200 of 421" in log.text and "left" in log.text


def test_backward_puts_the_text_on_the_target_side():
    assert read(run(backward=True)) == [pair[::-1] for pair in PAIRS]
    assert calls()[0] == "200 fr en"


@pytest.mark.parametrize("backward", [False, True])
def test_the_teacher_is_scored_first_in_its_own_direction(backward, log):
    valid = Corpus([pair[:: -1 if backward else 1] for pair in PAIRS[:7]], "en", "fr")
    run(valid=valid, backward=backward)
    assert "the teacher scores BLEU 100.00 and chrF 100.00 on 7 validation pairs" in log.text
    assert calls()[0].startswith("7 ")


def test_faulty_answers_are_dropped_and_counted(log):
    Path("trouble").write_text("lines[:3] = '', 'la la la la la la.', 'The <unk> one.'")
    assert len(read(run())) == len(PAIRS) - 6
    assert all(f"{fault}: 2," in log.text for fault in ("empty", "looping", "unknown token"))


@pytest.mark.parametrize(
    ("trouble", "message"),
    [
        ("sys.exit('out of credit')", "status 1. It said:\nout of credit"),
        ("lines.pop()", "given 200 lines and wrote 199"),
        ("print('Here you are:')", "given 200 lines and wrote 201"),
        ("sys.stdout.buffer.write(b'\\xff')", "not UTF-8"),
        ("lines[0] = '\\033[32m' + lines[0]", "colour codes"),
        ("lines[80:] = (f'Error {n}: no quota.' for n in range(120))", "most sentences: 'ERROR 0"),
        ("while True: print('y' * 9999)", "wrote over 16 MB"),
    ],
)
def test_a_command_that_goes_wrong_stops_the_run_and_the_work_is_kept(trouble, message, log):
    Path("trouble").write_text(trouble)
    with pytest.raises(InputError, match=message):
        run()
    assert "200 of 420 sentences are done and kept" in log.text
    assert not Path("pairs.tsv").exists()
    Path("trouble").unlink()
    assert read(run(resume=True)) == PAIRS
    assert len(calls()) == 4  # only the block that failed is asked again


def test_an_error_in_place_of_some_answers_is_dropped_but_a_paraphrases_answer_is_not(log):
    Path("trouble").write_text(
        "lines[:16:2] = ['Rate limit, try later.'] * 8; lines[1:6:2] = ['An old red one.'] * 3"
    )
    answers = [answer for _, answer in read(run())]
    assert len(answers) == len(PAIRS) - 16 and answers.count("AN OLD RED ONE.") == 6
    assert "same answer: 16," in log.text


def test_an_error_that_began_in_a_block_that_was_kept_is_dropped_after_resuming():
    Path("trouble").write_text(
        "n = 3 if len(lines) == 200 else 20; lines[-n:] = ['No credit is left.'] * n"
    )
    with pytest.raises(InputError, match="one answer to most"):
        run()
    Path("trouble").unlink()
    assert read(run(resume=True)) == PAIRS[:397] + PAIRS[400:]


def all_that_is_stored():
    return b"".join(path.read_bytes() for path in Path().glob("pairs.tsv*"))


@pytest.mark.parametrize(
    ("form", "secret"),
    [
        ("env TOKEN={secret} {command}", "xyz"),
        ("MY_API_KEY='{secret}' {command}", "opensesame"),
        ("{command} --api-key {secret}", "opensesame"),
        ("{command} -H 'Authorization: Bearer {secret}'", "opensesame"),
        ("{command} 'https://me:{secret}@example.org/?to=fr'", "opensesame"),
        ("{command} 'https://example.org/?key={secret}&to=fr'", "opensesame"),
        ("{command} {secret}", "sk-" + "4fQz" * 100),
        ("{command} # it reads the environment", "from the environment"),
    ],
    ids=lambda value: value[:30],
)
def test_a_commands_secret_reaches_no_file_and_no_message(form, secret, log, monkeypatch):
    monkeypatch.setenv("SERVICE_TOKEN", "from the environment")
    teacher = form.format(secret=secret, command=OPTIONS["teacher"])
    mistyped = form.format(secret=secret, command="no-such-program model.tflite")
    Path("trouble").write_text(f"sys.exit('{secret} was refused')")
    said = []
    for options in ({"teacher": teacher}, {"resume": True}, {"teacher": mistyped, "resume": True}):
        with pytest.raises(InputError) as failure:
            run(**options)
        said += [str(failure.value), all_that_is_stored().decode("latin-1")]
    assert "teacher.py" in said[0] and said[0].endswith("… was refused")
    Path("trouble").write_text(f"print('The key {secret} is old.'); lines.pop()")
    run(teacher=teacher, resume=True)
    assert "secret: 2," in log.text
    assert secret not in "".join(said) + log.text + all_that_is_stored().decode("latin-1")
    assert Path("pairs.tsv.work").stat().st_mode & 0o777 == 0o600


def test_work_that_stored_its_command_whole_is_resumed_and_cleaned():
    teacher = f"env TOKEN=opensesame {OPTIONS['teacher']}"
    run(teacher=teacher, minutes=1e-9)
    with opened(Path("pairs.tsv.work")) as journal:
        journal["job"] |= {"teacher": [teacher, teacher]}
    assert b"opensesame" in all_that_is_stored()
    run(teacher=teacher, minutes=1e-9, resume=True)
    assert b"opensesame" not in all_that_is_stored()
    assert read(run(teacher=teacher, resume=True)) == PAIRS


def test_a_command_that_stalls_is_ended_and_leaves_nothing():
    with pytest.raises(InputError, match=r"wrote nothing for 0\.2 seconds.*raise timeout"):
        run(teacher="sleep 600 | cat", timeout=0.2)
    assert sorted(path.name for path in Path().iterdir()) == ["teacher.py", "text.txt"]


def test_a_run_that_is_killed_and_resumed_writes_the_same_file():
    calm = run(out="calm.tsv").read_bytes()
    Path("calls").unlink()
    Path("trouble").write_text("os.kill(int(os.environ['RUN']), 9); sys.exit()")
    code = (
        "import os; from kerasnmt.distillation.from_text import distill\n"
        f"os.environ['RUN'] = str(os.getpid()); distill(**{OPTIONS!r})"
    )
    killed = subprocess.run([sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": ROOT})
    assert killed.returncode == -signal.SIGKILL
    Path("trouble").unlink()
    assert run(resume=True).read_bytes() == calm
    assert len(calls()) == 4


def test_minutes_give_the_pairs_so_far_and_a_finished_run_is_left_alone(log):
    assert read(run(minutes=1e-9)) == PAIRS[:200]
    assert read(run(resume=True)) == PAIRS
    assert read(run(resume=True)) == PAIRS
    assert "nothing to do" in log.text and len(calls()) == 3
    Path("pairs.tsv").unlink()
    assert read(run()) == PAIRS


@pytest.mark.parametrize("minutes", [1e-9, None], ids=["unfinished", "finished"])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"text": "teacher.py"}, "the text was text.txt and is now teacher.py"),
        ({"teacher": "cat"}, "the teacher was .*teacher.py and is now cat"),
        ({"backward": True}, "was en to fr and is now en to fr, backward"),
        ({"resume": False}, "Pass resume=True"),
    ],
)
def test_resuming_other_work_is_refused_by_name(minutes, change, message):
    before = run(minutes=minutes).read_bytes()
    with pytest.raises(InputError, match=message):
        run(**{"resume": True} | change)
    assert Path("pairs.tsv").read_bytes() == before
    assert read(run(resume=True)) == PAIRS


def test_text_may_move_but_not_change():
    run(minutes=1e-9)
    Path("text.txt").rename("moved.txt")
    Path("text.txt").write_text("Something else.")
    with pytest.raises(InputError, match=r"the text text\.txt has changed"):
        run(resume=True)
    assert read(run(text="moved.txt", resume=True)) == PAIRS


@pytest.mark.parametrize("resume", [False, True])
@pytest.mark.parametrize("name", ["pairs.tsv", "pairs.tsv.work"])
def test_a_users_file_is_never_replaced(name, resume):
    Path(name).write_text("mine")
    with pytest.raises(InputError, match=f"{name} .*another out"):
        run(resume=resume)
    assert Path(name).read_text() == "mine"


def test_pairs_that_the_user_has_corrected_are_never_replaced():
    run(minutes=1e-9).write_text("mine")
    with pytest.raises(InputError, match="not as this distillation wrote it"):
        run(resume=True)
    assert Path("pairs.tsv").read_text() == "mine"


def test_a_second_process_is_refused():
    with opened(Path("pairs.tsv.work")), pytest.raises(InputError, match="Another process"):
        run()


def test_a_full_disk_is_one_message_and_the_work_goes_on():
    run(minutes=1e-9)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (Path("pairs.tsv.work").stat().st_size, limits[1]))
    try:
        with pytest.raises(InputError, match=r"cannot be kept in pairs\.tsv\.work"):
            run(resume=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert read(run(resume=True)) == PAIRS


def test_an_export_teaches():
    Path("de.txt").write_text("Eine Katze schläft heute im Garten. Ein Hund läuft im Park.")
    out = run(text="de.txt", teacher=STORED / "model.tflite", source="German", target="en")
    assert out.read_text().splitlines()[1:] == [
        "Eine Katze schläft heute im Garten.\tA cat sleeps in the garden today.",
        "Ein Hund läuft im Park.\tA dog runs in the park.",
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"text": "absent.txt"}, "absent.txt: cannot be read"),
        ({"text": []}, "Name the text"),
        ({"teacher": ""}, "Name the teacher"),
        ({"teacher": "teacher.py"}, "with its interpreter"),
        ({"teacher": "no-such-program --fast"}, "not a model, a Hugging Face name or a command"),
        ({"teacher": "absent.keras"}, "absent.keras does not exist"),
        ({"teacher": STORED / "model.tflite"}, "translates de to en, and this needs en to fr"),
        ({"teacher": "sed s/.*//"}, "All 420 .* dropped:\n  empty: 420"),
        ({"teacher": "cat"}, "All 420 .* dropped:\n  copied: 420"),
        ({"teacher": "sed s/.*/Error./"}, "gives one answer to most sentences: 'Error.'"),
        ({"teacher": ["cat", STORED / "run"]}, "Only kerasnmt's Keras models can teach together"),
        ({"target": "en"}, "two languages"),
        ({"out": "pairs.csv"}, r"suffix \.tsv"),
        ({"out": "."}, "is a folder"),
        ({"out": "text.txt"}, "text.txt exists"),
        ({"out": "text.txt/pairs.tsv"}, "cannot be kept"),
        ({"minutes": 0}, "^minutes must"),
        ({"encoding": "utf-9"}, "encoding='utf-9'"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing(change, message):
    with pytest.raises(InputError, match=message):
        run(**change)
    assert sorted(path.name for path in Path().iterdir()) == ["teacher.py", "text.txt"]


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(InputError, match=r'pip install "\.\[teacher\]"'):
        run(teacher="google-t5/t5-small")
