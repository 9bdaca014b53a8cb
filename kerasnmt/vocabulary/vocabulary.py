"""The pieces that a model reads and writes, and what it knows of its two languages."""

import base64
import dataclasses
import functools
import random
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Protocol, Self

import numpy as np
import sentencepiece
from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

from kerasnmt.config import TextConfig
from kerasnmt.text import spans
from kerasnmt.text.normalize import SPACE_MARK, SPACES, normalize
from kerasnmt.text.spacing import is_unspaced
from kerasnmt.vocabulary import spellings
from kerasnmt.vocabulary.piece_lexicon import PieceLexicon
from kerasnmt.vocabulary.piece_model import (
    BEGIN,
    END,
    PAD,
    UNKNOWN,
    first_pieces,
    learn_pieces,
    piece_names,
    targets_first,
)
from kerasnmt.vocabulary.profile import Profile, measure

__all__ = ["BEGIN", "END", "PAD", "UNKNOWN", "Pairs", "Profile", "Vocabulary"]

_SAMPLE_PAIRS = 100_000
# A twin, a piece in another spelling, loses a tie with the pieces that spell the same letters.
_TWIN_PENALTY = 0.5
_SLOTS = 128
_FIRST_BYTES_OF_LETTERS = {*range(0xC3, 0xE2), *range(0xEA, 0xEE)}  # in UTF-8; not of Chinese


class Pairs(Protocol):
    """What a vocabulary reads of a `Corpus`."""

    source: str
    target: str

    def __len__(self) -> int: ...

    def __getitem__(self, index: int, /) -> tuple[str, str]: ...


