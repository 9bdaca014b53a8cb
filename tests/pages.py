"""Runs the Python examples of a page of the docs."""

import re
from pathlib import Path


def run_examples(page, without=None):
    """Return the names that they define. Examples that hold the text `without` are skipped."""
    text = (Path(__file__).parents[1] / "docs" / page).read_text("utf-8")
    names = {}
    for code in re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if without is None or without not in code:
            exec(code, names)
    return names
