"""The normal form of all text that a model reads or writes."""

import itertools
import re
import unicodedata

SPACE_MARK = "\u2581"  # how SentencePiece writes a space
SPACES = " \t\n\v\f\r\0" + SPACE_MARK  # NUL pads the tensors of a .tflite file
_SPACE_RUN = re.compile(f"[{SPACES}]+")
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_LONG = 1024


def normalize(text: str) -> str:
    """Apply NFC, collapse runs of ASCII white space and trim the ends; change nothing else."""
    return _SPACE_RUN.sub(" ", _composed(text)).strip(" ")


def lower(text: str) -> str:
    """Lower case of equal length: "İ" alone would become two characters."""
    return text.replace("İ", "i").lower()


def narrow(text: str) -> str:
    """With ASCII for its full-width forms, such as "３" and "！"."""
    return text if text.isascii() else text.translate(_NARROW)


def _composed(text: str) -> str:
    # unicodedata orders a run of combining marks in quadratic time, unless it is in order already.
    if len(text) > _LONG and not unicodedata.is_normalized("NFC", text):
        apart = "".join(unicodedata.normalize("NFD", char) for char in text)
        runs = itertools.groupby(apart, lambda char: unicodedata.combining(char) > 0)
        text = "".join("".join(sorted(run, key=unicodedata.combining)) for _, run in runs)
    return unicodedata.normalize("NFC", text)
