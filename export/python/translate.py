"""Translate standard input with a .tflite file, using only LiteRT and NumPy.

python translate.py MODEL.tflite < sentences > translations

This is the bare file: one sentence a line, with no sentence splitting or protected spans.
"""

import sys
import unicodedata

import numpy as np
from ai_edge_litert.interpreter import Interpreter

translate = Interpreter(sys.argv[1]).get_signature_runner("translate")
(size,) = translate.get_input_details()["text"]["shape"]

for number, line in enumerate(sys.stdin.buffer, 1):
    data = unicodedata.normalize("NFC", line.decode()).strip().encode()
    result = translate(text=np.array(list(data[:size].ljust(size, b"\0")), np.int32))
    if result["status"][0] or len(data) > size:
        print(f"line {number} was not translated whole", file=sys.stderr)
    sys.stdout.buffer.write(bytes(result["translation"].tolist()).rstrip(b"\0") + b"\n")
