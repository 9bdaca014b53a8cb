"""Drawing figures whose labels are users' text, in any script, and saving them."""

import contextlib
import io
import logging
import re
import warnings
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font

from kerasnmt.atomic import atomically
from kerasnmt.errors import InputError

log = logging.getLogger(__name__)

_BUNDLED_FONT = "DejaVu Sans"
_FORMATS = ("png", "svg")
_MOST_BYTES = 256 << 20
_PNG_END = b"\0\0\0\0IEND\xaeB`\x82"
_SIGNATURE = re.compile(
    rb"<!-- kerasnmt \w{8} -->\n|\0\0\0.tEXtSoftware\0kerasnmt .{12}", re.DOTALL
)


def image_format(path: Path) -> str:
    """The format that `path` asks for. Call this before long work, to refuse a bad path early."""
    kind = path.suffix.lower().removeprefix(".")
    if kind not in _FORMATS:
        raise InputError(f"{path}: a plot is a PNG or SVG file. End its name in .png or .svg.")
    if not path.parent.is_dir():
        raise InputError(f"{path} cannot be written: there is no folder {path.parent}.")
    if path.exists() and not _is_our_plot(path):
        raise InputError(f"{path} exists, and is no plot that kerasnmt drew. Choose another name.")
    return kind


def write(image: bytes, path: Path) -> None:
    """Only an earlier plot is replaced."""
    image_format(path)
    with atomically(path) as draft:
        draft.write_bytes(_signed(image))


def _is_our_plot(path: Path) -> bool:
    """An editor may keep a file's metadata, so the signature holds a checksum of the rest."""
    try:
        image = path.read_bytes() if path.is_file() and path.stat().st_size < _MOST_BYTES else b""
    except OSError:
        return False
    return _signed(_SIGNATURE.sub(b"", image)) == image


def _signed(image: bytes) -> bytes:
    """With a comment after an SVG file's root, or a text chunk before a PNG file's last."""
    text = b"kerasnmt %08x" % zlib.crc32(image)
    if not image.endswith(_PNG_END):
        return image + b"<!-- %b -->\n" % text
    chunk = b"tEXtSoftware\0" + text
    framed = (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
    return image.removesuffix(_PNG_END) + framed + _PNG_END


@contextlib.contextmanager
def drawing(labels: Iterable[str], size: tuple[float, float]) -> Iterator[Figure]:
    """A figure of `size` inches that shows `labels` literally. Render it inside the block."""
    settings: dict[Any, Any] = {
        "font.family": _fonts_for("".join(labels)),
        "text.parse_math": False,
        "text.usetex": False,
    }
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        # `_fonts_for` has said so once, with advice.
        warnings.filterwarnings("ignore", message="Glyph .* missing from")
        yield Figure(figsize=size)


def render(figure: Figure, kind: str) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format=kind, dpi=144, bbox_inches="tight")
    return image.getvalue()


def printable(label: str) -> str:
    """Replace control characters, which have no glyph and would make an SVG file ill-formed."""
    return "".join(
        char if char.isprintable() or char in "\xa0\u2009\u202f\u3000" else "\ufffd"
        for char in label
    )


def _fonts_for(text: str) -> list[str]:
    """The names of installed fonts that between them have the characters of `text`."""
    names = [_BUNDLED_FONT]
    missing = _lacking(FT2Font(font_manager.findfont(_BUNDLED_FONT)), "".join(text.split()))
    # Matplotlib's own list is cached, and would miss a font installed on our advice.
    for path in sorted(font_manager.findSystemFonts(), key=_plain_sans_first) if missing else []:
        try:
            font = FT2Font(path)
            if (rest := _lacking(font, missing)) != missing:
                font_manager.fontManager.addfont(path)
                names.append(font.family_name)
                missing = rest
        except (OSError, RuntimeError):  # bitmap fonts, such as colour emoji, cannot be used
            continue
        if not missing:
            break
    if missing:
        log.warning(
            "No installed font has %s, so the plot shows boxes. For Chinese, Japanese and Korean, "
            "install Noto Sans CJK (apt install fonts-noto-cjk); for other scripts, their Noto "
            "font (fonts-noto-core).",
            " ".join(sorted(missing)[:8]),
        )
    return names


def _lacking(font: FT2Font, characters: Iterable[str]) -> set[str]:
    return {char for char in characters if not font.get_char_index(ord(char))}


def _plain_sans_first(path: str) -> tuple[bool, bool, str]:
    name = Path(path).name.lower()
    return "sans" not in name, "regular" not in name, name
