"""How a target spells a rare word that it shares with its source: as one slot."""

from kerasnmt.text.vocabulary import Vocabulary


class Words:
    """Groups pieces into words and other marks, each with the space before it."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._space = vocabulary.encode("\ufffe")[0]  # no piece joins a space to a non-character

    def texts(self, ids: list[int]) -> list[str]:
        return [self._spell(ids[word]).decode() for word in self._vocabulary.words(ids)]

    def as_copied(self, source: list[int], target: list[int]) -> list[int]:
        """The target, with a slot for each rare word of the source: see `Vocabulary`.

        A word that the source has several times is copied from each place in turn.
        """
        vocabulary, slots = self._vocabulary, self._vocabulary.slot_ids
        if not slots:
            return target
        whole = self._spell(target)
        spellings: dict[bytes, list[list[int]]] = {}
        for word in vocabulary.words(source):
            text = self._spell(source[word])
            if word.start < len(slots) and text in whole and self._is_rare(source[word]):
                spellings.setdefault(text, []).append([slots[word.start]])
                spellings.setdefault(b" " + text, []).append([self._space, slots[word.start]])
        if not spellings:
            return target
        copied: list[int] = []
        for word in vocabulary.words(target):
            ways = spellings.get(self._spell(target[word]), [target[word]])
            copied += ways.pop(0) if len(ways) > 1 else ways[0]
        return copied

    def spelled_out(self, source: list[int], target: list[int]) -> tuple[list[int], list[int]]:
        """The target with its word's pieces for each slot, and the step that wrote each piece."""
        slots = self._vocabulary.slot_ids
        words = {slots.start + word.start: source[word] for word in self._vocabulary.words(source)}
        parts = [words[id_] if id_ in slots else [id_] for id_ in target]
        steps = [step for step, part in enumerate(parts) for _ in part]
        return [id_ for part in parts for id_ in part], steps

    def _is_rare(self, word: list[int]) -> bool:
        lexicon, rows = self._vocabulary.lexicon, self._vocabulary.embedding_rows
        return lexicon is not None and not lexicon.knows([rows[id_] for id_ in word])

    def _spell(self, ids: list[int]) -> bytes:
        return b"".join(map(self._vocabulary.surfaces.__getitem__, ids))
