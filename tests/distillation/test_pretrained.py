"""A tiny model of each family, against what Transformers computed: see teachers/make.py."""

import json
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import ctranslate2
import pytest

from kerasnmt import InputError
from kerasnmt.distillation.teachers import open_teacher
from tests.mock_hub import mock_hub

TEACHERS = Path(__file__).with_name("teachers")
TEXT = ["the cat sleeps", "a dog runs home", "le chat dort", "translate English to French: go"]


def copied(family, **config):
    shutil.copytree(TEACHERS / family, "teacher", dirs_exist_ok=True)
    edit("config.json", **config)


def edit(name, **changes):
    path = Path("teacher", name)
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def teacher(name="teacher", source="en"):
    return open_teacher([str(name)], source, "fr", None, 1)


class Spy:
    def __init__(self, teacher):
        self.engine, teacher._engine = teacher._engine, self

    def translate_batch(self, sources, prefixes, **options):
        self.sources = sources
        self.results = self.engine.translate_batch(sources, prefixes, **options)
        return self.results


@pytest.mark.parametrize("family", ["marian", "m2m100", "listed m2m100", "nllb", "t5", "gated_t5"])
def test_a_family_reads_scores_and_writes_as_it_does_in_transformers(family, monkeypatch):
    # Large random weights would magnify the rounding of int8.
    monkeypatch.setattr("kerasnmt.distillation.pretrained._QUANTIZATION", "float32")
    copied(family.split()[-1])
    if family.startswith("listed"):
        tokens = list(teacher()._tokenizer.lang_token_to_id)
        edit("tokenizer_config.json", extra_special_tokens=tokens)
    ours = teacher()
    spy = Spy(ours)
    cases = json.loads(Path("teacher/expected.json").read_bytes())
    answers = ours.translate([case["text"] for case in cases])
    for case, source, result, answer in zip(cases, spy.sources, spy.results, answers, strict=True):
        assert source == case["source"]
        assert result.hypotheses[0][: len(case["target"])] == case["target"]
        assert not any(token in answer.text for token in case["start"])
        (scored,) = spy.engine.score_batch([source], [case["target"]])
        scores = scored.log_probs[len(case["start"]) : len(case["target"])]
        assert scores == pytest.approx(case["scores"], abs=1e-3)
    with pytest.raises(InputError, match=r"does not translate tlh to fr\. It knows"):
        teacher(source="tlh")


@pytest.mark.parametrize("family", ["nllb", "marian", "t5"])
def test_typographic_punctuation_that_a_vocabulary_lacks_is_made_plain(family):
    ours = teacher(TEACHERS / family)
    spy = Spy(ours)
    ours.translate(["l’a «cat» — “dog” go…", 'l\'a "cat" - "dog" go...'])
    assert spy.sources[0] == spy.sources[1] and "<unk>" not in spy.sources[0]


def test_only_nllb_has_all_of_its_text_normalised():
    assert teacher(TEACHERS / "nllb")._source("go : a")[-5:-1] == ["o", ":", "▁", "a"]
    assert teacher(TEACHERS / "t5")._source("go : a")[-5:-1] == ["▁", ":", "▁", "a"]


def test_sampling_follows_its_seed_alone():
    copied("marian")
    ours = teacher()
    first, other = ours.translate(TEXT, seed=0), ours.translate(TEXT, seed=512)
    assert first != other != ours.translate(TEXT)
    assert teacher().translate(TEXT, seed=512) == other


def test_a_source_past_the_models_limit_is_cut_short():
    assert teacher(TEACHERS / "marian").translate(["cat " * 100])[0].fault == "cut short"


