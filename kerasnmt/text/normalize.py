"""The normal form of all text that a model reads or writes."""

import re
import unicodedata

# NUL pads the tensors of a .tflite file, and U+2581 is how SentencePiece writes a space.
SPACES = " \t\n\v\f\r\0\u2581"
_SPACE_RUN = re.compile(f"[{SPACES}]+")


def normalize(text: str) -> str:
    """Apply NFC, collapse runs of ASCII white space and trim the ends; change nothing else."""
    return _SPACE_RUN.sub(" ", unicodedata.normalize("NFC", text)).strip(" ")
