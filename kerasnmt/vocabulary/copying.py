"""How a target spells a rare word that it shares with its source: as one slot."""

from kerasnmt.vocabulary.piece_kinds import INNER_LETTERS, JOINS_A_NAME
from kerasnmt.vocabulary.vocabulary import Vocabulary


class Words:
    """Groups pieces into words and other marks, each with the space before it."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._space = vocabulary.encode("\ufffe")[0]  # no piece joins a space to a non-character

    def of_source(self, ids: list[int]) -> list[slice]:
        """The rare last part of "Jean-Luc" makes one word with the rest, so all is copied."""
        found: list[slice] = []
        kinds = [self._vocabulary.kinds[id_] for id_ in ids]
        for word in self._vocabulary.words(ids):
            at = word.start
            is_joined = at > 1 and kinds[at] in INNER_LETTERS and JOINS_A_NAME[*kinds[at - 2 : at]]
            if is_joined and self._is_rare(ids, word):
                found[-2:] = [slice(found[-2].start, word.stop)]
            else:
                found.append(word)
        return found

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
        for word in self.of_source(source):
            text = self._spell(source[word])
            if word.start < len(slots) and text in whole and self._is_rare(source, word):
                spellings.setdefault(text, []).append([slots[word.start]])
                spellings.setdefault(b" " + text, []).append([self._space, slots[word.start]])
        if not spellings:
            return target
        copied: list[int] = []
        edges = [*(word.start for word in vocabulary.words(target)), len(target)]
        at, longest = 0, max(map(len, spellings))
        while at < len(edges) - 1:
            # A joined name is several of the target's; a space alone starts none.
            start, is_space = edges[at], target[edges[at] : edges[at + 1]] == [self._space]
            later = range(at + 2, 0 if is_space else min(len(edges), at + longest + 1))
            fitting = (to for to in later if self._spell(target[start : edges[to]]) in spellings)
            at = max(fitting, default=at + 1)
            run = target[start : edges[at]]
            ways = spellings.get(self._spell(run), [run])
            copied += ways.pop(0) if len(ways) > 1 else ways[0]
        return copied

    def spelled_out(self, source: list[int], target: list[int]) -> tuple[list[int], list[int]]:
        """The target with its word's pieces for each slot, and the step that wrote each piece."""
        slots = self._vocabulary.slot_ids
        words = {slots.start + word.start: source[word] for word in self.of_source(source)}
        parts = [words[id_] if id_ in slots else [id_] for id_ in target]
        steps = [step for step, part in enumerate(parts) for _ in part]
        return [id_ for part in parts for id_ in part], steps

    def _is_rare(self, ids: list[int], word: slice) -> bool:
        """A joined name is as rare as its last part. Only a first word may ignore its capital."""
        vocabulary = self._vocabulary
        start = word.start + vocabulary.words(ids[word])[-1].start
        if start and vocabulary.loses_capital[ids[start]]:
            return True
        rows = [vocabulary.embedding_rows[id_] for id_ in ids[start : word.stop]]
        return vocabulary.lexicon is not None and not vocabulary.lexicon.knows(rows)

    def _spell(self, ids: list[int]) -> bytes:
        return b"".join(map(self._vocabulary.surfaces.__getitem__, ids))