@dataclass(frozen=True)
class Vocabulary:
    """One SentencePiece model for both languages, with byte fallback: no text is unknown.

    Targets are spelled with the first `target_size` pieces. The rest occur only in sources, and
    the output layer, which is the largest product of a step, leaves them out. If the vocabulary
    copies words, the last of the targets' ids are slots: slot j stands for the source's word that
    starts at position j, when that word is rare.
    """

    proto: bytes = field(repr=False)
    target_size: int
    profile: Profile
    lexicon: PieceLexicon | None = field(default=None, repr=False, hash=False)

    @classmethod
    def learn(cls, corpus: Pairs, config: TextConfig | None = None) -> Self:
        """Learn pieces from the corpus, or from a sample of a large one."""
        config = config or TextConfig()
        sources, targets = _sample(corpus, config)
        copy_words = config.copy_words and config.sentences
        proto = learn_pieces(sources + targets, config)
        proto, size = targets_first(proto, targets, _SLOTS * copy_words)
        names = ("protect_spans", "sentences", "units", "span_patterns")
        facts = measure(proto, size, sources, targets)
        facts["copy_words"] = copy_words
        if copy_words:
            processor = first_pieces(proto, None)
            facts["unread"] = spellings.unread(piece_names(proto), processor.encode(sources))
        facts |= {name: getattr(config, name) for name in names}
        bare = cls(proto, size, Profile(corpus.source, corpus.target, **facts))
        return dataclasses.replace(bare, lexicon=bare._learn_lexicon(sources, targets))

    def adapted(self, corpus: Pairs) -> Self:
        """The same pieces, with limits and a lexicon that also suit the corpus of a fine-tuning."""
        sample = _sample(corpus, self.profile)
        facts = measure(self.proto, self.target_size, *sample)
        for name in ("comfortable_bytes", "longest_pieces", "length_ratio"):
            facts[name] = max(facts[name], getattr(self.profile, name))
        facts |= {"source": corpus.source, "target": corpus.target}
        return dataclasses.replace(
            self,
            profile=dataclasses.replace(self.profile, **facts),
            lexicon=self.lexicon and self._learn_lexicon(*sample).before(self.lexicon),
        )

    def _learn_lexicon(self, sources: list[str], targets: list[str]) -> PieceLexicon:
        rows = self.embedding_rows
        read = ([rows[id_] for id_ in ids] for ids in self._source_processor.encode(sources))
        pairs = list(zip(read, self._target_processor.encode(targets), strict=True))
        words = (ids[word] for ids, _ in pairs for word in self.words(ids))
        return PieceLexicon.learn(pairs, words, self.embedding_size, self.target_size)

    def __len__(self) -> int:
        return len(self.pieces)

    def encode(self, text: str) -> list[int]:
        """The ids of a target, with no begin or end token. `decode` gives its normal form back."""
        return self._target_processor.encode(normalize(text))

    def encode_source(self, text: str) -> list[int]:
        """The ids of a source. "hund" may be read as the piece "Hund" if it has none of its own."""
        rows = self.source_ids
        return [rows[id_] for id_ in self._source_processor.encode(normalize(text))]

    def decode(self, ids: Iterable[int]) -> str:
        return self._processor.decode([int(id_) for id_ in ids])

    @functools.cached_property
    def pieces(self) -> list[str]:
        return self._processor.id_to_piece(list(range(len(self._processor))))

    @functools.cached_property
    def surfaces(self) -> list[bytes]:
        """The bytes that each id stands for; special ids and slots stand for none."""
        return [
            bytes.fromhex(piece[3:5])
            if self._processor.is_byte(id_)
            else piece.replace(SPACE_MARK, " ").encode() * (id_ > END and id_ not in self.slot_ids)
            for id_, piece in enumerate(self.pieces)
        ]

    @functools.cached_property
    def unwritable_ids(self) -> list[int]:
        """Ids that no text in normal form has, and that search therefore never writes."""
        spaces = [self._processor.piece_to_id(f"<0x{ord(char):02X}>") for char in SPACES[:-1]]
        return [PAD, UNKNOWN, BEGIN, *spaces]

    @functools.cached_property
    def bonds(self) -> tuple[list[int], list[int]]:
        """Two pieces are in one word if the first's first number times the next's second is over 1.

        Letters hold together, and so do the bytes of a character. In a script without spaces, each
        piece is a word.
        """
        first, second = [], []
        for surface in self.surfaces:
            text = surface.decode(errors="replace")
            is_letters = text.strip().isalpha() and not is_unspaced([text])
            is_letters |= len(surface) == 1 and surface[0] in _FIRST_BYTES_OF_LETTERS
            in_character = b"\x80" <= surface < b"\xc0"
            first.append(1 + (is_letters or in_character or text == " "))
            second.append(2 if in_character else int(is_letters and not text.startswith(" ")))
        return first, second

    def words(self, ids: list[int]) -> list[slice]:
        """Where each word or other mark is, with the space before it."""
        first, second = self.bonds
        starts = [
            at for at, id_ in enumerate(ids) if not at or first[ids[at - 1]] * second[id_] < 2
        ]
        return list(map(slice, starts, [*starts[1:], len(ids)]))

    @property
    def slot_ids(self) -> range:
        return range(self.target_size - _SLOTS * self.profile.copy_words, self.target_size)

    @functools.cached_property
    def placeholders(self) -> str:
        """The characters that stand in for protected spans."""
        return "".join(piece for piece in self.pieces if piece in spans.PLACEHOLDERS) * (
            self.profile.protect_spans
        )

    @property
    def placeholder_ids(self) -> range:
        return range(END + 1, END + 1 + len(self.placeholders))

    @functools.cached_property
    def source_proto(self) -> bytes:
        """The SentencePiece model for sources: `proto` followed by the twins."""
        model = ModelProto.FromString(self.proto)
        for twin, id_ in self._twins.items():
            model.pieces.add(piece=twin, score=model.pieces[id_].score - _TWIN_PENALTY)
        return model.SerializeToString()

    @functools.cached_property
    def source_ids(self) -> list[int]:
        """The model's id for each id of `source_proto`. To be copied, a twin needs its own."""
        return list(range(len(self))) if self.profile.copy_words else self.embedding_rows

    @functools.cached_property
    def embedding_rows(self) -> list[int]:
        """For each id of `source_proto`, the piece whose meaning it has."""
        rows = [*range(len(self._learned)), *self._twins.values()]
        others = spellings.other_ids(self._learned)
        for id_ in self.profile.unread:
            rows[id_] = others[self._learned[id_]]
        return rows

    @property
    def embedding_size(self) -> int:
        return len(self._learned)

    @functools.cached_property
    def source_sizes(self) -> list[int]:
        """The bytes in each piece of `source_proto`."""
        twins = [len(twin.replace(SPACE_MARK, " ").encode()) for twin in self._twins]
        return [*map(len, self.surfaces[: len(self._learned)]), *twins]

    def piece_ends(self, text: str, *, source: bool) -> np.ndarray:
        """The byte offset at which each piece of a text in normal form ends."""
        processor = self._source_processor if source else self._target_processor
        sizes = [self.source_sizes[id_] for id_ in processor.encode(text)]
        return np.cumsum(sizes, dtype=np.int32) - 1  # less the space that is put before every text

    def get_config(self) -> dict[str, Any]:
        pieces = {"proto": base64.b64encode(self.proto).decode(), "target_size": self.target_size}
        lexicon = self.lexicon and self.lexicon.to_text()
        return pieces | dataclasses.asdict(self.profile) | {"lexicon": lexicon}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        profile = dict(config)
        proto, size = base64.b64decode(profile.pop("proto")), profile.pop("target_size")
        lexicon = profile.pop("lexicon", None)
        profile |= {name: tuple(profile.get(name, ())) for name in ("span_patterns", "unread")}
        return cls(proto, size, Profile(**profile), lexicon and PieceLexicon.from_text(lexicon))

    @functools.cached_property
    def _learned(self) -> list[str]:
        return piece_names(self.proto)

    @functools.cached_property
    def _processor(self) -> sentencepiece.SentencePieceProcessor:
        return first_pieces(self.source_proto if self.profile.copy_words else self.proto, None)

    @functools.cached_property
    def _target_processor(self) -> sentencepiece.SentencePieceProcessor:
        return first_pieces(self.proto, self.target_size)

    @functools.cached_property
    def _source_processor(self) -> sentencepiece.SentencePieceProcessor:
        return sentencepiece.SentencePieceProcessor(model_proto=self.source_proto)

    @functools.cached_property
    def _twins(self) -> dict[str, int]:
        """The other spellings that are not pieces themselves, and the piece of each."""
        known = set(self._learned)
        others = spellings.other_ids(self._learned if self.profile.sentences else ())
        # A model of the first release has none but those in lower case.
        kept = (twin for twin in others if self.profile.copy_words or twin.startswith(SPACE_MARK))
        return {twin: others[twin] for twin in kept if twin not in known}


def _sample(corpus: Pairs, settings: TextConfig | Profile) -> tuple[list[str], list[str]]:
    chosen = random.Random(0).sample(range(len(corpus)), min(len(corpus), _SAMPLE_PAIRS))
    pairs = [corpus[index] for index in sorted(chosen)]
    if settings.protect_spans:
        pairs = [spans.protect_pair(*pair, settings.span_patterns) for pair in pairs]
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]
