"""Running a fresh export against the model that it was made from.

Rounding tips near ties, and one tip can lead search far astray: seldom in a good model, and
nearly always in an untrained one. So the export is held to a control, which is the model with its
weights shaken by more than rounding moves them. It may differ from the model as often as that does.

Long sentences take long, so a few of each kind are tried first. A kind is tried in full if the
export differs on those more often than the control does.
"""

import contextlib
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import keras
import numpy as np

from kerasnmt.engines.keras_model import KerasEngine
from kerasnmt.engines.protocol import Engine, ranking
from kerasnmt.export.differences import Ranking, differences, is_misspelled
from kerasnmt.export.probes import GROUP_SIZE, probes
from kerasnmt.export.stored_model import StoredModel, read_stored_model
from kerasnmt.info import Info
from kerasnmt.model import Seq2Seq

# How far scores (log probability for each piece), attention and confidence may be apart.
_TOLERANCES = {"none": 1e-3, "float16": 0.01, "int8": 0.05}
# The most that the control's weights move, as a share of their matrix's largest. That is four
# times what rounding does, since int8 also rounds each product's input.
_SHAKES = {"none": 1e-5, "float16": 2 / 2048, "int8": 2 / 127}
_SPARE = 1 / 4  # the share of a group that may differ beyond the control's
_ROUNDS = 3  # a fault shows again on fresh sentences, and bad luck does not
# By a group's most pieces: how many of its sentences are tried first, and how many in each round.
_TRIES = {32: (GROUP_SIZE, GROUP_SIZE), 160: (4, GROUP_SIZE), math.inf: (2, 4)}
_N_BEST = "short sentences", "mixed sentences"
_FILLER = list("abcdefghijklmnop")


class _Group(NamedTuple):
    sentences: list[str]
    spare: int  # how many more of them may differ than do in the control


Groups = dict[str, _Group]


class VerificationError(RuntimeError):
    """An export does not translate as its model does. The fault is not the user's."""


class _Fault(NamedTuple):
    output: str
    group: str
    way: str

    def __str__(self) -> str:
        return f"its {self.output} for {self.group}, {self.way}"


def verify(model: Seq2Seq, export: Engine, show: Callable[[str], None] = lambda line: None) -> None:
    """Judge each output of each signature on each kind of sentence by itself."""
    with keras.device("cpu"):  # a GPU's TF32 products are coarser than the tolerances
        reference = _Reference(model, export.info)
        faults = dict(_faults(reference, export, _groups(model, export, 0), show))
        for seed in range(1, 1 + _ROUNDS):
            if not faults:
                return
            groups = _groups(model, export, seed)
            suspects = {fault.group: groups[fault.group] for fault in faults}
            again = dict(_faults(reference, export, suspects, show))
            # Few sentences may show a fault in only one of the outputs that it harms.
            faults = {fault: again[fault] for fault in again if seed == 1 or fault in faults}
    if faults:
        raise _refusal({str(fault): example for fault, example in faults.items()})


def verify_stored_model(model: Seq2Seq, content: bytes, quantization: str) -> None:
    """The Keras model that a .tflite file holds may differ from this one only by rounding."""
    ours, theirs = StoredModel.of(model), read_stored_model(content)
    if theirs is None or theirs.config != ours.config:
        raise _refusal({"its stored config and vocabulary": ""})
    for weight, one, other in zip(model.weights, ours.weights, theirs.weights, strict=True):
        # Each row's own scale may be folded into a matrix, so rounding is not the same throughout.
        if np.abs(one - other).mean() > _SHAKES[quantization] * np.abs(one).max() + 1e-7:
            raise _refusal({f"its stored weight {weight.path}": ""})


def _groups(model: Seq2Seq, export: Engine, seed: int) -> Groups:
    """Seed 0 gives the first try."""
    made = probes(model.vocabulary, export.info, seed)
    kinds = {f"sentences {name}": sentences for name, sentences in made.items()}
    if export.info.n_best:  # Its beam is wide and slow, so it gets fewer sentences.
        every = list(itertools.chain(*made.values()))
        kinds |= dict(zip(_N_BEST, [every[:GROUP_SIZE], every[:: len(made)]], strict=True))

    groups = {}
    for name, sentences in kinds.items():
        pieces = max(len(model.vocabulary.encode_source(sentence)) for sentence in sentences)
        first, full = next(counts for most, counts in _TRIES.items() if pieces <= most)
        count = full if seed else first
        places = np.linspace(0, len(sentences) - 1, count).round().astype(int)
        spare = int(_SPARE * count) if count == full else 0
        groups[name] = _Group([sentences[at] for at in places], spare)
    return groups


