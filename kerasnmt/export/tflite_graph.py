"""The whole translator, from bytes to bytes, as graphs of static shapes."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow as tf

from kerasnmt.engines.keras_model import n_best_beam
from kerasnmt.export.detokenizer import Detokenizer
from kerasnmt.export.distinct import first_distinct
from kerasnmt.export.static_search import each_row, search
from kerasnmt.export.tokenizer import Tokenizer, Tokens
from kerasnmt.info import Info, Status
from kerasnmt.model import Seq2Seq
from kerasnmt.search.model_search import has_shortlist

Outputs = dict[str, tf.Tensor]

# Every op works on its padding too, so most sentences get a smaller graph. Its size is within
# these limits, and follows the corpus's sentences.
_SHORT_PIECES, _SHORT_BYTES = (24, 64), (160, 320)
_BYTES_PER_PIECE = 8
_BATCH_HYPOTHESES = 32


class TextToText(tf.Module):
    """Holds the `signatures` that docs/exporting.md describes. The weights are constants."""

    def __init__(self, model: Seq2Seq, info: Info) -> None:
        super().__init__()
        graphs, size = _Graphs(model, info), info.max_source_bytes
        self.signatures_by_name = {
            "translate": _signature(graphs.translate, "text", [size]),
            "info": _signature(graphs.describe, "unused", [1]),
        }
        if (rows := min(16, _BATCH_HYPOTHESES // info.beam)) > 1:
            shape = [rows, graphs.short_bytes]
            self.signatures_by_name["translate_batch"] = _signature(graphs.batch, "text", shape)
        if info.n_best:
            self.signatures_by_name["n_best"] = _signature(graphs.n_best, "text", [size])


def _signature(function: Callable[[tf.Tensor], Outputs], name: str, shape: list[int]) -> Any:
    return tf.function(
        lambda text: function(text),
        input_signature=[tf.TensorSpec(shape, tf.int32, name)],
        autograph=False,
    )


class _Graphs:
    def __init__(self, model: Seq2Seq, info: Info) -> None:
        self._model, self._info = model, info
        pieces = int(np.clip(4 * math.ceil(info.comfortable_bytes / 24), *_SHORT_PIECES))
        self.short_bytes = min(info.max_source_bytes, int(np.clip(5 * pieces, *_SHORT_BYTES)))
        self._short_pieces = min(info.max_source_pieces, pieces)
        self._room = _BYTES_PER_PIECE * info.max_target_pieces
        self._tokenize = Tokenizer(model.vocabulary, info.max_source_bytes, info.max_source_pieces)
        self._detokenize = Detokenizer(model.vocabulary, info.max_target_pieces, self._room)

    def describe(self, unused: tf.Tensor) -> Outputs:
        # Some hosts cannot read an output that is a constant of the file.
        zero = tf.minimum(tf.maximum(unused, 0), 0)
        text = tf.constant(list(self._info.to_json().encode()), tf.uint8)
        places = tf.cumsum(tf.tile(zero + 1, text.shape), exclusive=True)
        return {"json": tf.cast(tf.gather(text, places), tf.int32)}

    def translate(self, text: tf.Tensor) -> Outputs:
        """The usual case stands outside the condition, since TFLite plans a branch's memory anew
        on every call. It is given an empty source when it is not wanted."""
        source = self._tokenize(text[: self.short_bytes], self._short_pieces)
        usual = tf.equal(source.status, 0)
        if self.short_bytes < text.shape[0]:
            usual &= ~tf.reduce_any(tf.not_equal(text[self.short_bytes :], 0))
        # The classic network has no shortlist, and counting placeholders over its whole vocabulary
        # is too dear for sentences with none. The posterior needs their logits in any case.
        marks, info = self._model.vocabulary.placeholder_ids, self._info
        counts = has_shortlist(self._model) or info.posterior_links
        counts |= self._short_pieces == info.max_source_pieces
        if not counts:
            usual &= ~tf.reduce_any((source.ids >= marks.start) & (source.ids < marks.stop))
        kept = tf.cast(usual, tf.int32)
        first = self._one(Tokens(*(field * kept for field in source)), placeholders=counts)
        outputs = tf.cond(usual, lambda: self._padded(first), lambda: self._long(text))
        # A branch's results are dynamic tensors, which the browser and Android cannot read.
        return {name: tf.reshape(row, row.shape[1:]) for name, row in outputs.items()}

    def batch(self, texts: tf.Tensor) -> Outputs:
        """Short sentences only. One whose status is not 0 is to be given to `translate`."""
        sources = each_row(lambda text: self._tokenize(text, self._short_pieces), texts)
        return each_row(lambda row: self._spelled(*row), (sources, self._search(sources)))

    def n_best(self, text: tf.Tensor) -> Outputs:
        """A wider beam could find another best than `translate`, so that one is found first."""
        info, source = self._info, self._tokenize(text)
        best = self._one(source)
        width = n_best_beam(info.beam, info.n_best)
        ids, lengths = source.ids[None], source.length[None]
        beam = search(self._model, ids, lengths, width, finish_all=True).hypotheses
        others = each_row(lambda row: self._detokenize(*row).text, (beam.ids[0], beam.lengths[0]))
        texts = tf.concat([_pad_to(best["translation"], [self._room])[None], others], 0)
        same = tf.reduce_max(tf.abs(texts[:, None] - texts[None]), axis=2) < 1
        rows, real = first_distinct(same[None], info.n_best)
        real = real[0] * tf.cast(tf.range(info.n_best) < 1 + info.n_best * source.length, tf.int32)
        scores = tf.concat([best["score"], beam.scores[0]], 0)
        return {
            "translations": tf.gather(texts, rows[0]) * real[:, None],
            "scores": tf.gather(scores, rows[0]) * tf.cast(real, tf.float32),
            "count": tf.reduce_sum(real, keepdims=True),
            "status": best["status"],
        }

    def _long(self, text: tf.Tensor) -> Outputs:
        """A shortlist grows with the padding, so a model that has one gets a middle size too."""
        source, middle = self._tokenize(text), 2 * self._short_pieces

        def within(pieces: int) -> Outputs:
            start = source._replace(ids=source.ids[:pieces], ends=source.ends[:pieces])
            return self._padded(self._one(start))

        most = self._info.max_source_pieces
        if middle >= most or not has_shortlist(self._model):
            return within(most)
        return tf.cond(source.length <= middle, lambda: within(middle), lambda: within(most))

    def _one(self, source: Tokens, placeholders: bool = True) -> Outputs:
        found = self._search(Tokens(*(tf.expand_dims(field, 0) for field in source)), placeholders)
        return self._spelled(source, {name: tf.squeeze(x, 0) for name, x in found.items()})

    def _search(self, sources: Tokens, placeholders: bool = True) -> Outputs:
        """The best of each sentence. An empty source gets zeros."""
        options = {"positions": sources.ids.shape[1], "placeholders": placeholders}
        found = search(self._model, sources.ids, sources.length, self._info.beam, **options)
        beam, filled = found.hypotheses, tf.minimum(sources.length, 1)
        weight = tf.cast(filled, tf.float32)
        outputs = {
            "ids": beam.ids[:, 0],
            "length": beam.lengths[:, 0] * filled,
            "cut": tf.cast(~beam.complete[:, 0], tf.int32) * filled,
            "score": beam.scores[:, :1] * weight[:, None],
            "attention": found.links * weight[:, None, None],
        }
        if found.missing is not None:
            outputs["missing"] = found.missing * filled[:, None]
        if self._model.calibration and found.features:
            whole, pieces = self._model.calibration(found.features)
            real = tf.range(pieces.shape[1]) < outputs["length"][:, None]
            outputs["confidence"] = (whole * weight)[:, None]
            outputs["target_confidences"] = pieces * tf.cast(real, tf.float32)
        return outputs

    def _spelled(self, source: Tokens, found: Outputs) -> Outputs:
        outputs = dict(found)
        ids, length, cut = (outputs.pop(name) for name in ("ids", "length", "cut"))
        target = self._detokenize(ids, length)
        cut = tf.maximum(cut, tf.cast(target.overflowed, tf.int32)) * Status.OUTPUT_LIMIT.value
        return outputs | {
            "translation": target.text,
            "status": tf.reshape(tf.where(source.status > 0, source.status, cut), [1]),
            "source_ends": source.ends,
            "target_ends": target.ends,
            "lengths": tf.stack([source.length, length]),
        }

    def _padded(self, outputs: Outputs) -> Outputs:
        """In the file's sizes, each as one row, so that the reshape after a branch remains."""
        sources, targets = self._info.max_source_pieces, self._info.max_target_pieces
        shapes = {
            "attention": [targets, sources],
            "source_ends": [sources],
            "missing": [sources],
            "target_ends": [targets],
            "target_confidences": [targets],
        }
        return {name: _pad_to(x, shapes.get(name, x.shape))[None] for name, x in outputs.items()}


def _pad_to(values: tf.Tensor, shape: Any) -> tf.Tensor:
    return tf.pad(values, [[0, new - old] for old, new in zip(values.shape, shape, strict=True)])
