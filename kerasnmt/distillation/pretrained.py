"""A teacher from Hugging Face, converted once to int8 and run by CTranslate2."""

import contextlib
import ctypes
import logging
import os
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import ctranslate2
import huggingface_hub
import sacremoses

from kerasnmt.atomic import atomically
from kerasnmt.cores import cores
from kerasnmt.distillation import families
from kerasnmt.distillation.conversion import convert
from kerasnmt.distillation.protocol import CUT_SHORT, UNKNOWN_TOKEN, Answer, digest
from kerasnmt.distillation.weights import read_weights
from kerasnmt.errors import InputError

log = logging.getLogger(__name__)

_QUANTIZATION = "int8"
_MOST_TOKENS = 512
_SAMPLED_FROM = 10  # of the likeliest tokens
# Sentences in a block, and tokens in a batch.
_SIZES = {"cpu": (1024, 2048), "cuda": (4096, 8192)}
_FOR_CUBLAS = (
    'It needs the cuBLAS of CUDA 12. On Linux, run in your clone: pip install ".[gpu]". '
    "On Windows, install NVIDIA's CUDA Toolkit 12."
)


class PretrainedTeacher:
    def __init__(self, name: str, source: str, target: str, beam: int | None) -> None:
        with _loading(name) as transformers:
            self.identity = _identity(name)
            config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
            if config.model_type not in families.FAMILIES:
                raise InputError(
                    f"{name} is a {config.model_type} model. A teacher from Hugging Face must be "
                    "Marian (OPUS-MT), NLLB, M2M100 or T5; run any other as a command."
                )
            tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            self._direction = families.direction(name, config, tokenizer, source, target)
            self._folder = _converted(name, self.identity, config, tokenizer)
            self._device, self._engine = _fastest_engine(self._folder, tokenizer.eos_token)
        self.name = name
        self._tokenizer = tokenizer
        self._beam = beam
        self._moses = sacremoses.MosesPunctNormalizer()
        self._limit = min(_MOST_TOKENS, getattr(config, "max_position_embeddings", _MOST_TOKENS))
        self.block, self._batch_tokens = _SIZES[self._device]
        marks = self._direction.marks
        where = "GPU" if self._device == "cuda" else "CPU"
        log.info(f"{name} runs on the {where}" + (f", and is told {marks!r}" if marks else ""))

    def translate(self, sentences: Sequence[str], seed: int | None = None) -> list[Answer]:
        sources = [self._source(sentence) for sentence in sentences]
        start = [self._direction.target_token] if self._direction.target_token else []
        engine, search = self._engine, {"beam_size": self._beam or 1}
        if seed is not None and not self._beam:
            # A worker takes the seed only when it first samples, so each block gets a new one.
            ctranslate2.set_random_seed(seed)
            engine = ctranslate2.Translator(self._folder, self._device, intra_threads=cores())
            search["sampling_topk"] = _SAMPLED_FROM
        results = engine.translate_batch(
            sources,
            [start] * len(sources) if start else None,
            max_batch_size=self._batch_tokens,
            batch_type="tokens",
            max_input_length=self._limit,
            max_decoding_length=min(self._limit, 3 * max(map(len, sources)) + 10),
            return_end_token=True,
            **search,
        )
        return [
            self._answer(source, result.hypotheses[0][len(start) :])
            for source, result in zip(sources, results, strict=True)
        ]

    def _source(self, sentence: str) -> list[str]:
        """With plain quotation marks and dashes, if the model was trained so or lacks others."""
        tokens = [] if self._direction.plain_punctuation else self._tokens(sentence)
        if not tokens or self._tokenizer.unk_token in tokens:
            return self._tokens(unicodedata.normalize("NFKC", self._moses.normalize(sentence)))
        return tokens

    def _tokens(self, sentence: str) -> list[str]:
        tokenizer, direction = self._tokenizer, self._direction
        ids = tokenizer.encode(direction.prefix + sentence, add_special_tokens=False, verbose=False)
        first = [direction.source_token] if direction.source_token else []
        return [*first, *tokenizer.convert_ids_to_tokens(ids), tokenizer.eos_token]

    def _answer(self, source: list[str], target: list[str]) -> Answer:
        tokenizer = self._tokenizer
        text = tokenizer.decode(
            tokenizer.convert_tokens_to_ids(target),
            skip_special_tokens=True,
            clean_up_tokenization_spaces=False,  # French has a space before "?"
        )
        if len(source) > self._limit or target[-1:] != [tokenizer.eos_token]:
            return Answer(text, CUT_SHORT)
        # What the teacher could not read is missing from its translation too.
        return Answer(text, UNKNOWN_TOKEN if tokenizer.unk_token in source + target else "")


@contextlib.contextmanager
def _loading(name: str) -> Iterator[Any]:
    """Yields Transformers. Keeps its notices from the user, and makes any failure one message."""
    # It would otherwise say that PyTorch is missing, which reading a tokenizer does not need.
    os.environ.setdefault("TRANSFORMERS_NO_ADVISORY_WARNINGS", "1")
    import transformers

    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()
    try:
        yield transformers
    except (InputError, MemoryError):
        raise
    except Exception as error:  # the Hub, Transformers and CTranslate2 each have many
        reason = " ".join(str(error).split())[:300] or type(error).__name__
        kind = "" if Path(name).is_dir() else " is no folder or command here, and"
        raise InputError(
            f"The teacher {name}{kind} cannot be loaded as a Hugging Face model: {reason}"
        ) from None
    finally:
        transformers.logging.set_verbosity(verbosity)


def _identity(name: str) -> str:
    """The digest of a folder, or the commit of a model on the hub."""
    if Path(name).is_dir():
        return digest([Path(name)])
    commit = Path(huggingface_hub.hf_hub_download(name, "config.json")).parent.name
    return f"{name.replace('/', '--')}--{commit[:16]}"


def _converted(name: str, identity: str, config: Any, tokenizer: Any) -> str:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = cache / "kerasnmt" / "teachers" / identity
    if not folder.exists():
        log.info("converting %s, once, into %s", name, folder)
        with atomically(folder) as draft:
            convert(config, tokenizer, read_weights(name), draft, _QUANTIZATION)
    return str(folder)


def _fastest_engine(folder: str, token: str) -> tuple[str, Any]:
    if ctranslate2.get_cuda_device_count():
        try:
            _load_cublas()
            engine = ctranslate2.Translator(folder, "cuda")
            engine.translate_batch([[token]], max_decoding_length=2)  # only this loads cuBLAS
            return "cuda", engine
        except (RuntimeError, OSError) as error:
            advice = f" {_FOR_CUBLAS}" if "cublas" in str(error).lower() else ""
            log.warning("The teacher cannot use the GPU: %s.%s", str(error).rstrip("."), advice)
    return "cpu", ctranslate2.Translator(folder, inter_threads=cores(), intra_threads=1)


def _load_cublas() -> None:
    """CTranslate2 asks for it by name, and the system does not look where pip puts it."""
    for name in ("libcublasLt.so.12", "libcublas.so.12"):
        paths = (Path(folder, "nvidia/cublas/lib", name) for folder in sys.path)
        if path := next(filter(Path.is_file, paths), None):
            ctypes.CDLL(str(path))