class _Reference(KerasEngine):
    """What the model and the control make of sentences, within the export's limits."""

    def __init__(self, model: Seq2Seq, info: Info) -> None:
        copy = model.copy()
        copy.info = lambda beam=None: info  # type: ignore[method-assign]
        super().__init__(copy, info.beam)
        self._known: dict[tuple[tuple[str, ...], int, bool], list[Ranking]] = {}

    def rankings(self, sentences: Sequence[str], n: int, shaken: bool = False) -> list[Ranking]:
        """The `n` best distinct texts of each sentence, with search's own scores, as exported."""
        key = tuple(sentences), n, shaken
        if key not in self._known:
            with self._shaken(sentences) if shaken else contextlib.nullcontext():
                beams = self.runners_up(sentences, n) if n > 1 else [[]] * len(sentences)
                self._known[key] = [
                    ranking(best, (other for other, _ in beam), n)
                    for (best, _), beam in zip(self.search(sentences), beams, strict=True)
                ]
        return self._known[key]

    @contextlib.contextmanager
    def _shaken(self, seed: Sequence[str]) -> Iterator[None]:
        rng = np.random.default_rng(list("".join(seed).encode()))
        kept = self.model.get_weights()
        for weight in self.model.trainable_weights:
            if weight.ndim > 1:
                reach = _SHAKES[self.info.quantization] * np.abs(weight.numpy()).max()
                weight.assign_add(reach * (2 * rng.random(weight.shape, np.float32) - 1))
        yield
        self.model.set_weights(kept)


def _faults(
    reference: _Reference, export: Any, groups: Groups, show: Callable[[str], None]
) -> Iterator[tuple[_Fault, str]]:
    """Each output that differs too often in a group, with an example."""
    surfaces = set(reference.model.vocabulary.surfaces)
    for number, (name, (group, spare)) in enumerate(groups.items(), 1):
        show(f"Checking {name} ({number} of {len(groups)})")
        n = export.info.n_best if name in _N_BEST else 1
        if name in _N_BEST:
            ways = {"in n_best": export.n_best(group, n)}
        else:
            # A file has `translate_batch` for calls of many sentences.
            bulk = export.translate([*group, *_FILLER])[: len(group)]
            alone = [export.translate([sentence]) for sentence in group]
            ways = {"one at a time": alone, "in bulk": [[found] for found in bulk]}
        for way, results in ways.items():
            for sentence, found in zip(group, results, strict=True):
                if is_misspelled(found[0], surfaces):  # which no rounding explains
                    example = _example(sentence, reference.rankings([sentence], n)[0], found)
                    raise _refusal({f"its spelling of pieces, {way}": example})
            for output, example in _too_often(reference, group, spare, results, n):
                yield _Fault(output, name, way), example


def _too_often(
    reference: _Reference, group: list[str], spare: int, found: list[Ranking], n: int
) -> Iterator[tuple[str, str]]:
    expected = reference.rankings(group, n)
    tolerance = _TOLERANCES[reference.info.quantization]

    def places(results: list[Ranking]) -> dict[str, list[int]]:
        """For each output, the sentences in which it differs from the model's."""
        wrong = defaultdict(list)
        for index, pair in enumerate(zip(expected, results, strict=True)):
            for output in differences(*pair, tolerance):
                wrong[output].append(index)
        return wrong

    for output, wrong in places(found).items():
        if len(wrong) > spare:
            excused = places(reference.rankings(group, n, shaken=True))[output]
            if len(wrong) > spare + len(excused):
                yield output, _example(group[wrong[0]], expected[wrong[0]], found[wrong[0]])


def _example(sentence: str, ours: Ranking, theirs: Ranking) -> str:
    def shown(ranking: Ranking) -> str:
        return ", ".join(f"{one.text[:100]!r} ({one.score:.3f})" for one in ranking[:3])

    return f"For {sentence[:100]!r} it gives {shown(theirs)}, and the model {shown(ours)}."


def _refusal(faults: dict[str, str]) -> VerificationError:
    listed = "".join(f"\n- {fault}" for fault in faults)
    return VerificationError(
        f"The export was not written. It differs from the model in:{listed}\n"
        + next(iter(faults.values()))
    )
