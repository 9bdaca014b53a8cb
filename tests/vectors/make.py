"""Writes the copies of the text rules that Java and JavaScript run.

python -m tests.vectors.make
"""

import json
import re
from pathlib import Path

import babel.core

from kerasnmt.text import language_rules, number_rules
from kerasnmt.text.languages import language_code
from kerasnmt.text.rules import GENERAL, source_rules, target_rules

ROOT = Path(__file__).parents[2]
NOTE = (
    "// Written by tests/vectors/make.py, from kerasnmt/text/rules.py. `sources` and `targets`\n"
    "// hold what differs from `general` for a language, and `aliases` its other names.\n"
)


def table():
    general = GENERAL | source_rules("und") | target_rules("und")
    tags = sorted({*language_rules.LANGUAGES, *number_rules.LANGUAGES})

    def differences(rules_for):
        found = {
            tag: {key: value for key, value in rules_for(tag).items() if value != general[key]}
            for tag in tags
        }
        return {tag: rules for tag, rules in found.items() if rules}

    english = babel.Locale("en").languages
    names = [*babel.core.get_global("language_aliases"), "no"]
    names += [english[tag].lower() for tag in tags if tag in english]
    codes = {name: language_code(name) for name in sorted(names) if name.isalpha()}
    return {
        "general": general,
        "sources": differences(source_rules),
        "targets": differences(target_rules),
        "separators": number_rules.SEPARATORS,
        "aliases": {name: code for name, code in codes.items() if code in tags and code != name},
    }


def files():
    rows = [f"{json.dumps(key)}:{json.dumps(one, separators=',:')}" for key, one in table().items()]
    text = "{" + ",".join(rows) + "}"
    # The JVM limits a constant to 65,535 bytes, so the pieces are joined when the class loads.
    literals = "".join(f"    {json.dumps(piece)},\n" for piece in re.findall(".{1,2000}", text))
    return {
        ROOT / "export/web/lib/rule-table.js": f"{NOTE}export default {{\n"
        + "".join(f"  {row},\n" for row in rows)
        + "};\n",
        ROOT / "android_demo/translator/src/main/java/org/kerasnmt/RuleTable.java": (
            f"package org.kerasnmt;\n\n{NOTE}final class RuleTable {{\n"
            f"  static final String[] JSON = {{\n{literals}  }};\n\n"
            "  private RuleTable() {}\n}\n"
        ),
    }


if __name__ == "__main__":
    for path, content in files().items():
        path.write_text(content, encoding="ascii", newline="\n")
