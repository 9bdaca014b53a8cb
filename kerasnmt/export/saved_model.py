"""The SavedModel export: strings in, strings out, in ops that TensorFlow Serving has."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import tensorflow as tf
from sentencepiece import SentencePieceNormalizer, set_min_log_level
from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

from kerasnmt.engines.keras_model import n_best_beam
from kerasnmt.engines.saved_model import (
    ALIGNED,
    INFO_FILE,
    N_BEST,
    SIGNATURE,
    import_tensorflow_text,
)
from kerasnmt.export.distinct import first_distinct
from kerasnmt.export.tables import Table
from kerasnmt.export.utf8 import LONGEST_CHARACTER, character_ends
from kerasnmt.export.warmup import write_warmup_requests
from kerasnmt.info import Info, Status
from kerasnmt.search.model_search import find
from kerasnmt.text.normalize import SPACES

if TYPE_CHECKING:
    from kerasnmt.model import Seq2Seq

_BATCH_SENTENCES = 64
_PARALLEL_BATCHES = 4
_SHORT_PIECES = 32  # sentences up to this length always share a batch
# Characters read for each byte of the limit: the normal form can be far shorter than the text.
_SLACK = 4


Outputs = dict[str, tf.Tensor]


def write_saved_model(model: "Seq2Seq", path: Path, info: Info) -> None:
    """Write the folder, with its warm-up requests and its `Info`."""
    service = _Service(model, info)
    functions = {SIGNATURE: service.translate, ALIGNED: service.aligned}
    if info.n_best:
        functions[N_BEST] = service.n_best
    text = tf.TensorSpec([None], tf.string, "text")
    signatures = {
        name: tf.function(function, autograph=False).get_concrete_function(text)
        for name, function in functions.items()
    }
    # Saving the Keras model itself would trace and store its training graph as well.
    root = tf.Module()
    root.weights = [weight.value for weight in model.weights]
    root.pieces = service.pieces
    tf.saved_model.save(root, str(path), signatures)

    (path / INFO_FILE).parent.mkdir(exist_ok=True)
    (path / INFO_FILE).write_text(info.to_json(), encoding="utf-8")
    ids = [id_ for id_, surface in enumerate(model.vocabulary.surfaces) if surface]
    write_warmup_requests(path, [model.vocabulary.decode(ids[-count:]) for count in (4, 24)])


class _Service:
    def __init__(self, model: "Seq2Seq", info: Info) -> None:
        self.model = model
        self.info = info
        self.text_ops = import_tensorflow_text()
        # The source pieces extend the target's, so one model does for both.
        self.pieces = self.text_ops.SentencepieceTokenizer(_quiet(model.vocabulary.source_proto))
        surfaces = model.vocabulary.surfaces
        self._sizes = Table([len(surface) for surface in surfaces])
        self._lone_bytes = Table([surface[0] if len(surface) == 1 else 0 for surface in surfaces])
        self._read_sizes = Table(model.vocabulary.source_sizes)
        self._spaced = Table([surface.startswith(b" ") for surface in surfaces])
        # One function, so that the folder holds it once for all signatures.
        self.aligned = tf.function(
            self._aligned,
            input_signature=[tf.TensorSpec([None], tf.string, "text")],
            autograph=False,
        )

    def translate(self, text: tf.Tensor) -> Outputs:
        outputs = self.aligned(text)
        names = ("translation", "score", "status", "confidence")
        return {name: outputs[name] for name in names if name in outputs}

    def n_best(self, text: tf.Tensor) -> Outputs:
        """A wider beam could find another best than `translate`, so that one is found first."""
        count = self.info.n_best
        width = n_best_beam(self.info.beam, count)

        def search(ids: tf.Tensor) -> Outputs:
            found = self.model.search(ids, width, finish_all=True)
            rows = tf.reshape(found.ids, [-1, tf.shape(found.ids)[2]])
            texts = self._detokenize(rows, tf.reshape(found.lengths, [-1]))
            return {"texts": tf.reshape(texts, [-1, width]), "scores": found.scores}

        best, (ids, lengths, *_) = self.aligned(text), self._tokenize(text)
        others = _by_length(search, ids, lengths, {"texts": ("", width), "scores": (0.0, width)})
        texts = tf.concat([best["translation"][:, None], others["texts"]], 1)
        scores = tf.concat([best["score"][:, None], others["scores"]], 1)
        rows, real = first_distinct(tf.equal(texts[:, None], texts[:, :, None]), count)
        return {
            "translations": tf.where(real > 0, tf.gather(texts, rows, batch_dims=1), ""),
            "scores": tf.where(real > 0, tf.gather(scores, rows, batch_dims=1), 0.0),
            "count": tf.reduce_sum(real, axis=1),
            "status": best["status"],
        }

    def _aligned(self, text: tf.Tensor) -> Outputs:
        ids, lengths, ends, status = self._tokenize(text)
        sources, targets = self.info.max_source_pieces, self.info.max_target_pieces
        blanks: dict[str, tuple] = {
            "translation": ("",),
            "score": (0.0,),
            "status": (0,),
            "length": (0,),
            "attention": (0.0, targets, sources),
            "target_ends": (0, targets),
            "missing": (0, sources),
            "confidence": (0.0,),
            "target_confidences": (0.0, targets),
        }
        outputs = _by_length(self._search, ids, lengths, blanks)
        outputs["status"] = tf.where(status > 0, status, outputs["status"])
        outputs["lengths"] = tf.stack([lengths, outputs.pop("length")], axis=1)
        return outputs | {"source_ends": ends}

    def _search(self, ids: tf.Tensor) -> Outputs:
        found = find([self.model], ids, self.info.beam, positions=tf.shape(ids)[1])
        best, length, score, complete = (field[:, 0] for field in found.hypotheses[:4])
        real = tf.sequence_mask(length, tf.shape(best)[1], tf.int32)
        outputs = {
            "translation": self._detokenize(best, length),
            "score": score,
            "status": tf.where(complete, Status.COMPLETE.value, Status.OUTPUT_LIMIT.value),
            "length": length,
            "attention": found.links,
            "target_ends": self._target_ends(best * real) * real,
        }
        if found.missing is not None:
            outputs["missing"] = found.missing
        if self.model.calibration and found.features:
            outputs["confidence"], pieces = self.model.calibration(found.features)
            outputs["target_confidences"] = pieces * tf.cast(real, tf.float32)
        return outputs

    def _target_ends(self, ids: tf.Tensor) -> tf.Tensor:
        """A stray byte is spelled as U+FFFD, which has three."""
        alone = tf.pad(self._lone_bytes[ids], [[0, 0], [0, 1]])
        whole = tf.reshape(character_ends(tf.reshape(alone, [-1])), tf.shape(alone))[:, :-1] > 0
        return tf.cumsum(tf.where(whole, self._sizes[ids], 3), axis=1) - self._spaced[ids[:, :1]]

    def _tokenize(self, text: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor, tf.Tensor]:
        """Padded ids, their lengths, where each ends in the normal form, and a status."""
        text, valid, cut = self._normalize(text)
        pieces = self.pieces.tokenize(text)
        sizes, limit = tf.cast(pieces.row_lengths(), tf.int32), self.info.max_source_pieces
        padded = pieces.to_tensor(shape=[None, limit])
        # Less the space that is put before every text.
        ends = (tf.cumsum(self._read_sizes[padded], axis=1) - 1) * tf.minimum(padded, 1)
        status = tf.where(cut | (sizes > limit), Status.SOURCE_TOO_LONG.value, 0)
        status = tf.where(valid, status, Status.INVALID_INPUT.value)
        ids = tf.gather(self.model.vocabulary.source_ids, padded)
        return ids, tf.minimum(sizes, limit), ends, status

    def _detokenize(self, ids: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
        """As `Vocabulary.decode`, it drops one space. tensorflow-text drops all before a letter."""
        letter = self.model.vocabulary.surfaces.index(b"x")
        ids = tf.pad(ids, [[0, 0], [1, 0]], constant_values=letter)
        texts = self.pieces.detokenize(tf.RaggedTensor.from_tensor(ids, lengths + 1))
        return tf.strings.regex_replace(texts, "^x ?", "", replace_global=False)

    def _normalize(self, text: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        """The start of each text in normal form; whether it is UTF-8; whether there was more."""
        limit = self.info.max_source_bytes
        head = tf.strings.substr(text, 0, _SLACK * limit * LONGEST_CHARACTER)
        head = tf.strings.substr(head, 0, _SLACK * limit, unit="UTF8_CHAR")
        valid = tf.equal(_whole_characters(head), head)

        spaces = "".join(rf"\x{{{ord(char):x}}}" for char in SPACES)
        normal = tf.strings.regex_replace(tf.where(valid, head, ""), f"[{spaces}]+", " ")
        normal = self.text_ops.normalize_utf8(tf.strings.strip(normal), "NFC")
        size = tf.strings.length
        cut = (size(head) < size(text)) | (size(normal) > limit)
        return tf.strings.strip(_whole_characters(tf.strings.substr(normal, 0, limit))), valid, cut


def _by_length(
    search: Callable[[tf.Tensor], Outputs],
    ids: tf.Tensor,
    lengths: tf.Tensor,
    blanks: dict[str, tuple],
) -> Outputs:
    """Search rows of similar length together, and empty rows not at all.

    A server batches requests as they come. In one search, every sentence would be padded to
    the longest and stepped until that had ended, and memory would grow with the request.
    `blanks` has each possible output's value for an empty row, and then the shape of a row.
    """
    rows_of_ids = tf.TensorSpec([None, None], tf.int32)
    traced = tf.function(search, autograph=False).get_concrete_function(rows_of_ids)
    blanks = {name: blanks[name] for name in traced.structured_outputs}
    descending, order = tf.math.top_k(lengths, tf.size(lengths))

    def longer_than(length: tf.Tensor) -> tf.Tensor:
        return tf.reduce_sum(tf.cast(lengths > length, tf.int32))

    def search_next(start: tf.Tensor, results: Outputs) -> tuple[tf.Tensor, Outputs]:
        longest = descending[start]
        stop = longer_than(tf.where(longest > _SHORT_PIECES, longest // 2, 0))
        stop = tf.minimum(stop, start + _BATCH_SENTENCES)
        rows = order[start:stop]
        updated = {}
        for name, values in traced(tf.gather(ids, rows)[:, :longest]).items():
            blank, *shape = blanks[name]
            spare = [[0, size - tf.shape(values)[axis]] for axis, size in enumerate(shape, 1)]
            values = tf.pad(values, [[0, 0], *spare], constant_values=blank) if shape else values
            updated[name] = tf.tensor_scatter_nd_update(results[name], rows[:, None], values)
        return stop, updated

    filled = longer_than(0)
    empty = {
        name: tf.fill([tf.size(lengths), *shape], blank) for name, (blank, *shape) in blanks.items()
    }
    return tf.while_loop(
        lambda start, _: start < filled,
        search_next,
        (0, empty),
        parallel_iterations=_PARALLEL_BATCHES,
    )[1]


def _whole_characters(text: tf.Tensor) -> tf.Tensor:
    return tf.strings.unicode_transcode(text, "UTF-8", "UTF-8", errors="ignore")


def _quiet(proto: bytes) -> bytes:
    """Add a rule that never applies: with none, tensorflow-text prints a note on every load."""
    set_min_log_level(2)  # or compiling the rule is announced instead
    with tempfile.TemporaryDirectory() as folder:
        rules = Path(folder, "rules.tsv")
        rules.write_bytes(b"9\t20\n")  # a tab becomes a space
        donor = SentencePieceNormalizer(rule_tsv=str(rules)).serialized_model_proto()
    model = ModelProto.FromString(proto)
    charsmap = ModelProto.FromString(donor).normalizer_spec.precompiled_charsmap
    model.normalizer_spec.precompiled_charsmap = charsmap
    return model.SerializeToString()