@pytest.mark.parametrize("formats", [["marian"], ["gated_t5", "t5"]], ids=["bin", "both"])
def test_the_hub_is_asked_for_one_copy_of_the_weights(formats, tmp_path, monkeypatch):
    for family in formats:
        copied(family)
    monkeypatch.setattr("transformers.utils.hub._hf_api", None)  # it remembers the Hub's address
    with mock_hub({"acme/en-fr": Path("teacher")}, tmp_path, monkeypatch) as downloads:
        answers = [teacher("acme/en-fr").translate(TEXT) for _ in range(2)]
    weights = [name for name in downloads if name.endswith((".bin", ".safetensors"))]
    assert weights == ["model.safetensors" if "t5" in formats else "pytorch_model.bin"]
    assert answers == [teacher().translate(TEXT)] * 2


def test_a_teachers_own_code_is_never_run():
    classes = {"AutoConfig": "own.Config", "AutoModelForSeq2SeqLM": "own.Model"}
    copied("marian", auto_map=classes)
    Path("teacher/own.py").write_text(f"open({str(Path('ran').resolve())!r}, 'w')")
    teacher()
    edit("config.json", model_type="own")
    with pytest.raises(InputError, match="cannot be loaded"):
        teacher()
    assert not Path("ran").exists()


def test_weights_that_name_a_function_do_not_run_it():
    class Folder:
        def __reduce__(self):
            return os.mkdir, ("ran",)

    copied("marian")
    Path("teacher/pytorch_model.bin").write_bytes(pickle.dumps(Folder()))
    with pytest.raises(InputError, match="mkdir, and only plain tensors are read"):
        teacher()
    assert not Path("ran").exists()


@pytest.mark.parametrize("kept", [0, 0.5, 0.999, None])
@pytest.mark.parametrize("family", ["marian", "m2m100", "t5"])
def test_damaged_or_missing_weights_are_refused(family, kept):
    copied(family)
    (path,) = [*Path("teacher").glob("*.bin"), *Path("teacher").glob("*.safetensors")]
    if kept is None:
        path.unlink()
    else:
        os.truncate(path, int(kept * path.stat().st_size))
    with pytest.raises(InputError, match="teacher cannot be loaded"):
        teacher()


def test_another_architecture_is_refused():
    Path("teacher").mkdir()
    Path("teacher/config.json").write_text('{"model_type": "gpt2"}')
    with pytest.raises(InputError, match=r"is a gpt2 model.*as a command"):
        teacher()


@pytest.mark.parametrize("installed", [False, True])
def test_a_gpu_gets_the_cublas_that_pip_installed_or_else_advice(installed, monkeypatch, log):
    libraries, loaded, on_cpu = Path("nvidia/cublas/lib"), [], ctranslate2.Translator
    libraries.mkdir(parents=True)
    for name in ["libcublasLt.so.12", "libcublas.so.12"] * installed:
        (libraries / name).touch()

    def translator(folder, device="cpu", **options):
        if device == "cuda" and len(loaded) < 2:
            raise RuntimeError("Library libcublas.so.12 is not found or cannot be loaded")
        return on_cpu(folder, **options)

    teacher(TEACHERS / "t5")  # imports what it needs while all is real
    monkeypatch.setattr(sys, "path", [str(Path.cwd())])
    monkeypatch.setattr("ctypes.CDLL", loaded.append)
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    monkeypatch.setattr(ctranslate2, "Translator", translator)
    teacher(TEACHERS / "t5")
    assert ("runs on the GPU" in log.text) == installed
    assert ('pip install ".[gpu]"' in log.text) != installed


def test_the_command_converts_and_translates_without_pytorch_or_a_word_of_it():
    Path("text.txt").write_text("\n".join(TEXT))
    program = "import sys; sys.modules['torch'] = None; from kerasnmt.cli import main; main()"
    options = ["--teacher", TEACHERS / "t5", "--source", "en", "--target", "fr", "--out", "o.tsv"]
    env = {name: value for name, value in os.environ.items() if "TRANSFORMERS" not in name}
    env["PYTHONPATH"] = str(TEACHERS.parents[2])
    command = [sys.executable, "-c", program, "distill", "text.txt", *options]
    said = subprocess.run(command, env=env, capture_output=True, text=True).stderr
    assert "4 of 4" in said and "torch" not in said.lower()
