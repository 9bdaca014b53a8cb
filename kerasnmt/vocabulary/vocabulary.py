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

from kerasnmt.config import TextConfig
from kerasnmt.text import spans
from kerasnmt.text.normalize import SPACE_MARK, SPACES, normalize
from kerasnmt.vocabulary import spellings, word_filter
from kerasnmt.vocabulary.piece_kinds import SAME_WORD, Kind, kind_of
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
from kerasnmt.vocabulary.profile import Profile, measure, merged_symbols

__all__ = ["BEGIN", "END", "PAD", "UNKNOWN", "Pairs", "Profile", "Vocabulary"]

_PIECE_PAIRS, _COUNTED_PAIRS = 200_000, 1_000_000  # the most that pieces and tables come from
_SLOTS = 128
_SAME_WORD = SAME_WORD.tolist()  # lists are faster to index
_TEXT_SETTINGS = ("protect_spans", "sentences", "units", "span_patterns")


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
    # Lower-case pieces that a source may also spell with a capital: see `spellings`.
    capitalised: tuple[int, ...] = field(default=(), repr=False)

    @classmethod
    def learn(cls, corpus: Pairs, config: TextConfig | None = None) -> Self:
        """Learn pieces from the corpus, or from a sample of a large one."""
        config = config or TextConfig()
        counted = _sample(corpus, config)
        sources, targets = (side[:_PIECE_PAIRS] for side in counted)
        copy_words = config.copy_words and config.sentences
        usual = spellings.truecased(sources) if copy_words else sources
        proto = learn_pieces(usual + targets, config)
        proto, size = targets_first(proto, counted[1], _SLOTS * copy_words)

        pieces = piece_names(proto)
        capitalised: tuple[int, ...] = ()
        facts: dict[str, Any] = {"copy_words": copy_words}
        facts |= {name: getattr(config, name) for name in _TEXT_SETTINGS}
        if copy_words:
            counts = spellings.piece_counts(first_pieces(proto, None).encode(usual))
            capitalised = spellings.lower_case_starts(pieces, counts)
            others = spellings.other_ids(pieces, capitalised)
            facts["unread"] = spellings.unread(pieces, others, counts)
        variants = _variants(pieces, capitalised, config.sentences, copy_words)
        facts |= measure(spellings.with_variants(proto, variants), size, sources, targets)
        bare = cls(proto, size, Profile(corpus.source, corpus.target, **facts), None, capitalised)
        return dataclasses.replace(bare, lexicon=bare._learn_lexicon(*counted))

    def adapted(self, corpus: Pairs) -> Self:
        """The same pieces, with limits and a lexicon that also suit the corpus of a fine-tuning."""
        sample = _sample(corpus, self.profile)
        facts = measure(self.source_proto, self.target_size, *sample)
        for name in ("comfortable_bytes", "longest_pieces", "length_ratio"):
            facts[name] = max(facts[name], getattr(self.profile, name))
        facts["symbols"] = merged_symbols(facts["symbols"], self.profile.symbols)
        facts["reads_times"] |= self.profile.reads_times
        facts |= {"source": corpus.source, "target": corpus.target}
        return dataclasses.replace(
            self,
            profile=dataclasses.replace(self.profile, **facts),
            lexicon=self.lexicon and self._learn_lexicon(*sample),
        )

    def _learn_lexicon(self, sources: list[str], targets: list[str]) -> PieceLexicon:
        rows, keys = self.embedding_rows, self.letter_keys
        read = ([rows[id_] for id_ in ids] for ids in self._source_processor.encode(sources))
        pairs = list(zip(read, self._target_processor.encode(targets), strict=True))
        words = [[ids[word] for word in self.words(ids)] for ids, _ in pairs]
        written = {tuple(ids[word]) for _, ids in pairs for word in self.words(ids)}
        sums = {sum(keys[id_] for id_ in word) % word_filter.LETTER_SUMS for word in written}
        return PieceLexicon.learn(pairs, words, sums, self.embedding_size, self.lexicon)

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
    def kinds(self) -> list[Kind]:
        return list(map(kind_of, self.surfaces))

    @functools.cached_property
    def letter_keys(self) -> list[int]:
        """Each piece's share of the key by which a target word is known."""
        return [word_filter.letter_key(one.decode(errors="ignore")) for one in self.surfaces]

    def words(self, ids: list[int]) -> list[slice]:
        """Where each word or other mark is, with the space before it."""
        kinds = [self.kinds[id_] for id_ in ids]
        starts = [at for at in range(len(ids)) if not (at and _SAME_WORD[kinds[at - 1]][kinds[at]])]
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
        """The SentencePiece model for sources: `proto`, and then variants of its pieces."""
        return spellings.with_variants(self.proto, self._variants)

    @functools.cached_property
    def source_ids(self) -> list[int]:
        """The model's id for each id of `source_proto`. To be copied, a variant needs its own."""
        return list(range(len(self))) if self.profile.copy_words else self.embedding_rows

    @functools.cached_property
    def embedding_rows(self) -> list[int]:
        """For each id of `source_proto`, the piece whose meaning it has."""
        rows = [*range(len(self._learned)), *self._variants.values()]
        others = spellings.other_ids(self._learned, self.capitalised)
        for id_ in self.profile.unread:
            rows[id_] = others[self._learned[id_]]
        return rows

    @functools.cached_property
    def loses_capital(self) -> list[bool]:
        """For each id of `source_proto`, whether it has a capital but is read in lower case."""
        lower = set(self.capitalised)
        return [row != id_ and row in lower for id_, row in enumerate(self.embedding_rows)]

    @property
    def embedding_size(self) -> int:
        return len(self._learned)

    @functools.cached_property
    def source_sizes(self) -> list[int]:
        """The bytes in each piece of `source_proto`."""
        variants = [len(one.replace(SPACE_MARK, " ").encode()) for one in self._variants]
        return [*map(len, self.surfaces[: len(self._learned)]), *variants]

    def piece_ends(self, text: str, *, source: bool) -> np.ndarray:
        """The byte offset at which each piece of a text in normal form ends."""
        processor = self._source_processor if source else self._target_processor
        sizes = [self.source_sizes[id_] for id_ in processor.encode(text)]
        return np.cumsum(sizes, dtype=np.int32) - 1  # less the space that is put before every text

    def get_config(self) -> dict[str, Any]:
        pieces = {"proto": base64.b64encode(self.proto).decode(), "target_size": self.target_size}
        tables = {"lexicon": self.lexicon and self.lexicon.get_config()}
        return (
            pieces | dataclasses.asdict(self.profile) | tables | {"capitalised": self.capitalised}
        )

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        profile: dict[str, Any] = {
            name: tuple(x) if isinstance(x, list) else x for name, x in config.items()
        }
        proto, size = base64.b64decode(profile.pop("proto")), profile.pop("target_size")
        tables, capitalised = profile.pop("lexicon", None), profile.pop("capitalised", ())
        lexicon = PieceLexicon.from_config(tables) if tables else None
        return cls(proto, size, Profile(**profile), lexicon, capitalised)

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
    def _variants(self) -> dict[str, int]:
        profile = self.profile
        return _variants(self._learned, self.capitalised, profile.sentences, profile.copy_words)


def _variants(
    pieces: list[str], capitalised: tuple[int, ...], sentences: bool, copy_words: bool
) -> dict[str, int]:
    """The other spellings that are not pieces themselves, and the piece of each."""
    known, others = set(pieces), spellings.other_ids(pieces if sentences else (), capitalised)
    # A model that cannot copy has none but those in lower case.
    kept = (one for one in others if copy_words or one.startswith(SPACE_MARK))
    return {one: others[one] for one in kept if one not in known}


def _sample(corpus: Pairs, settings: TextConfig | Profile) -> tuple[list[str], list[str]]:
    """Distinct pairs in a random order: one that is repeated for weight shows nothing new."""
    chosen = random.Random(0).sample(range(len(corpus)), min(len(corpus), _COUNTED_PAIRS))
    pairs = list(dict.fromkeys(corpus[index] for index in chosen))
    if settings.protect_spans:
        pairs = [spans.protect_pair(*pair, settings.span_patterns) for pair in pairs]
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]
