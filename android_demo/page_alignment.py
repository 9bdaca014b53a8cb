"""Checks that an APK, AAB or AAR can load on phones with 16 KB memory pages, as Google Play asks.

python page_alignment.py app.apk
"""

import re
import struct
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

PAGE = 16384
PT_LOAD = 1
# Only 64-bit processors have such pages.
LIBRARY = re.compile(r"(.*/)?(arm64-v8a|x86_64)/[^/]+\.so")


def least_alignment(elf: bytes) -> int:
    (table,) = struct.unpack_from("<Q", elf, 32)
    size, count = struct.unpack_from("<HH", elf, 54)
    segments = [struct.unpack_from("<I44xQ", elf, table + at * size) for at in range(count)]
    return int(min(alignment for kind, alignment in segments if kind == PT_LOAD))


def faults(path: Path) -> Iterator[str]:
    with zipfile.ZipFile(path) as archive, path.open("rb") as file:
        for entry in archive.infolist():
            if not LIBRARY.fullmatch(entry.filename):
                continue
            alignment = least_alignment(archive.read(entry))
            if alignment < PAGE:
                yield f"{entry.filename} is linked for pages of {alignment // 1024} KB"
            # Android maps an uncompressed library straight from the APK.
            file.seek(entry.header_offset + 26)
            start = entry.header_offset + 30 + sum(struct.unpack("<HH", file.read(4)))
            if path.suffix == ".apk" and entry.compress_type == zipfile.ZIP_STORED and start % PAGE:
                yield f"{entry.filename} does not start at a multiple of 16 KB: run zipalign -P 16"


if __name__ == "__main__":
    if len(sys.argv) != 2 or not zipfile.is_zipfile(sys.argv[1]):
        sys.exit(f"Usage: {sys.argv[0]} FILE.apk|FILE.aab|FILE.aar")
    found = list(faults(Path(sys.argv[1])))
    if found:
        sys.exit("\n".join(f"{sys.argv[1]}: {fault}" for fault in found))
    print(f"{sys.argv[1]} suits 16 KB pages.")
